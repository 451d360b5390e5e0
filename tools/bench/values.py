"""How long the value panel takes to answer, from a click or a keystroke until its list is drawn."""

import statistics
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from tools.bench.data import orders
from tools.bench.stage import Stage

GOAL_SECONDS = 0.3
# Each column, with something to search for in it.
_COLUMNS = {"region": "-1", "day": "-03-", "customer": "123", "id": "123", "note": "123"}
_WATCH = """() => {
  const { promise, resolve } = Promise.withResolvers();
  let startedAt;
  for (const type of ["click", "input"]) addEventListener(type, (event) => (startedAt ??= event.timeStamp), { capture: true, once: true });
  const observer = new MutationObserver((changes) => {
    if (!changes.some(({ target }) => target.matches('.value-list[aria-busy="false"]'))) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve((performance.now() - startedAt) / 1000));
  });
  observer.observe(document.body, { subtree: true, attributeFilter: ["aria-busy"] });
  window.answered = promise;
}"""


def _timed(page: Page, act: Callable[[], object]) -> float:
    page.evaluate(_WATCH)
    act()
    return float(page.evaluate("answered"))


def _time_column(page: Page, name: str, search: str) -> tuple[str, list[float]]:
    """What the panel says of the column, and the times to open it, to put the rarest first and to search."""
    page.get_by_role("button", name=f"Steps for {name}", exact=True).click()
    opening = _timed(page, page.get_by_role("menuitem", name="Values…", exact=True).click)
    summary = page.locator(".value-list [role=status]").inner_text()
    sorting = _timed(page, lambda: page.get_by_label("Order of the values").select_option("rare"))
    searching = _timed(page, lambda: page.get_by_label(f"Search the values of {name}").fill(search))
    page.get_by_role("form").get_by_role("button", name="Close").click()
    return summary, [opening, sorting, searching]


def measure(stage: Stage, rows: int, rounds: int, seed: int) -> None:
    times: dict[tuple[str, str], list[list[float]]] = defaultdict(list)
    with TemporaryDirectory() as folder:
        orders(rows, seed).write_csv(file := Path(folder) / "orders.csv")
        for _ in range(rounds):
            with stage.designer() as page:
                page.set_default_timeout(120_000)
                with page.expect_file_chooser() as chooser:
                    page.get_by_role("button", name="Choose a file").click()
                chooser.value.set_files(file)
                page.locator(".card", has_text=f"{rows:,} rows").wait_for()
                for name, search in _COLUMNS.items():
                    summary, seconds = _time_column(page, name, search)
                    times[name, summary].append(seconds)
    print(f"The goal is {GOAL_SECONDS * 1000:.0f} ms.\n")
    print("| Column | It has | Open | Rarest first | Search |\n|---|---|--:|--:|--:|")
    for (name, summary), each in times.items():
        medians = (f"{statistics.median(seconds) * 1000:.0f} ms" for seconds in zip(*each, strict=True))
        print(f"| {name} | {summary} | {' | '.join(medians)} |")
