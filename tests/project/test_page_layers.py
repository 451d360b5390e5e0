"""A folder of the page imports only from those above it in the manual's table."""

import re

from tools.docs.generate import CONTRIBUTING
from tools.setup import WEB

SOURCE = WEB / "src"


def test_imports_go_one_way():
    table = (
        (CONTRIBUTING / "architecture.md").read_text("utf-8").partition("| Folder of `web/src`")[2].partition("\n\n")[0]
    )
    order = [name for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE) for name in re.findall(r"\w+", cell)]
    assert sorted(order) == sorted(folder.name for folder in SOURCE.iterdir() if folder.is_dir())
    for at, folder in enumerate(order):
        for path in (SOURCE / folder).rglob("*.ts*"):
            for imported in re.findall(r'(?:from |import\(|import )"(\.[^"]+)"', path.read_text("utf-8")):
                other = (path.parent / imported).resolve()
                if other.is_relative_to(SOURCE) and other.parent != SOURCE:
                    assert other.relative_to(SOURCE).parts[0] in order[: at + 1], f"{path} imports {imported}"
