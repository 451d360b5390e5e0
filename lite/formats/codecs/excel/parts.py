"""The files in a workbook's zip, and how they refer to each other."""

import posixpath
import shutil
import zipfile
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import count
from typing import IO, NamedTuple, TypeAlias
from urllib.parse import unquote

from lite.formats.codecs.excel.markup import Element, elements, replace_elements, required
from lite.formats.files.compression import check_unpacked_size
from lite.runtime.contracts import Blob

# A sheet's rows stay in a blob, between the text before and after them.
Pieces: TypeAlias = Sequence[str | Blob]
CONTENT_TYPES = "[Content_Types].xml"
SPREADSHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_MAX_UNPACKED_BYTES = 2 << 30


class Link(NamedTuple):
    """A relationship. `kind` is the last word of its type, such as worksheet."""

    id: str
    kind: str
    path: str


def write_part(archive: zipfile.ZipFile, path: str, pieces: Pieces) -> None:
    size = sum(4 * len(piece) if isinstance(piece, str) else piece.size for piece in pieces)
    with archive.open(path, "w", force_zip64=size >= 1 << 31) as part:
        for piece in pieces:
            if isinstance(piece, str):
                part.write(piece.encode())
            else:
                with piece.open() as content:
                    shutil.copyfileobj(content, part, 1 << 22)


def _links_path(path: str) -> str:
    return posixpath.join(posixpath.dirname(path), "_rels", f"{posixpath.basename(path)}.rels")


class Parts:
    """The parts of an .xlsx package.

    Changes stay in memory until `save`, which copies every other part byte for byte.
    """

    def __init__(self, name: str, content: IO[bytes]) -> None:
        self.name = name
        self._archive = zipfile.ZipFile(content)
        entries = self._archive.infolist()
        packed = content.seek(0, 2)
        check_unpacked_size(name, packed, sum(each.file_size for each in entries), _MAX_UNPACKED_BYTES)
        self._entries = {each.filename.replace("\\", "/").lower(): each for each in entries}
        self._changed: dict[str, tuple[str, Pieces | None]] = {}

    def __contains__(self, path: str) -> bool:
        return path.lower() in self._entries or path.lower() in self._changed

    def stored(self, path: str) -> bytes:
        """A part's bytes as they are in the file, or empty if there is no such part."""
        return self._archive.read(self._entries[path.lower()]) if path.lower() in self._entries else b""

    def start_of(self, path: str, size: int) -> bytes:
        """The first bytes of a part, without unpacking the rest."""
        with self._archive.open(self._entries[path.lower()]) as part:
            return part.read(size)

    def text(self, path: str) -> str:
        """A part's text with the changes so far, but without rows that are in a blob."""
        if path.lower() not in self._changed:
            return self.stored(path).decode()
        return "".join(piece for piece in self._changed[path.lower()][1] or () if isinstance(piece, str))

    def put(self, path: str, *pieces: str | Blob) -> None:
        self._changed[path.lower()] = path, pieces

    def links(self, path: str, kind: str = "") -> list[Link]:
        found = []
        for each in elements(self.text(_links_path(path)), "Relationship"):
            target = posixpath.normpath(posixpath.join("/", posixpath.dirname(path), unquote(each.get("Target"))))
            found.append(Link(each.get("Id"), each.get("Type").rpartition("/")[2], target.lstrip("/")))
        return [link for link in found if kind in ("", link.kind)]

    @cached_property
    def workbook(self) -> str:
        return next((link.path for link in self.links("", "officeDocument")), "xl/workbook.xml")

    def of_workbook(self, kind: str) -> str:
        """The path of the workbook's only part of that kind, or an empty string."""
        return next((link.path for link in self.links(self.workbook, kind)), "")

    def sheets(self) -> dict[str, Link]:
        links = {link.id: link for link in self.links(self.workbook)}
        named = elements(self.text(self.workbook), "sheet")
        return {each.get("name"): links[each.get("id")] for each in named if each.get("id") in links}

    def add(self, kind: str, stem: str) -> Link:
        """Register a new part of the workbook. The caller must then `put` its content."""
        folder, links = posixpath.dirname(self.workbook), self.links(self.workbook)
        target = next(name for n in count(1) if posixpath.join(folder, name := stem.format(n)) not in self)
        link_id = next(name for n in count(1) if (name := f"rId{n}") not in {link.id for link in links})
        path, xml = posixpath.join(folder, target), self.text(_links_path(self.workbook))
        # Strict and transitional workbooks have their types in different namespaces.
        sheet = next(each for each in elements(xml, "Relationship") if each.get("Type").endswith("sheet"))
        link_type = f"{sheet.get('Type').rpartition('/')[0]}/{kind}"
        self._append(
            _links_path(self.workbook), "Relationships", "Relationship", Id=link_id, Type=link_type, Target=target
        )
        self._append(CONTENT_TYPES, "Types", "Override", PartName=f"/{path}", ContentType=SPREADSHEET_TYPE.format(kind))
        return Link(link_id, kind, path)

    def _append(self, path: str, parent: str, tag: str, **attributes: str) -> None:
        root = required(xml := self.text(path), parent)
        child = Element(root.prefix, tag).with_attributes(**attributes)
        self.put(path, root.with_content(f"{root.content}{child}").put_in(xml))

    def unlink(self, path: str, ids: Collection[str]) -> None:
        self._drop(_links_path(path), "Relationship", "Id", ids)

    def remove(self, kind: str) -> None:
        """Remove the workbook's parts of that kind."""
        for link in self.links(self.workbook, kind):
            self.unlink(self.workbook, [link.id])
            self._drop(CONTENT_TYPES, "Override", "PartName", [f"/{link.path}"])
            self._changed[link.path.lower()] = link.path, None

    def _drop(self, path: str, tag: str, attribute: str, values: Collection[str]) -> None:
        xml = self.text(path)
        if gone := [each for each in elements(xml, tag) if each.get(attribute) in values]:
            self.put(path, replace_elements(xml, [(each, "") for each in gone]))

    def save(self, file: IO[bytes]) -> None:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for key in self._entries | self._changed:
                if key in self._changed:
                    path, pieces = self._changed[key]
                    if pieces is not None:
                        write_part(archive, path, pieces)
                elif not (entry := self._entries[key]).is_dir():
                    with self._archive.open(entry) as source, archive.open(entry.filename, "w") as copy:
                        shutil.copyfileobj(source, copy, 1 << 22)
