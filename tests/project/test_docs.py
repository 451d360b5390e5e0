"""The examples in the docs run, their links lead somewhere, and the generated pages are current."""

import json
import re
import shutil
import subprocess
import sys

import pytest

import lite
from tools.bench.data import orders
from tools.docs.generate import CONTRIBUTING, GENERATED, GUIDE
from tools.setup import ROOT

PAGES = [*sorted(GUIDE.glob("*.md")), *sorted(CONTRIBUTING.glob("*.md")), ROOT / "README.md", ROOT / "CHANGELOG.md"]


def blocks(page, language):
    (path,) = (each for each in PAGES if each.name == page)
    found = re.findall(f"```{language}\n(.*?)```", path.read_text("utf-8"), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize("page", GENERATED)
def test_a_generated_page_is_current(page):
    assert (GUIDE / page).read_text("utf-8") == GENERATED[page](), "Run: python3 build.py docs"


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    if not (anchor and target.is_file()):
        return target.exists()
    headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
    return anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links(page):
    prose = re.sub(r"(?s)(`+).*?\1", "", page.read_text("utf-8"))
    links = re.findall(r"\]\((?!https?:)([^\s)]+)\)", prose)
    assert [link for link in links if not leads_somewhere(page, link)] == []


@pytest.mark.parametrize("page", [page.name for page in PAGES if "```python" in page.read_text("utf-8")])
def test_the_python_examples(page, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for block in blocks(page, "python"):
        exec(block, {})


def test_the_example_formulas_give_what_their_comments_say():
    row = lite.from_dict({"price": [19.99], "quantity": [3], "region": ["North"]})
    for line in "".join(blocks("formulas.md", "formula")).splitlines():
        assert row.select(lite.formula(line).cast(lite.String)).item() == line.partition("// ")[2], line


def test_the_example_code():
    orders = lite.from_dict({"region": ["N", "S", "N"], "total": [2.5, 4.0, 1.0]})
    assert lite.run_code(blocks("code.md", "py")[0], orders, minimum=2).rows() == [("N", 2.5), ("S", 4.0)]


def test_adding_a_node_works_as_written(tmp_path):
    for folder in ("lite", "tests", "tools", "examples"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    module, example, case = (blocks("adding-a-node.md", language)[0] for language in ("python", "json", "py"))
    (tmp_path / "lite/nodes/head.py").write_text(module)
    (tmp_path / "tests/nodes/examples/head.json").write_text(example)
    cases = tmp_path / "tools/bench/node_cases.py"
    cases.write_text(cases.read_text("utf-8").replace("CASES = [\n", f"CASES = [\n{case}"), "utf-8")
    tests = [f"tests/nodes/test_{name}.py" for name in ("examples", "bench_cases", "basic_nodes")]
    command = [sys.executable, "-m", "pytest", "--quick", "-k", "(head and not header) or each_node_is_timed", *tests]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and " 6 passed" in done.stdout, done.stdout


def test_the_example_flows(tmp_path):
    data = orders(500, seed=1)
    data.write_csv(tmp_path / "orders.csv")
    result = lite.open_flow(json.loads(blocks("formats.md", "json")[0]), files=tmp_path).run()
    assert result.outputs["result"].height == (data["quantity"] >= 10).sum()
    lite.open_flow(GUIDE / "orders.lite.json", files=tmp_path).run()
    assert sum(row[1] for row in lite.read_catalog_table("team sales").collect().rows()) == data["paid"].sum()


def test_the_example_of_initial_and_delta_files(api, file, tmp_path):
    opened = api.open_flow(json.loads(blocks("catalog.md", "json")[0]), files=tmp_path)
    for arrivals, expected in [
        ({"0-initial": "1,5,\n2,6,\n3,7,"}, [(1, 5), (2, 6), (3, 7)]),
        ({"9-delta": "1,,delete\n2,0,set\n4,1,set", "10-delta": "1,9,set\n4,,delete"}, [(1, 9), (2, 0), (3, 7)]),
        ({"11-delta": "3,,delete"}, [(1, 9), (2, 0)]),
        ({}, [(1, 9), (2, 0)]),
    ]:
        for name, rows in arrivals.items():
            api.read(file(f"id,count,op\n{rows}\n", f"inbox/{name}.csv"))
        opened.run()
        assert api.read_catalog_table("stock").sort("id").collect().rows() == expected


def test_the_embedding_example(browser, site):
    with browser.new_context(service_workers="block") as context:
        page = context.new_page()
        page.goto(site.replace("/apps/lite/", "/host/"))
        with page.expect_console_message(lambda message: message.type == "log", timeout=60_000) as logged:
            page.add_script_tag(type="module", content=blocks("embedding.md", "js")[0].replace("/lite/", site))
        assert logged.value.args[0].json_value() == [{"id": "007", "total": 2.5}]


@pytest.mark.parametrize("page", sorted(CONTRIBUTING.glob("*.md")), ids=lambda page: page.name)
def test_the_paths_in_the_contributors_guide_exist(page):
    paths = re.findall(r"`((?:lite|web/src|tools|tests)/[\w./-]*)`", page.read_text("utf-8"))
    to_be_added = {"lite/nodes/head.py", "tests/nodes/examples/head.json"}  # by the reader of adding-a-node.md
    assert {path for path in paths if not (ROOT / path).exists()} <= to_be_added
