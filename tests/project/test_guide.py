"""The guide that the build makes for the page."""

import re

import pytest

from lite.nodes import NODES
from tests.nodes.test_examples import KINDS
from tools.site import guide


@pytest.fixture(scope="module")
def built():
    return guide.guide()


def sections_of(built):
    return {section.topic: section.html for page in built.pages for section in page.sections}


def test_it_has_every_page_and_its_links_stay_within_it(built):
    assert sorted(page.name for page in built.pages) == sorted(path.stem for path in guide.SOURCE.glob("*.md"))
    sections = sections_of(built)
    assert len(sections) == sum(len(page.sections) for page in built.pages), "Two headings of a page are the same."
    links = set(re.findall(r'<a href="(?!https?:)([^"]*)"', "".join(sections.values())))
    assert "#help=joins#join" in links
    assert links - {f"#help={topic}" for topic in sections} == set()


def test_each_step_has_a_section_with_its_example(built):
    sections = sections_of(built)
    assert {kind for kind in NODES if "guide-example" in sections[built.steps[kind]]} == set(KINDS)
    cells = re.findall(r"<t[dh][^>]*>(.*?)</t[dh]>", sections[built.steps["unique"]].partition("<caption>After")[2])
    assert [re.sub("<.*?>", "", cell) for cell in cells[:8]] == [
        "customer",
        "items",
        "Bo",
        "2",
        "Ann",
        "3",
        "Éva",
        "null",
    ]


def test_html_in_a_page_stays_text(monkeypatch, tmp_path):
    (tmp_path / "odd.md").write_text("# Odd\n\n<!-- a note -->\n\n<script>1</script> [a file](../../build.py)\n")
    monkeypatch.setattr(guide, "SOURCE", tmp_path)
    (section,) = guide._sections("odd")
    assert section.html == "<h3>Odd</h3>\n<p>&lt;script&gt;1&lt;/script&gt; a file</p>\n"
