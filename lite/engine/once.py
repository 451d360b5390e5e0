"""A step whose result would differ each time that it ran."""

from collections.abc import Sequence

from lite.engine.core import Engine, sources_of
from lite.engine.source import Source
from lite.plan.relations import Plan
from lite.runtime.contracts import Database
from lite.sql.relation import Relation


class ComputedOnce(Source):
    """All that use it see the same rows."""

    is_repeatable = False

    def __init__(self, engine: Engine, plan: Plan) -> None:
        super().__init__("The query", dict(engine.schema(plan)))
        self._engine = engine
        self._plan = plan

    def bytes_of(self, columns: Sequence[str]) -> int:
        return max([0, *(source.bytes_of(list(source.schema)) for source in sources_of(self._plan))])

    def load(self, database: Database, table: str, columns: Sequence[str]) -> None:
        def rows(relation: Relation) -> str:
            items = ", ".join(f"{relation.columns[name].sql} AS {self.held[name]}" for name in columns)
            return f"SELECT {items} FROM {relation.ordered}"

        self._engine.execute(f"CREATE TABLE {table} AS", self._plan, rows)
