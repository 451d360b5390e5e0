"""The settings of reading and writing a database, and the requests that are sent to the host's backend."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Any, Literal, TypeAlias

from lite.errors import SettingsError, SqlError, missing_column
from lite.outside.options import HOST_SECONDS, Connection, RowsOptions, Timeout, request_of
from lite.runtime.outside import HostRequest
from lite.settings import ColumnName, Options, setting
from lite.sql.user_query import REFERENCE, TOKEN, fill_text, parameter_value

_Schema: TypeAlias = Annotated[str, setting("Schema", "Such as public.")]
_Table: TypeAlias = Annotated[str, setting("Table")]
_IF_EXISTS = {"append": "Append", "upsert": "Upsert", "replace": "Replace", "fail": "Fail"}


class DatabaseReadOptions(RowsOptions, kw_only=True):
    connection: Connection = ""
    schema: _Schema = ""
    table: _Table = ""
    query: Annotated[
        str, setting("Query", "In place of a table, in the database's own SQL.", editor="sql", verbatim=True)
    ] = ""
    timeout: Timeout = HOST_SECONDS

    def request(self, values: Sequence[Any] = ()) -> HostRequest:
        query = self.query.strip()
        if bool(query) == bool(self.table):
            raise SettingsError("Give a table or a query, not both." if query else "Give a table or a query.")
        # A number that JavaScript would round goes as text.
        exact = [str(value) if isinstance(value, int) and abs(value) >= 2**53 else value for value in values]
        return request_of("database", "read", self, schema=self.schema, table=self.table, query=query, values=exact)


class DatabaseWriteOptions(Options, kw_only=True):
    connection: Connection = ""
    schema: _Schema = ""
    table: _Table = ""
    if_exists: Annotated[
        Literal["append", "upsert", "replace", "fail"], setting("If the table exists", labels=_IF_EXISTS)
    ] = "append"
    merge_keys: Annotated[
        list[ColumnName],
        setting(
            "Keys",
            "Rows with these keys are updated, and the others added.",
            item="key",
            when={"if_exists": ["upsert"]},
        ),
    ] = []
    timeout: Timeout = HOST_SECONDS

    @property
    def action(self) -> str:
        """An upsert is an action of its own, so that a backend which lacks it cannot take it for an append."""
        return "upsert" if self.if_exists == "upsert" else "write"

    def check_keys(self, columns: Collection[str]) -> None:
        for key in self.merge_keys if self.action == "upsert" else ():
            if key not in columns:
                raise missing_column(key, columns)

    def request(self, **more: Any) -> HostRequest:
        if not self.table:
            raise SettingsError("Name the table.")
        if self.action == "upsert" and not self.merge_keys:
            raise SettingsError("An upsert needs keys: choose the columns that identify a row.")
        mode = {"merge_keys": self.merge_keys} if self.action == "upsert" else {"if_exists": self.if_exists}
        return request_of("database", self.action, self, schema=self.schema, table=self.table, **mode, **more)


def with_placeholders(query: str, parameters: Mapping[str, Any]) -> tuple[str, list[Any]]:
    """Replace each parameter with a ? and return the values separately, because every database quotes differently."""
    values: list[Any] = []

    def placeholder(token: re.Match[str]) -> str:
        text = token[0]
        references = REFERENCE.findall(text)
        if token["comment"] or all(is_escaped for is_escaped, _ in references):
            return text if token["comment"] else fill_text(text, {})
        if token["reference"]:
            values.append(parameter_value(references[0][1], parameters))
        elif text.startswith("'"):
            values.append(fill_text(text[1:-1].replace("''", "'"), parameters))
        else:
            raise SqlError("A parameter can stand alone or inside 'plain quotes'. For a table's name, use Table.")
        return "?"

    return TOKEN.sub(placeholder, query), values
