from lite.api import session
from lite.api.calls.arguments import settings_of
from lite.api.calls.recipes import Recipe
from lite.api.frames.lazyframe import LazyFrame
from lite.api.io.remote_files import cloud_table, read_cloud_outputs, track_cloud_changes
from lite.api.session import Run
from lite.api.storage.remote_writing import cloud_options, to_cloud
from lite.delta.options import TableOptions
from lite.errors import MissingFileError
from lite.nodes.base import MAIN, Action, Declaration, Delivery, OutputNode
from lite.nodes.outside import BROWSE, CONNECTIONS, FETCH, VALIDATE, OutsideNode, choice_notice
from lite.nodes.read_catalog import TRACK, TRACKED
from lite.notices import Choice, Notice
from lite.outside.file_options import CloudReadOptions, CloudWriteOptions

_VERSIONS = Action("versions", "Versions", "read", when={"format": ["delta"], "changes": ["off", "version"]})


class CloudReader(CloudReadOptions, OutsideNode, kw_only=True):
    """Reads a file, a folder or a Delta table from cloud storage, through a connection."""

    declared = Declaration(
        "cloud_storage_reader",
        "Read from cloud storage",
        "Input",
        "cloud-download",
        inputs=(),
        outputs=(MAIN, "rejects", "files"),
        search_terms="s3 azure adls gcs bucket delta",
        capability="cloud",
        uses=("list", "read"),
        actions=(FETCH, BROWSE, VALIDATE, CONNECTIONS, _VERSIONS, TRACK),
    )

    def apply(self) -> dict[str, LazyFrame]:
        settings = settings_of(self, CloudReadOptions)
        return dict(zip(self.declared.outputs, read_cloud_outputs(settings.pop("path", ""), **settings), strict=True))

    def detected(self) -> dict[str, str]:
        with session.current_run() as run:
            return {"format": "delta"} if cloud_table(run, self) else {}

    def act(self, run: Run, action: str) -> Notice:
        if action == TRACK.name:
            track_cloud_changes(run, self)
            return TRACKED
        if action != "versions":
            return super().act(run, action)
        if (log := cloud_table(run, self, purpose="history")) is None:
            raise MissingFileError(f"There is no Delta table at {self.path}.")
        log.prefetch_commits(log.versions)
        key = "since_version" if self.changes == "version" else "version"
        commits = ((version, log.info(version).get("operation", "")) for version in reversed(log.versions))
        return choice_notice("version", [Choice(f"{version}: {what}", (key,), version) for version, what in commits])

    def caption(self) -> str:
        return self.path


class CloudWriter(CloudWriteOptions, OutputNode, OutsideNode, kw_only=True):
    """Writes a file or a Delta table to cloud storage when the flow runs, through a connection."""

    declared = Declaration(
        "cloud_storage_writer",
        "Write to cloud storage",
        "Output",
        "cloud-upload",
        search_terms="s3 azure adls gcs bucket delta",
        capability="cloud",
        uses=("write",),
        actions=(BROWSE, VALIDATE, CONNECTIONS),
    )

    def apply(self, frame: LazyFrame) -> LazyFrame:
        cloud_options(self)
        frame.columns_including([*self.merge_keys, *self.partition_by])
        return frame

    def deliver(self, run: Run, frame: LazyFrame) -> Delivery:
        return Delivery(*to_cloud(run, frame.plan, self))

    def call(self, frame: LazyFrame) -> Recipe:
        options, settings = cloud_options(self), settings_of(self, CloudWriteOptions)
        if not isinstance(options, TableOptions):  # The function has Flowfile's defaults, so pass ours.
            settings |= {"separator": options.separator, "guard_formulas": self.guard_formulas}
        return Recipe(frame, "write_to_cloud_storage", (settings.pop("path"),), settings)

    def detected(self) -> dict[str, str]:
        return {"format": str(getattr(cloud_options(self), "format", "delta"))}

    def caption(self) -> str:
        return self.path
