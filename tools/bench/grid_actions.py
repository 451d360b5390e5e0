"""How soon the grid shows an action's effect, and then its step, by real clicks. grid_actions.js does the timing."""

from pathlib import Path
from statistics import median

from playwright.sync_api import Locator, Page, expect

from tools.bench.data import orders
from tools.bench.stage import FOLDER, Stage

_GOAL_MS, _TIMEOUT_MS = 300, 120_000
# The user looks at the preview, and meanwhile the page checks all rows.
_LOOKING_MS = 1_000
# The column, and the way through the menu of its first cell.
_ACTIONS = [
    ("region", 'Keep only "'),
    ("note", "Letter case", "UPPER CASE"),
    ("note", "Replace text…"),
    ("region", "Split", "By a delimiter…"),
    ("note", "Extract", "The first run of digits…"),
    ("day", "Date parts", "Name of the month"),
    ("amount", "Bins", "Named ranges…"),
    ("customer", "Fill nulls", "Down"),
    ("amount", "Sort descending"),
    ("customer", "Remove rows", "Duplicates in this column"),
    ("amount", "Unpivot", "This column…"),
    ("region", "Group by…"),
    ("region", "Pivot…"),
    ("amount", "Across rows", "Running total…"),
    ("amount", "Across rows", "Rank…"),
    ("note", "Remove column"),
]


def _time_click(button: Locator, opens_action: bool) -> float:
    button.page.evaluate("isOpen => watchAction(isOpen)", opens_action)
    button.click()
    return float(button.page.evaluate("answered"))


def _time_action(page: Page, position: int, items: list[str]) -> tuple[float, float, float]:
    preview = page.get_by_role("region", name="Preview")
    preview.locator("tbody td").nth(position).click(button="right")
    *submenus, last = (page.get_by_role("menuitem", name=item).first for item in items)
    for submenu in submenus:
        submenu.click()
    previewed = _time_click(last, opens_action=True)
    complete = float(page.evaluate("completed"))
    page.wait_for_timeout(_LOOKING_MS)
    expect(preview.get_by_role("alert")).to_have_count(0)
    applied = _time_click(preview.get_by_role("button", name="Apply"), opens_action=False)
    page.get_by_role("button", name="Undo").click()
    page.locator(".react-flow__node").dispatch_event("click")
    page.wait_for_timeout(_LOOKING_MS / 2)
    return previewed, complete, applied


def measure(stage: Stage, rows: int, rounds: int, seed: int) -> None:
    table, file = orders(rows, seed), FOLDER / "grid-orders.csv"
    table.write_csv(file)
    times: list[list[tuple[float, float, float]]] = []
    # Each round has a new page, since the engine remembers a step that it has seen.
    for _ in range(rounds):
        with stage.designer() as page:
            page.set_default_timeout(_TIMEOUT_MS)
            page.evaluate(Path(__file__).with_suffix(".js").read_text() + "; null")
            with page.expect_file_chooser() as chooser:
                page.get_by_role("button", name="Choose a file").click()
            chooser.value.set_files(file)
            page.get_by_text(f"{rows:,} rows, {table.width} columns").wait_for()
            page.wait_for_timeout(_LOOKING_MS)
            times.append([_time_action(page, table.columns.index(column), items) for column, *items in _ACTIONS])
    print(
        f"| On {rows:,} rows | Its effect shows | Within {_GOAL_MS} ms | For all rows | After Apply |\n|---|---|---|---|---|"
    )
    for (column, *items), each in zip(_ACTIONS, zip(*times, strict=True), strict=True):
        previewed, complete, applied = (median(part) for part in zip(*each, strict=True))
        verdict = "yes" if previewed <= _GOAL_MS else "no"
        action = ", ".join(item.strip('…" ') for item in items)
        print(
            f"| {action} ({column}) | {previewed:,.0f} ms | {verdict} | {complete:,.0f} ms | {applied:,.0f} ms |",
            flush=True,
        )
