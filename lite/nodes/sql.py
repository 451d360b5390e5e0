from typing import Annotated

from lite.api.frame import LazyFrame, sql
from lite.nodes.base import Declaration, Node, required
from lite.settings import setting
from lite.sql.table_names import table_names


class Sql(Node, kw_only=True):
    """Runs one SELECT, in DuckDB's dialect, over input_1, input_2… and the catalog. Zoned times appear in UTC."""

    declared = Declaration("sql", "SQL", "Combine", "square-terminal", inputs=(), variadic=True)

    query: Annotated[str, setting("Query", "${name} stands for a parameter's value.", editor="sql", verbatim=True)] = (
        "select * from input_1"
    )

    def apply(self, *frames: LazyFrame) -> LazyFrame:
        tables = {f"input_{number}": frame for number, frame in enumerate(frames, start=1)}
        return sql(required(self.query.strip(), "Write a query."), tables)

    def tables_read(self) -> list[str]:
        return [name.parts[-1] for name in table_names(self.query)]

    def caption(self) -> str:
        return " ".join(self.query.split())
