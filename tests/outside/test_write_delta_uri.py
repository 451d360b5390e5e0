"""`write_delta` treats a table in the cloud as it does one in a folder."""

from tests.outside.test_backends import TWO

TABLE = {"path": "s3://b/t", "format": "delta"}


def test_polars_modes_hold_for_a_uri(granted):
    def write(frame, arguments):
        code = f"{frame}.write_delta('s3://b/t', {arguments})\noutput_df = input_df"
        return granted.run(TWO, ("code", "code", {"code": code}, "two"), ("out", "external_output", {}, "code"))

    assert "code" not in write("input_df", "")
    assert "exists already" in write("input_df", "")["message"]
    assert "schema_mode" in write("input_df.drop('v')", "mode='overwrite'")["message"]
    assert "code" not in write("input_df", "mode='ignore'")
    assert "code" not in write("input_df", "mode='append'")
    assert sorted(row["id"] for row in granted.read("cloud_storage_reader", TABLE)["rows"]) == [1, 1, 2, 2]
