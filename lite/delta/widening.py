"""Gives a table's column a wider type, for values that its own cannot hold."""

import json
from collections.abc import Collection

from lite import dtypes
from lite.delta.fitting import fitted
from lite.delta.log import DeltaLog
from lite.delta.scan import scan
from lite.delta.schema import OUR_TYPE, schema_string
from lite.delta.snapshot import Snapshot
from lite.delta.transaction import Transaction
from lite.dtypes import DataType, Schema
from lite.errors import DataError, LiteError, SchemaError
from lite.notices import Choice
from lite.plan.expressions import Cast, Col
from lite.plan.relations import Plan, Scan, WithColumns

OPERATION = "CHANGE COLUMN"


def _wider(own: DataType, given: DataType) -> DataType | None:
    """Text holds any number, date or boolean."""
    if given == dtypes.String and (dtypes.is_numeric(own) or own in (dtypes.Date, dtypes.Boolean)):
        return given
    both = dtypes.supertype(own, given)
    return both if both != own and own != dtypes.Null else None


def needed(log: DeltaLog, table: Schema, plan: Plan, names: Collection[str]) -> dict[str, DataType]:
    """For those of the columns whose values do not fit the table, the types that hold them."""
    engine, given, found = log.engine, log.engine.schema(plan), {}
    for name in names:
        if name in table and name in given and (dtype := _wider(table[name], given[name])):
            try:
                engine.check(fitted(plan, [name], {name: table[name]}))
            except (DataError, SchemaError):
                # If the column fails as it is, the fault is not the table's.
                engine.check(fitted(plan, [name], {name: given[name]}))
                found[name] = dtype
    return found


def offer(error: LiteError, log: DeltaLog, plan: Plan, allowed: Collection[str]) -> None:
    """Adds the answer to the error of a write, if wider columns would have spared it."""
    table = log.latest()
    if table and error.source is None and (types := needed(log, table.schema, plan, table.schema)):
        if types.keys() <= set(allowed):
            return
        wanted = ", ".join(f'"{name}" to {dtype}' for name, dtype in types.items())
        error.args = (f"{error} The table can hold these rows if it widens {wanted} (widen_columns).",)
        error.choices += (Choice(f"Widen {wanted}", ("widen_columns",), list(dict.fromkeys([*allowed, *types]))),)


def widen(log: DeltaLog, before: Snapshot, types: Schema, upgrade_protocol: bool) -> Snapshot:
    """As a version of its own. The files are rewritten, so that a reader needs no table feature for it."""
    transaction = Transaction(log, before, OPERATION, columns={name: str(dtype) for name, dtype in types.items()})
    transaction.upgrade_protocol = upgrade_protocol
    schema = {**before.schema, **types}
    described = json.loads(schema_string(schema, before.fields))
    for field in described["fields"]:
        earlier = before.fields[field["name"]]
        notes = {key: value for key, value in (earlier.get("metadata") or {}).items() if key != OUR_TYPE}
        field |= {"nullable": earlier.get("nullable", True), "metadata": notes | (field.get("metadata") or {})}
    transaction.define(schema, before.partition_by, json.dumps(described, ensure_ascii=False, separators=(",", ":")))
    casts = tuple(Cast(Col(name), dtype, "exact") for name, dtype in types.items())
    transaction.remove(before.files.values(), data_change=False)
    transaction.add_rows(WithColumns((Scan((), scan(log, before)),), casts), data_change=False)
    return transaction.commit()


def widened_in(log: DeltaLog, version: int) -> dict[str, str]:
    """The columns that this version widened, with their new types."""
    info = log.info(version)
    columns = (info.get("operationParameters") or {}).get("columns") if info.get("operation") == OPERATION else None
    return json.loads(columns) if columns and info.get("engineInfo") == "Lite Flows" else {}
