"""Lite Flows as a contestant in its own page, by real clicks. clicking.js does the timing."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import FileChooser, FilePayload, Locator, Page

from tools.bench.stage import Stage, Timed

_TIMEOUT_MS = 120_000
# As in web/bench/timing.ts.
_LOOKING_MS = 1_000


@contextmanager
def _open_page(stage: Stage) -> Iterator[Page]:
    with stage.designer() as page:
        page.set_default_timeout(_TIMEOUT_MS)
        page.evaluate(Path(__file__).with_suffix(".js").read_text() + "; null")
        yield page


def _chooser(button: Locator) -> FileChooser:
    with button.page.expect_file_chooser() as chooser:
        button.click()
    return chooser.value


def _time_change(page: Page, change: Callable[[], object], *, may_be_provisional: bool = False) -> Timed:
    page.wait_for_timeout(_LOOKING_MS)
    page.evaluate("args => watch(...args)", [may_be_provisional, _TIMEOUT_MS])
    change()
    return Timed(**page.evaluate("seen"))


def first_cells(stage: Stage, file: Path) -> Timed:
    """From choosing a file on the empty page until its cells are drawn."""
    with _open_page(stage) as page:
        chooser = _chooser(page.get_by_role("button", name="Choose a file"))
        return _time_change(page, lambda: chooser.set_files(file), may_be_provisional=True)


def results(stage: Stage, flow: dict[str, Any], files: list[Path], function: str | None = None) -> list[Timed]:
    """From choosing the files that an open flow lacks until its last step shows its whole result.

    Then, from giving the step's last calculation another `function` until that shows. Several files come as a folder.
    """
    chosen = files[0] if len(files) == 1 else files[0].parent
    nodes = [_with_path_in_folder(chosen, node) for node in flow["nodes"] if node["type"] != "external_output"]
    text = json.dumps(flow | {"nodes": nodes})
    with _open_page(stage) as page:
        page.get_by_role("button", name="Flow menu").click()
        importing = _chooser(page.get_by_role("menuitem", name="Import a flow file…"))
        importing.set_files(FilePayload(name="flow.json", mimeType="application/json", buffer=text.encode()))
        page.locator(f'.react-flow__node[data-id="{nodes[-1]["id"]}"]').click()
        chooser = _chooser(page.get_by_role("region", name="Preview").get_by_role("button", name="Link the file"))
        found = [_time_change(page, lambda: chooser.set_files(chosen))]
        if function:
            field = page.get_by_role("complementary", name="Settings").get_by_label("Function", exact=True).last
            found.append(_time_change(page, lambda: field.select_option(label=function)))
        return found


def _with_path_in_folder(chosen: Path, node: dict[str, Any]) -> dict[str, Any]:
    if node["type"] != "read" or not chosen.is_dir():
        return node
    return node | {"settings": {"path": f"{chosen.name}/{node['settings']['path']}"}}
