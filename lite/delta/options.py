"""The settings of a write to a table, which the node and the Python functions share."""

from typing import Annotated, Literal, TypeAlias

from lite.errors import SettingsError
from lite.settings import ColumnName, Options, setting

WriteMode: TypeAlias = Literal["overwrite", "error", "append", "upsert", "update", "delete", "scd2", "virtual"]
IfGone: TypeAlias = Literal["ask", "reload", "new_rows"]
INCREMENTAL = ["append", "upsert", "scd2"]
KEEPING_TYPES = [*INCREMENTAL, "update"]
KEYED = ["upsert", "update", "delete", "scd2"]
_MODES = {
    "overwrite": "Overwrite: replace the rows",
    "append": "Append: add the rows",
    "upsert": "Upsert: update by key, add the rest",
    "update": "Update: only rows whose key is there",
    "delete": "Delete: remove the rows with these keys",
    "scd2": "SCD2: keep each row's history",
    "virtual": "Virtual: store the steps, not the rows",
    "error": "Create: fail if the table exists",
}
IF_GONE: dict[str, str] = {"ask": "Stop and ask", "reload": "Load everything again", "new_rows": "Load only new rows"}
_SCD2 = {"write_mode": ["scd2"]}
_TRACKED = {"write_mode": ["error", "append", "upsert", "update", "delete"]}


class TableOptions(Options, kw_only=True):
    write_mode: Annotated[WriteMode, setting("Mode", labels=_MODES)] = "overwrite"
    merge_keys: Annotated[list[ColumnName], setting("Keys", item="key", when={"write_mode": KEYED})] = []
    track_changes: Annotated[
        bool, setting("Track changes", "Lets a reader ask what each write changed. It stays on.", when=_TRACKED)
    ] = False
    partition_by: Annotated[
        list[ColumnName],
        setting(
            "Partition by",
            "Set when the table is created or overwritten.",
            item="column",
            advanced=True,
        ),
    ] = []
    upgrade_protocol: Annotated[
        bool,
        setting("Allow a newer Delta protocol", "Other programs may then be unable to open the table.", advanced=True),
    ] = False
    scd2_compare_columns: Annotated[
        list[ColumnName],
        setting("Columns to compare", "By default, all but the keys.", item="column", when=_SCD2),
    ] = []
    scd2_full_snapshot: Annotated[bool, setting("Close rows whose key is not in the input", when=_SCD2)] = False
    scd2_output_mode: Annotated[
        Literal["input", "changed", "current"],
        setting(
            "Pass on",
            labels={"input": "The input's rows", "changed": "Opened and closed rows", "current": "All current rows"},
            when=_SCD2,
        ),
    ] = "input"
    scd2_partition_on_current: Annotated[bool, setting("Partition by the current flag", when=_SCD2, advanced=True)] = (
        True
    )
    scd2_surrogate_key_column: Annotated[str, setting("Surrogate key column", when=_SCD2, advanced=True)] = "sk"
    scd2_valid_from_column: Annotated[str, setting("Valid from column", when=_SCD2, advanced=True)] = "valid_from"
    scd2_valid_to_column: Annotated[str, setting("Valid to column", when=_SCD2, advanced=True)] = "valid_to"
    scd2_is_current_column: Annotated[str, setting("Current flag column", when=_SCD2, advanced=True)] = "is_current"
    widen_columns: Annotated[
        list[ColumnName],
        setting(
            "Columns that may widen",
            "If a value does not fit, the table's column gets a type that holds it.",
            item="column",
            when={"write_mode": KEEPING_TYPES},
            advanced=True,
        ),
    ] = []
    if_gone: Annotated[
        IfGone,
        setting(
            "If the table is gone",
            "After it was renamed or deleted. Loading everything ignores the cursors before this step.",
            labels=IF_GONE,
            when={"write_mode": INCREMENTAL},
            advanced=True,
        ),
    ] = "ask"
    replace_virtual: Annotated[
        bool,
        setting("Replace a virtual table that was defined elsewhere", when={"write_mode": ["virtual"]}, advanced=True),
    ] = False

    def check(self) -> None:
        mode, defaults = self.write_mode, TableOptions()
        if mode in KEYED and not (self.merge_keys and all(self.merge_keys)):
            raise SettingsError(f"The mode {mode} needs keys. Choose the columns that identify a row.")
        if mode not in KEYED and self.merge_keys:
            raise SettingsError(f"The mode {mode} does not match rows by keys. Remove them, or choose upsert.")
        if self.track_changes and mode not in _TRACKED["write_mode"]:
            raise SettingsError(f"Changes cannot be tracked with the mode {mode}.")
        if mode == "virtual" and self.partition_by:
            raise SettingsError("A virtual table has no files to partition.")
        for name in TableOptions.__struct_fields__:
            if name.startswith("scd2_") and mode != "scd2" and getattr(self, name) != getattr(defaults, name):
                raise SettingsError(f"{name} needs the mode scd2.")
