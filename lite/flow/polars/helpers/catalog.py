"""A script's helpers for the tables of the catalog. See docs/contributing/formats.md for what they read."""

SOURCE = r'''
def table_folder(name, create=False):
    """The Delta folder of a table. The catalog is in LITE_HOME, which may be the catalog folder of a backup."""
    home = Path(os.environ.get("LITE_HOME", "~/.lite-flows")).expanduser()
    file, place = home / "catalog.json", dict(zip(("catalog", "schema", "name"), name.split(".")))
    index = json.loads(file.read_bytes()) if file.exists() else {"format": "lite-catalog", "version": 2, "tables": []}
    for table in index["tables"]:
        if place.items() <= table.items():
            return home / table["branches"]["main"]["folder"]
    if not create:
        raise FileNotFoundError(f"The catalog in {home} has no table {name}.")
    folder = f"tables/table_{uuid.uuid4().hex[:8]}"
    schemas = index.setdefault("schemas", {"General": ["default"]}).setdefault(place["catalog"], [])
    schemas += [place["schema"]] * (place["schema"] not in schemas)
    index["tables"].append(place | {"branches": {"main": {"folder": folder}}})
    create(home / folder)
    write_all({file: lambda path: path.write_text(json.dumps(index, indent=2), "utf-8")})
    return None


def scan_table(name, schema, version=None):
    """A table's rows, in the order in which they were written. Polars' scan_delta() does not keep that order."""
    folder, files, fields = table_folder(name), {}, []
    commits = sorted((folder / "_delta_log").glob("[0-9]" * 20 + ".json"))
    expect(int(commits[0].stem), 0, "the oldest version in the table's log")
    for commit in commits if version is None else commits[: version + 1]:
        for action in map(json.loads, commit.read_bytes().splitlines()):
            if "metaData" in action:
                fields = json.loads(action["metaData"]["schemaString"])["fields"]
            elif "remove" in action:
                files.pop(action["remove"]["path"], None)
            elif "add" in action:
                expect(action["add"].get("deletionVector"), None, "the rows that are marked as deleted")
                files[action["add"]["path"]] = action["add"]["partitionValues"]
    expect([field["name"] for field in fields], list(schema), "the table's columns")
    parts = [pl.LazyFrame(schema=schema)]
    for path, partition in files.items():
        rows = pl.scan_parquet(folder / unquote(path), glob=False, hive_partitioning=False)
        found = rows.collect_schema()
        parts.append(
            rows.with_columns(
                (pl.col(column) if column in found else partition_value(partition.get(column), dtype))
                .cast(dtype)
                .alias(column)
                for column, dtype in schema.items()
            ).select(list(schema))
        )
    return pl.concat(parts)


def partition_value(text, dtype):
    value = pl.lit(text, pl.String)
    return value == "true" if dtype == pl.Boolean else value.str.strptime(dtype) if dtype.is_temporal() else value


def write_table(name, frame, mode, *, keys=(), partition_by=None, track_changes=False):
    """Writes a new version of a table. In a merge, null keys match each other."""
    rows = frame.collect()
    if mode in ("upsert", "update"):
        check(rows.lazy(), pl.struct(keys).is_unique(), "Each key must be in only one row")
    options = {"partition_by": partition_by}
    options |= {"configuration": {"delta.enableChangeDataFeed": "true"}} if track_changes else {}

    def create(folder):
        rows.write_delta(folder, delta_write_options=options)

    folder = table_folder(name, mode not in ("update", "delete") and create)
    if folder and not keys:
        options |= {} if mode == "error" else {"schema_mode": "merge" if mode == "append" else "overwrite"}
        rows.write_delta(folder, mode=mode, delta_write_options=options)
    elif folder:
        quoted = ['"' + key.replace('"', '""') + '"' for key in keys]
        predicate = " AND ".join(f"(old.{key} IS NOT DISTINCT FROM new.{key})" for key in quoted)
        given = {"predicate": predicate, "source_alias": "new", "target_alias": "old", "merge_schema": mode != "delete"}
        merge = (rows.unique(keys) if mode == "delete" else rows).write_delta(folder, mode="merge", delta_merge_options=given)
        merge = merge.when_matched_delete() if mode == "delete" else merge.when_matched_update_all()
        (merge.when_not_matched_insert_all() if mode == "upsert" else merge).execute()
'''
