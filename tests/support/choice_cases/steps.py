"""Choices that steps offer by themselves."""

from tests.support.choice_cases.case import Case, delta_files, sql


def cases():
    sides = sql("left", "select 1 as k"), sql("right", "from (values (1), (1)) t(k)")
    browsers = "cloud_storage_reader", "cloud_storage_writer", "sftp_reader"
    connected = *browsers, "database_reader", "database_writer", "kafka_source"
    return [
        Case("nodes/join_report.py", {"Pair each row only once": "once"}, settings={"on": [{"left": "k", "right": "k"}]}, kinds=("join",), before=sides),
        Case("nodes/outside.py", {"archive": "connection"}, kinds=connected, press="Connections"),
        Case("nodes/outside.py", {"orders": "topic"}, kinds=("kafka_source",), press="Fetch Topics"),
        Case("nodes/outside.py", {"..": "path", "${x}.csv": "path"}, "t", {"${x}.csv": "n\n1\n"}, kinds=browsers, press="Browse"),
        Case("nodes/cloud.py", {"0: WRITE": "version"}, "t", delta_files(), {"format": "delta"}, ("cloud_storage_reader",), press="Versions"),
    ]  # fmt: skip
