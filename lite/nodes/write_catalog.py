from collections.abc import Collection, Sequence
from typing import Annotated

from lite.api.calls.arguments import settings_of
from lite.api.calls.recipes import Recipe
from lite.api.expressions.functions import lit
from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.api.storage.missing_tables import suggesting_new_name
from lite.api.storage.table_plans import write_table
from lite.catalog.catalog import split_name
from lite.catalog.index import MAIN
from lite.delta.options import TableOptions
from lite.delta.scd2 import validate_layout
from lite.nodes.base import Declaration, Delivery, OutputNode, parameters_in
from lite.notices import Notice, format_names
from lite.settings import setting
from lite.sql.user_query import fill_text


class WriteCatalog(TableOptions, OutputNode, kw_only=True):
    """Saves a new version of a Delta table when the flow runs. A run saves all of its tables or none."""

    declared = Declaration(
        "write_catalog", "Write to Catalog", "Output", "database-zap", rank=2, search_terms="save delta upsert"
    )

    # It is verbatim so that a fixed name can be told apart from one that a parameter gives.
    table: Annotated[
        str, setting("Table", "A name, or schema.table, or catalog.schema.table.", editor="table", verbatim=True)
    ] = ""
    description: Annotated[str, setting("Description", advanced=True)] = ""
    branch: Annotated[str, setting("Branch", advanced=True)] = MAIN
    create_schema: Annotated[bool, setting("Create the schema if it is missing", advanced=True)] = False

    @property
    def table_name(self) -> str:
        return fill_text(self.table, parameters_in(self.table))

    def apply(self, frame: LazyFrame) -> LazyFrame:
        split_name(self.table_name)
        self.check()
        frame.columns_including([*self.merge_keys, *self.scd2_compare_columns])
        if self.write_mode != "scd2":
            return frame
        # Keys and times exist only once a run has written them, so a preview has the columns but no values.
        layout, _ = validate_layout(frame.schema, self)
        return frame.with_columns(lit(None, dtype).alias(name) for name, dtype in layout.columns.items())

    def deliver(self, run: Run, frame: LazyFrame) -> Delivery:
        name, is_fixed = self.table_name, not parameters_in(self.table)
        with suggesting_new_name(name, "write"):
            outcome = write_table(
                run, name, frame.plan, self, self.branch, self.description, self.create_schema, is_fixed
            )
        return Delivery(outcome.summary, outcome.notices, result=LazyFrame(outcome.result, engine=run.engine))

    def call(self, frame: LazyFrame) -> Recipe:
        settings = {key: value for key, value in settings_of(self, WriteCatalog).items() if key != "table"}
        return Recipe(frame, "write_catalog_table", (self.table_name,), settings)

    def rename_notices(self, inputs: Sequence[LazyFrame | None], columns: Collection[str]) -> list[Notice]:
        text = f"The next run writes {format_names(columns)} under a new name, which {self.table_name} may not have."
        return [Notice(text, "warning")]

    def caption(self) -> str:
        return f"{self.table_name} ({self.write_mode})" if self.table else ""

    def tables_written(self) -> list[str]:
        return [self.table_name]
