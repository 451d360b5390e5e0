"""Type widening on write: gives a table's column a wider type when new values do not fit its current one."""

import json
from collections.abc import Collection

from lite import dtypes
from lite.delta.log import DeltaLog
from lite.delta.scan import scan
from lite.delta.schema import OUR_TYPE, schema_string
from lite.delta.schema_evolution import cast_to_table
from lite.delta.snapshot import Snapshot
from lite.delta.transaction import Transaction
from lite.dtypes import DataType, Schema
from lite.errors import DataError, LiteError, SchemaError
from lite.notices import Choice
from lite.plan.expressions import Cast, Col
from lite.plan.relations import Plan, Scan, WithColumns

OPERATION = "CHANGE COLUMN"


def _wider_type(current: DataType, given: DataType) -> DataType | None:
    """A type that holds both, or None if there is no wider one. Text can hold any number, date or boolean."""
    if given == dtypes.String and (dtypes.is_numeric(current) or current in (dtypes.Date, dtypes.Boolean)):
        return given
    both = dtypes.supertype(current, given)
    return both if both != current and current != dtypes.Null else None


def required_types(log: DeltaLog, table: Schema, plan: Plan, names: Collection[str]) -> dict[str, DataType]:
    """The wider type that each of the named columns needs. Columns whose values already fit are left out."""
    engine, given, found = log.engine, log.engine.schema(plan), {}
    for name in names:
        if name in table and name in given and (dtype := _wider_type(table[name], given[name])):
            try:
                engine.check(cast_to_table(plan, [name], {name: table[name]}))
            except (DataError, SchemaError):
                # If the column fails even without the cast, the table's type is not the cause, so this raises.
                engine.check(cast_to_table(plan, [name], {name: given[name]}))
                found[name] = dtype
    return found


def offer(error: LiteError, log: DeltaLog, plan: Plan, allowed: Collection[str]) -> None:
    """If wider columns would have avoided a write's error, add a choice to the error that widens them."""
    table = log.latest()
    if table and error.source is None and (types := required_types(log, table.schema, plan, table.schema)):
        if types.keys() <= set(allowed):
            return
        wanted = ", ".join(f'"{name}" to {dtype}' for name, dtype in types.items())
        error.args = (f"{error} The table can hold these rows if it widens {wanted} (widen_columns).",)
        error.choices += (Choice(f"Widen {wanted}", ("widen_columns",), list(dict.fromkeys([*allowed, *types]))),)


def widen(log: DeltaLog, before: Snapshot, types: Schema, upgrade_protocol: bool) -> Snapshot:
    """Widen columns in a commit of their own. The files are rewritten, so readers need no typeWidening feature."""
    transaction = Transaction(log, before, OPERATION, columns={name: str(dtype) for name, dtype in types.items()})
    transaction.upgrade_protocol = upgrade_protocol
    schema = {**before.schema, **types}
    schema_json = json.loads(schema_string(schema, before.fields))
    for field in schema_json["fields"]:
        earlier = before.fields[field["name"]]
        metadata = {key: value for key, value in (earlier.get("metadata") or {}).items() if key != OUR_TYPE}
        field |= {"nullable": earlier.get("nullable", True), "metadata": metadata | (field.get("metadata") or {})}
    transaction.define(schema, before.partition_by, json.dumps(schema_json, ensure_ascii=False, separators=(",", ":")))
    casts = tuple(Cast(Col(name), dtype, "exact") for name, dtype in types.items())
    transaction.remove(before.files.values(), data_change=False)
    transaction.add_rows(WithColumns((Scan((), scan(log, before)),), casts), data_change=False)
    return transaction.commit()


def widened_in(log: DeltaLog, version: int) -> dict[str, str]:
    """The columns that this version widened, with their new types."""
    info = log.info(version)
    columns = (info.get("operationParameters") or {}).get("columns") if info.get("operation") == OPERATION else None
    return json.loads(columns) if columns and info.get("engineInfo") == "Lite Flows" else {}
