from typing import Annotated

from lite.api.frame import LazyFrame, sql
from lite.nodes.base import Declaration, Node, required
from lite.settings import setting


class Sql(Node, kw_only=True):
    """Runs one SELECT, in DuckDB's dialect, over the tables input_1, input_2 and so on. Zoned times appear in UTC."""

    declared = Declaration("sql", "SQL", "Combine", "square-terminal", inputs=(), variadic=True)

    query: Annotated[str, setting("Query", "${name} stands for a parameter's value.", editor="sql", verbatim=True)] = (
        "select * from input_1"
    )

    def apply(self, *frames: LazyFrame) -> LazyFrame:
        tables = {f"input_{number}": frame for number, frame in enumerate(frames, start=1)}
        return sql(required(self.query.strip(), "Write a query."), tables)

    def caption(self) -> str:
        return " ".join(self.query.split())
