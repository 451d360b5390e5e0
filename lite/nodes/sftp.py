from lite.api.calls.arguments import settings_of
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.remote_files import read_sftp_outputs
from lite.nodes.base import MAIN, Declaration
from lite.nodes.outside import BROWSE, CONNECTIONS, FETCH, VALIDATE, OutsideNode
from lite.outside.file_options import SftpOptions


class SftpReader(SftpOptions, OutsideNode, kw_only=True):
    """Reads files from an SFTP server, through a connection, as Read data would read them."""

    declared = Declaration(
        "sftp_reader",
        "SFTP read",
        "Input",
        "folder-lock",
        inputs=("paths",),
        optional=True,
        outputs=(MAIN, "rejects", "files"),
        initial_settings={"pick": "all"},
        search_terms="ftp ssh remote",
        capability="sftp",
        uses=("list", "read"),
        actions=(FETCH, BROWSE, VALIDATE, CONNECTIONS),
    )

    def apply(self, paths: LazyFrame | None = None) -> dict[str, LazyFrame]:
        settings = settings_of(self, SftpOptions)
        path = settings.pop("path", "")
        outputs = read_sftp_outputs(path if paths is None else paths, **settings)
        return dict(zip(self.declared.outputs, outputs, strict=True))

    def caption(self) -> str:
        return "/".join(filter(None, [self.path.rstrip("/"), self.pattern]))
