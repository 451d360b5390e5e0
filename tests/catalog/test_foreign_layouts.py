"""Tables that Spark and others lay out in ways that we never write. The logs are made by hand."""

import json
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable

from lite import errors
from tests.support.delta import rows_at
from tests.support.oracles import columns, table

FEATURES = ["columnMapping", "deletionVectors"]
PROTOCOL = {
    "minReaderVersion": 3,
    "minWriterVersion": 7,
    "readerFeatures": FEATURES,
    "writerFeatures": [*FEATURES, "changeDataFeed"],
}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "t" / "_delta_log").mkdir(parents=True)
    return tmp_path / "t"


def commit(path, *actions):
    version = len(list(path.glob("_delta_log/*")))
    lines = map(json.dumps, [{"commitInfo": {"timestamp": 1_700_000_000_000 + version}}, *actions])
    (path / "_delta_log" / f"{version:020}.json").write_text("\n".join(lines))


def field(name, kind, number=None, physical=None):
    mapping = {"delta.columnMapping.id": number, "delta.columnMapping.physicalName": physical or f"col-{number}"}
    return {"name": name, "type": kind, "nullable": True, "metadata": mapping if number else {}}


def struct(*fields):
    return {"type": "struct", "fields": list(fields)}


def create(path, fields, partition_by=(), protocol=None, **settings):
    metadata = {
        "id": "5fba94ed-9794-4965-ba6e-6ee3c0d22af9",
        "format": {"provider": "parquet", "options": {}},
        "schemaString": json.dumps(struct(*fields)),
        "partitionColumns": list(partition_by),
        "configuration": {f"delta.{key.replace('_', '.')}": value for key, value in settings.items()},
    }
    commit(path, {"protocol": protocol or {"minReaderVersion": 1, "minWriterVersion": 2}}, {"metaData": metadata})


def data_file(path, rows, **partition):
    pq.write_table(rows, file := path / f"{len(list(path.iterdir()))}.parquet", store_schema=False)
    facts = {"size": file.stat().st_size, "modificationTime": 0, "stats": json.dumps({"numRecords": len(rows)})}
    return {"path": file.name, "partitionValues": partition, "dataChange": True, **facts}


def numbered(name, kind, number):
    return pa.field(name, kind, metadata={"PARQUET:field_id": str(number)})


@pytest.mark.parametrize("mode", ["id", "name"])
def test_nested_fields_are_found_after_drops_swaps_and_additions(api, path, mode):
    def record(base):
        """The file's a and b have swapped names, "gone" was dropped, and a new field has taken its name."""
        fields = [field("a", "long", base + 2, "b"), field("b", "long", base + 1, "a"), field("gone", "long", base + 4)]
        return struct(*fields)

    def stored(base):
        # By id, the file's names need not be the physical ones.
        names = ["gone", "a", "b"] if mode == "name" else ["a", "b", "c"]
        return pa.struct([numbered(name, pa.int64(), base + at) for name, at in zip(names, [3, 1, 2], strict=True)])

    kinds = [
        record(10),
        {"type": "array", "elementType": record(20), "containsNull": True},
        {"type": "map", "keyType": "string", "valueType": record(30), "valueContainsNull": True},
        struct(field("new", "long", 44)),
        struct(field("b", "long", 51, "a"), field("a", "long", 52, "b")),
    ]
    names = ["struct", "list", "map", "replaced", "swapped"]
    fields = [field(name, kind, at) for at, (name, kind) in enumerate(zip(names, kinds, strict=True), 1)]
    create(path, fields, protocol=PROTOCOL, columnMapping_mode=mode)
    types = [
        stored(10),
        pa.list_(stored(20)),
        pa.map_(pa.string(), stored(30)),
        stored(40),
        pa.struct([*stored(50)][1:]),
    ]
    schema = pa.schema([numbered(f"col-{at}", kind, at) for at, kind in enumerate(types, 1)])
    old = (3, 1, 2)
    values = [[old, None], [[old, None], None], [[("k", old)], None], [old, None], [(1, 2), None]]
    commit(path, {"add": data_file(path, pa.table(values, schema=schema))})
    new = {"a": 2, "b": 1, "gone": None}
    assert table(api.scan_delta(path)).to_pydict() == {
        "struct": [new, None],
        "list": [[new, None], None],
        "map": [[("k", new)], None],
        "replaced": [{"new": None}, None],
        "swapped": [{"b": 1, "a": 2}, None],
    }


def test_a_file_without_field_ids_is_not_read_as_nulls(api, path):
    create(path, [field("n", "long", 1)], protocol=PROTOCOL, columnMapping_mode="id")
    commit(path, {"add": data_file(path, pa.table({"col-1": [1]}))})
    with pytest.raises(errors.CatalogError, match="no field ids"):
        api.scan_delta(path).collect()


def test_names_in_another_letter_case_are_the_same_columns(api, path):
    create(path, [field("s", struct(field("Inner", "long"))), field("City", "string")], ["city"])
    for number, city in enumerate(["Oslo", "Rome"]):
        commit(path, {"add": data_file(path, pa.table({"S": [{"inner": number}]}), city=city)})
    assert columns(api.scan_delta(path)) == {"s": [{"Inner": 0}, {"Inner": 1}], "City": ["Oslo", "Rome"]}
    assert columns(api.scan_delta(path).filter(api.col("City") == "Rome"))["s"] == [{"Inner": 1}]
    api.from_dict({"s": [{"Inner": 7}], "City": ["Oslo"]}).write_delta(path, write_mode="upsert", merge_keys=["City"])
    assert api.scan_delta(path).sort("City").collect().rows() == [({"Inner": 7}, "Oslo"), ({"Inner": 1}, "Rome")]


@pytest.mark.parametrize("kind", ["decimal(38,18)", "decimal(15,10)"])
def test_a_decimal_partition_value_may_have_an_exponent(api, path, kind):
    create(path, [field("n", "long"), field("p", kind)], ["p"])
    texts = ["0E-18", "1E-8", "-1.5E+2", "2.50"]
    commit(path, *({"add": data_file(path, pa.table({"n": [at]}), p=text)} for at, text in enumerate(texts)))
    assert columns(api.scan_delta(path))["p"] == list(map(Decimal, texts))
    assert columns(api.scan_delta(path).filter(api.col("p") == 0))["n"] == [0]


def inline(text, size, count):
    return {"deletionVector": {"storageType": "i", "pathOrInlineDv": text, "sizeInBytes": size, "cardinality": count}}


FIRST_ROW = "^Bg9^0rr910000000000iXQKl0rr91000005c8Xg00000"
SIX_ROWS = "^Bg9^0rr910000000000iXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L"
SIX = [3, 4, 7, 11, 18, 29]


def with_vectors(path, *vectors):
    create(path, [field("n", "long")], protocol=PROTOCOL, enableChangeDataFeed="true", enableDeletionVectors="true")
    commit(path, {"add": (file := data_file(path, pa.table({"n": range(30)})))})
    for before, after in zip([{}, *vectors], vectors, strict=False):
        commit(path, {"remove": file | before | {"extendedFileMetadata": True}}, {"add": file | after})


def changes(api, path):
    feed = api.scan_delta(path, changes_since=1).select("_commit_version", "_change_type", "n")
    return sorted(feed.collect().rows())


def test_inline_deletion_vectors_in_a_change_feed(api, path):
    with_vectors(path, inline(FIRST_ROW, 34, 1), inline(SIX_ROWS, 44, 6), {})
    expected = [(2, "delete", 0), *((3, "delete", n) for n in SIX), (3, "insert", 0), *((4, "insert", n) for n in SIX)]
    assert changes(api, path) == expected
    assert sorted(table(api.scan_delta(path, version=3)).to_pylist(), key=str) == rows_at(path, 3)


def test_an_inline_vector_is_believed_over_the_size_and_count_beside_it(api, path):
    with_vectors(path, inline(SIX_ROWS, 36, 2))
    assert changes(api, path) == [(2, "delete", n) for n in SIX]
    assert api.import_catalog_table(path, "t").row_count == 24
    assert len(pa.table(DeltaTable(path).load_cdf(starting_version=2))) == 6


def test_the_protocols_own_example_of_an_inline_vector(api, path):
    with_vectors(path, inline("wi5b=000010000siXQKl0rr91000f55c8Xg0@@D72lkbi5=-{L", 40, 6))
    assert changes(api, path) == [(2, "delete", n) for n in SIX]
