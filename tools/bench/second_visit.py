"""Reopening a flow on a stored CSV file, until its table and row count show."""

from pathlib import Path

import polars as pl

from tools.bench.contest import Contest, Goal, Turn, print_headers, scratch, size_of
from tools.bench.data import orders
from tools.bench.stage import Stage, Timed

_HAS_ENTRY = """async () => {
  const root = await (await navigator.storage.getDirectory()).getDirectoryHandle("lite-flows-parsed", { create: true });
  for await (const folder of root.values())
    for await (const file of folder.values())
      if (!file.name.includes(".") && (await file.getFile()).size) return true;
}"""
# Like the peer's, our time starts once the engine is ready. Unlike the peer, we then get no idle second.
_WATCH = """window.seen = new Promise((resolve) => {
  let readyAt;
  new MutationObserver(() => {
    if (document.documentElement?.dataset.engine === "ready") readyAt ??= performance.now();
    const preview = document.querySelector('[aria-label="Preview"][aria-busy="false"]');
    const height = preview?.querySelector("header output")?.textContent.match(/^([0-9,]+) rows/)?.[1];
    const note = preview?.querySelector("tbody tr td:nth-of-type(4)")?.textContent;
    if (height && note)
      requestAnimationFrame(() => resolve({ seconds: (performance.now() - readyAt) / 1000, rows: [[height.replaceAll(",", ""), note]] }));
  }).observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
})"""


def _reopen(stage: Stage, profile: Path) -> list[Timed]:
    with stage.designer_on_disk(profile) as page:
        page.add_init_script(_WATCH)
        page.reload()
        page.locator(".react-flow__node-card").click()
        return [Timed(**page.evaluate("seen"))]


def _visit(stage: Stage, profile: Path, path: Path) -> None:
    with stage.designer_on_disk(profile) as page:
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose a file").click()
        chooser.value.set_files(path)
        for _ in range(300):
            if page.evaluate(_HAS_ENTRY):
                return
            page.wait_for_timeout(200)
        raise TimeoutError("The parse cache has no entry.")


def measure(contest: Contest, size: int) -> None:
    print_headers()
    with scratch() as folder:
        path, profile, stage = folder / "orders.csv", folder / "profile", contest.stage
        orders(size, contest.seed).write_csv(path)
        _visit(stage, profile, path)
        loading = f"create table t as from '{path.name}'; select count(*), (select customer from t limit 1) from t"
        turns: dict[str, Turn] = {
            "page": lambda: _reopen(stage, profile),
            "sampled": lambda: stage.time("duckdb", [path], [loading]),
        }
        answer = pl.scan_csv(path).select(pl.len(), pl.first("customer")).collect
        contest.match(turns, [answer], [Goal(f"Second visit, {size_of(size, path)}", "sampled", 5)])
