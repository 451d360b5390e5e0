import re
from typing import Annotated

from lite.api.calls.recipes import Recipe
from lite.api.frames.lazyframe import LazyFrame, sql
from lite.nodes.base import Declaration, Node, parameters_in, required
from lite.settings import setting
from lite.sql.query_tokens import tokens_of
from lite.sql.system_tables import shows_tables
from lite.sql.table_names import table_names
from lite.sql.user_query import fill_query, is_volatile


class Sql(Node, kw_only=True):
    """Runs one SELECT, in DuckDB's dialect, over input_1, input_2… and the catalog. Zoned times appear in UTC."""

    declared = Declaration("sql", "SQL", "Combine", "square-terminal", inputs=(), variadic=True, search_terms="query")

    query: Annotated[str, setting("Query", "${name} stands for a parameter's value.", editor="sql", verbatim=True)] = (
        "select * from input_1"
    )

    def apply(self, *frames: LazyFrame) -> LazyFrame:
        tables = {f"input_{number}": frame for number, frame in enumerate(frames, start=1)}
        query = required(self.query.strip(), "Write a query.")
        frame = sql(query, tables)
        frame.recipe = Recipe(None, "sql", (fill_query(query, parameters_in(query)).replace("${", "$${"), tables))
        return frame

    def code_mentions(self, column: str) -> bool:
        return any(token.name == column.lower() for token in tokens_of(self.query))

    def is_pure(self) -> bool:
        if is_volatile(self.query) or shows_tables(self.query):
            return False
        return all(re.fullmatch(r"input_\d+", name) for name in self.tables_read())

    def tables_read(self) -> list[str]:
        return [name.parts[-1] for name in table_names(self.query)]

    def caption(self) -> str:
        return " ".join(self.query.split())
