"""A window on a result, as text for the grid."""

from msgspec import Struct

from lite.engine.core import Engine
from lite.plan.relations import Plan, Slice
from lite.sql.printing import readable
from lite.sql.relation import Relation

_LONGEST_CELL = 2_000


class Window(Struct):
    rows: list[list[str | None]]
    height: int


def window(engine: Engine, plan: Plan, offset: int, limit: int) -> Window:
    def as_text(relation: Relation) -> str:
        cells = (readable(column.sql, column.dtype) for column in relation.columns.values())
        shown = (
            f"CASE WHEN length({c}) > {_LONGEST_CELL} THEN left({c}, {_LONGEST_CELL}) || '…' ELSE {c} END"
            for c in cells
        )
        return f"SELECT {', '.join(shown)} FROM {relation.ordered}"

    rows = engine.rows(Slice((plan,), offset, limit), as_text)
    reached_end = len(rows) < limit and (bool(rows) or offset == 0)
    return Window(list(map(list, rows)), offset + len(rows) if reached_end else engine.count(plan))
