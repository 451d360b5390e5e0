"""Choices about where the records of JSON and XML are."""

from tests.support.choice_cases.case import Case, database, parquet

SHAPES = "formats/record_shapes.py"


def cases():
    return [
        Case("formats/codecs/json/reader.py", {"Try to repair it": "repair"}, "a.json", '[{"a": 1,}]'),
        Case("formats/record_path.py", {"Read a": "record_path"}, "a.json", '{"a": [{"n": 1}], "b": [{"n": 2}]}'),
        Case("formats/record_path.py", {"Read the whole document as one row": "record_path"}, "a.json", '{"data": [{"n": 1}], "page": 1}'),
        Case("formats/record_path.py", {"Read a": "record_path"}, data={"a": [{"n": 1}], "b": [{"n": 2}]}, kinds=("rest_api_reader",)),
        Case(SHAPES, {"The first list is the header": "record_shape", "The first list is data": "record_shape", "Read it as it is stored": "record_shape"}, "a.json", '[["k", "v"], ["a", "b"]]', kinds=("read",)),
        Case(SHAPES, {"Read a row for each key": "record_shape"}, "a.json", '{"a": {"n": 1}, "b": {"n": 2}}', kinds=("read",)),
        Case("formats/codecs/records.py", {"Read points as rows": "record_path"}, "a.json", '{"points": [[1, 2], [3, 4]]}', kinds=("read",)),
        Case("formats/codecs/xml/reader.py", {"Read <b>": "row_element"}, "a.xml", "<r><a><n>1</n></a><a><n>2</n></a><b><m>3</m></b></r>"),
        Case("formats/files/detect.py", {"Read it as Parquet": "format"}, "a.csv", parquet()),
        Case("formats/codecs/databases.py", {"${x}": "table"}, "a.sqlite", database("a", "${x}")),
    ]  # fmt: skip
