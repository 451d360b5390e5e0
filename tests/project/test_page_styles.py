"""A class belongs to one folder of the page, so that no rule reaches an element that only shares its name."""

import re
from collections import defaultdict

from tools.setup import WEB

SOURCE = WEB / "src"
SHARED = "ui"


def folder_of(path):
    return path.relative_to(SOURCE).parts[0]


def global_classes(css):
    """Those that start a selector outside any other rule, and so apply anywhere on the page."""
    found, open_blocks = set(), []
    for text, brace in re.findall(r"([^{};]*)([{};])", re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL)):
        if brace == "}":
            open_blocks.pop()
        elif brace == "{":
            open_blocks.append(text.strip())
            if all(outer.startswith("@") for outer in open_blocks[:-1]):
                selectors = re.sub(r":(has|not)\([^)]*\)", "", text).split(",")
                found.update(name for each in selectors for name in re.findall(r"\.([a-z][\w-]*)", each)[:1])
    return found


def classes_used(source):
    values = re.findall(r'className=(\{[^}]*\}|"[^"]*")', source)
    return {name for value in values for text in re.findall(r'["`]([^"`]*)["`]', value) for name in text.split()}


def owners():
    found = defaultdict(set)
    for path in SOURCE.rglob("*.css"):
        for name in global_classes(path.read_text("utf-8")):
            found[name].add(folder_of(path))
    return found


def test_global_classes_are_told_from_nested_ones():
    css = ".a .b, :is(.c, .d) > .e { .f { top: 0.5px; } } @media (width < 1px) { .g:has(.h) { top: 0; } } /* .i { */"
    assert global_classes(css) == {"a", "c", "d", "g"}


def test_a_class_is_styled_by_one_folder():
    assert {name: folders for name, folders in owners().items() if len(folders) > 1} == {}


def test_a_folder_uses_only_its_own_classes_and_the_shared_ones():
    owned = owners()
    foreign = [
        f"{path.relative_to(SOURCE)} uses .{name} of {owned[name]}. Rename it, or move its rule to {SHARED}/."
        for path in SOURCE.rglob("*.tsx")
        for name in classes_used(path.read_text("utf-8"))
        if owned[name] - {folder_of(path), SHARED}
    ]
    assert foreign == []
