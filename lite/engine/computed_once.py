"""A step that is computed only once, because it is costly or because its result would differ each time."""

from collections.abc import Sequence

from lite.engine.core import Engine, select_as, sources_of
from lite.engine.scan import Parts, Source, SqlScan
from lite.errors import LiteError
from lite.plan.relations import Plan, Scan


class ComputedOnce(Source):
    """All later steps see the same rows. Its types are provisional for as long as those of its sources are."""

    is_repeatable = False

    def __init__(self, engine: Engine, plan: Plan) -> None:
        super().__init__("The result", dict(engine.bind(plan).schema))
        self._engine = engine
        self._plan = plan
        self._sources = sources_of(plan)
        self._is_proven = not any(source.unproven for source in self._sources)

    @property
    def unproven(self) -> list[str]:
        return [] if self._is_proven else list(self.schema)

    def estimate_bytes(self, columns: Sequence[str], parts: Parts = None) -> int:
        return max([0, *(source.estimate_bytes(list(source.schema)) for source in self._sources)])

    def annotate_error(self, error: LiteError) -> None:
        """The error belongs to an earlier source or step, so it stays as it is."""

    def scan(self, columns: Sequence[str], parts: Parts = None) -> SqlScan:
        return SqlScan(lambda table: self._create_table(table, columns))

    def _create_table(self, table: str, columns: Sequence[str]) -> None:
        rows = select_as({name: self.sql_names[name] for name in columns})
        self._engine.execute(f"CREATE TABLE {table} AS", self._plan, rows, all_columns=False)
        self._is_proven = True
        if (proven := dict(self._engine.bind(self._plan).schema)) != self.schema:
            self.schema = proven
            self._engine.types_changed()


def computed_once(engine: Engine, plan: Plan) -> Plan:
    return Scan((), ComputedOnce(engine, plan), computed_from=plan)
