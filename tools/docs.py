"""Writes what the docs hold that is not written by hand: the node reference and the screenshot."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from lite.formula.functions import GROUPS
from tools.bench.data import orders
from tools.chromium import launch_options
from tools.coverage import coverage_page
from tools.declarations import FieldSpec, node_specs
from tools.server import serving
from tools.setup import DIST, ROOT

DOCS = ROOT / "docs"
_KINDS = {
    "text": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "true or false",
    "list": "list",
    "map": "by column name",
}


def _rows(fields: list[FieldSpec], prefix: str = "") -> Iterator[str]:
    for field in fields:
        values = ", ".join(f"`{option.value}`" for option in field.options) or _KINDS[field.kind]
        default = "automatic" if field.initial is None else f"`{json.dumps(field.initial)}`"
        meaning = f"{field.label}. {field.help or ''}".strip().replace("|", r"\|")
        yield f"| `{prefix}{field.key}` | {values} | {default} | {meaning} |"
        yield from _rows(field.fields, f"{prefix}{field.key}{'[]' if field.kind == 'list' else '.*'}.")


def node_reference() -> str:
    lines = ["# Nodes", "", "`python3 build.py docs` writes this page from the declarations in `lite/nodes/`."]
    for spec in node_specs():
        inputs = "any number" if spec.variadic else ", ".join(spec.inputs) or "none"
        ports = f"Type `{spec.kind}`. Inputs: {inputs}. Outputs: {', '.join(spec.outputs)}."
        lines += ["", f"## {spec.title}", "", spec.help, "", ports, ""]
        lines += ["| Setting | Values | Default | Meaning |", "|---|---|---|---|", *_rows(spec.fields)]
    return "\n".join(lines) + "\n"


def formula_reference() -> str:
    """The page's own introduction, and then the functions."""
    lines = [(DOCS / "formulas.md").read_text("utf-8").partition("\n## Functions")[0], "## Functions", ""]
    lines.append("A null argument gives null, unless the entry says otherwise. An argument with ? may be left out.")
    for group, functions in GROUPS.items():
        lines += ["", f"| {group} | |", "|---|---|"]
        lines += [f"| `{name}{function.usage}` | {function.help} |" for name, function in functions.items()]
    return "\n".join(lines) + "\n"


GENERATED = {"nodes.md": node_reference, "formulas.md": formula_reference, "polars.md": coverage_page}


def _screenshot() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving({"/": DIST}) as origin,
        sync_playwright() as playwright,
        playwright.chromium.launch(**launch_options()) as browser,
    ):
        orders(250_000, seed=1).write_csv(data := Path(folder, "orders.csv"))
        page = browser.new_page(viewport={"width": 1440, "height": 820})
        page.goto(origin)
        for button, path in [("Add file", data), ("Import a flow file", DOCS / "orders.lite.json")]:
            with page.expect_file_chooser() as chooser:
                page.get_by_role("button", name=button).click()
            chooser.value.set_files(path)
        page.locator('[data-id="totals"]').click(timeout=60_000)
        page.get_by_role("button", name="Run", exact=True).click()
        expect(page.get_by_role("region", name="Catalog")).to_contain_text("version 0", timeout=60_000)
        page.get_by_role("button", name="Dismiss").click()
        page.get_by_role("button", name="Fit View").click()
        page.wait_for_timeout(1500)
        page.screenshot(path=DOCS / "screenshot.png")


if __name__ == "__main__":
    for name, page in GENERATED.items():
        (DOCS / name).write_text(page(), "utf-8")
    _screenshot()
