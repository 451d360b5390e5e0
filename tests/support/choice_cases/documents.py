"""Choices about where the records of JSON and XML are."""

from tests.support.choice_cases.case import Case, database, parquet


def cases():
    return [
        Case("formats/codecs/json/reader.py", {"Try to repair it": "repair"}, "a.json", '[{"a": 1,}]'),
        Case("formats/record_path.py", {"Read a": "record_path"}, "a.json", '{"a": [{"n": 1}], "b": [{"n": 2}]}'),
        Case("formats/record_path.py", {"Read the whole document as one row": "record_path"}, "a.json", '{"data": [{"n": 1}], "page": 1}'),
        Case("formats/record_path.py", {"Read a": "record_path"}, data={"a": [{"n": 1}], "b": [{"n": 2}]}, kinds=("rest_api_reader",)),
        Case("formats/codecs/xml/reader.py", {"Read <b>": "row_element"}, "a.xml", "<r><a><n>1</n></a><a><n>2</n></a><b><m>3</m></b></r>"),
        Case("formats/files/detect.py", {"Read it as Parquet": "format"}, "a.csv", parquet()),
        Case("formats/codecs/databases.py", {"${x}": "table"}, "a.sqlite", database("a", "${x}")),
    ]  # fmt: skip
