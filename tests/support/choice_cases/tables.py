"""Choices about catalog tables."""

from tests.support.choice_cases.case import Case, delta_files, sql
from tests.support.stored import zipped


def cases():
    one, timed = sql("one", "select 1 as n"), sql("one", "select 1 as n, timestamp '2026-01-01' as moment")
    changes, vacuum = {"table": "tracked", "changes": "last_run"}, {"action": "vacuum", "retention_hours": 1}
    kept = zipped(delta_files(**{"delta.deletedFileRetentionDuration": "interval 30 days"}))
    upgrade = {"Upgrade the table's protocol": "upgrade_protocol"}
    only_new = "one", "read", {"path": "log.csv", "cursor": "gone"}

    def appending(table, **settings):
        return {"table": table, "write_mode": "append", **settings}

    def written(table, source=one, **settings):
        return [source, ("it", "write_catalog", appending(table, **settings), "one")]

    def managed(action, table, **settings):
        return [("it", "manage_table", {"action": action, "table": table, **settings})]

    def writing(origin, answers, settings, *first, source=one, name="", data=b""):
        return Case(origin, answers, name, data, settings, ("write_catalog",), first, (source,), press="Run")

    def renamed(kind):
        first = written(f"old_{kind}"), managed("rename", f"old_{kind}", name=f"new_{kind}")
        make = {f'Use "new_{kind}"': "table"}
        if kind == "write_catalog":
            return writing(
                "api/storage/missing_tables.py",
                make | {"Start a new table": "if_gone"},
                appending(f"old_{kind}"),
                *first,
            )
        return Case(
            "api/storage/missing_tables.py", make, settings={"table": f"old_{kind}"}, kinds=(kind,), first=first
        )

    tracked = (written("tracked", track_changes=True),)
    return [
        Case("api/io/files.py", {"Clear null_values": "null_values"}, "t", delta_files(), {"null_values": ["-"]}, ("read", "cloud_storage_reader")),
        Case("formats/reading/dead_files.py", {"Read the table": "path"}, "t", {f"in/{path}": each for path, each in delta_files().items()} | {"a.csv": "n\n1\n"}, kinds=("read", "sftp_reader")),
        Case("api/storage/table_plans.py", {"Start where tracking began": "start"}, "", b"", changes | {"cursor": "c", "start": "now"}, ("read_catalog",), tracked),
        Case("catalog/reading.py", {"Give it a cursor of its own": "cursor"}, "", b"", changes, ("read_catalog",), tracked),
        Case("delta/retention.py", {"Use the table's period": "retention_hours"}, "t.zip", kept, vacuum | {"table": "kept"}, ("manage_table",), (managed("import", "kept", path="t.zip"),)),
        writing("delta/transaction.py", upgrade, appending("theirs"), managed("import", "theirs", path="t.zip"), source=timed, name="t.zip", data=kept),
        Case("delta/transaction.py", upgrade, "t", delta_files(), {"format": "delta", "write_mode": "append"}, ("cloud_storage_writer",), before=(timed,), press="Run"),
        writing("delta/widening.py", {'Widen "n" to Number (Float64)': "widen_columns"}, appending("narrow"), written("narrow"), source=sql("one", "select 1.5::double as n")),
        writing("api/storage/table_plans.py", {"Replace its definition": "replace_virtual"}, {"table": "view", "write_mode": "virtual"}, written("view", sql("one", "select 2 as n"), write_mode="virtual")),
        *map(renamed, ("read_catalog", "manage_table", "write_catalog")),
        writing("api/storage/missing_tables.py", {"Load everything again": "if_gone"}, appending("log"), written("log", only_new), managed("rename", "log", name="old_log"), source=only_new, name="log.csv", data="n\n1\n"),
    ]  # fmt: skip
