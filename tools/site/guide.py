"""Turns docs/guide into the guide that the page shows: guide/guide.json, and the pictures beside it."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from tools.setup import ROOT
from tools.site.declarations import node_specs
from tools.site.step_examples import example_html, example_of, flow_of

SOURCE = ROOT / "docs" / "guide"
FILE = "guide/guide.json"
_STEPS_PAGE = "nodes"
# Raw HTML is shown as text, so nothing in a page can run.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")


class Section(Struct):
    """`topic` is how links name it: its page, and then # and its heading's anchor, unless it starts the page."""

    topic: str
    title: str
    html: str


class GuidePage(Struct):
    name: str
    title: str
    sections: list[Section]


class Guide(Struct):
    """`steps` has the topic of each type of step, and `examples` the flow of its example."""

    pages: list[GuidePage]
    steps: dict[str, str]
    examples: dict[str, Any]


def anchor_of(heading: str) -> str:
    """The same as on GitHub, so that one link works in both places."""
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def _page_names() -> list[str]:
    """In the order of the README's list, and then any others."""
    listed = re.findall(
        r"\(docs/guide/([\w-]+)\.md", (ROOT / "README.md").read_text("utf-8").partition("| User's guide")[2]
    )
    return list(dict.fromkeys([*listed, *sorted(path.stem for path in SOURCE.glob("*.md"))]))


def _point_links(inline: list[Token], page: str) -> None:
    """A link to the guide gets its topic, one to the web opens apart, and one to another file is left as its text."""
    for index, token in enumerate(inline):
        target = str(token.attrs.get("href", ""))
        if token.type == "image":
            token.attrs |= {"src": f"guide/{token.attrs['src']}", "loading": "lazy"}
        elif target.startswith(("https:", "http:")):
            token.attrs |= {"target": "_blank", "rel": "noreferrer"}
        elif target and (found := re.fullmatch(r"(?:([\w-]+)\.md)?(#.+)?", target)):
            token.attrs["href"] = f"#help={found[1] or page}{found[2] or ''}"
        elif target:
            token.hidden = next(each for each in inline[index:] if each.type == "link_close").hidden = True


def _html(tokens: list[Token]) -> str:
    html: str = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    # What is too wide scrolls, and the keyboard must be able to scroll it.
    html = html.replace("<table>", '<div class="guide-scroll" tabindex="0"><table>').replace(
        "</table>", "</table></div>"
    )
    return html.replace("<pre>", '<pre tabindex="0">').replace("<th></th>", "<td></td>")


def _sections(page: str) -> Iterator[Section]:
    text = re.sub(r"(?m)^<!--.*-->$", "", (SOURCE / f"{page}.md").read_text("utf-8"))
    tokens = _MARKDOWN.parse(text)
    for token in tokens:
        _point_links(token.children or [], page)
        if token.type in ("heading_open", "heading_close"):
            token.tag = f"h{int(token.tag[1]) + 2}"  # They come below the dialog's own heading.
    starts = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    for start, end in zip(starts, [*starts[1:], len(tokens)], strict=True):
        title = tokens[start + 1].content.replace("`", "")
        yield Section(f"{page}#{anchor_of(title)}" if start else page, title, _html(tokens[start:end]))


def guide() -> Guide:
    pages = {name: list(_sections(name)) for name in _page_names()}
    by_topic = {section.topic: section for section in pages[_STEPS_PAGE]}
    steps, flows = {}, {}
    for spec in node_specs():
        steps[spec.kind] = f"{_STEPS_PAGE}#{anchor_of(spec.title)}"
        # A new step has no section until the reference is generated, which happens after the build.
        if (section := by_topic.get(steps[spec.kind])) and (example := example_of(spec.kind)):
            section.html = section.html.replace("</p>", f"</p>{example_html(spec, example)}", 1)
            flows[spec.kind] = flow_of(spec, example)
    return Guide([GuidePage(name, sections[0].title, sections) for name, sections in pages.items()], steps, flows)


def build(site: Path) -> None:
    (site / FILE).parent.mkdir()
    (site / FILE).write_bytes(msgspec.json.encode(guide()))
    for picture in SOURCE.glob("*.png"):
        shutil.copyfile(picture, (site / FILE).with_name(picture.name))
