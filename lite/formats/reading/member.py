"""A typed file that can leave its proof and its parsing to a group of files. See groups.py."""

from collections.abc import Hashable, Sequence

from lite import dtypes
from lite.formats.cells import Cells, RegularRows
from lite.formats.inference.typed_column import TypedColumn
from lite.formats.inference.typed_source import TypedSource
from lite.sql.value_formats import Number, trim_to_null


class MemberSource(TypedSource):
    """A method that takes `columns` ignores those that the file lacks."""

    @property
    def stored_names(self) -> list[str]:
        return list(self._cells.schema)

    @property
    def regular_rows(self) -> RegularRows | None:
        """None unless the file's rows are regular, and all of them are read alike."""
        is_plain = not (self._first_ordinal or self._total or self._failing or self._infer_rows)
        return self._cells.regular_rows if is_plain else None

    def _to_prove(self, columns: Sequence[str]) -> list[TypedColumn]:
        return [c for name, c in self._columns.items() if not c.proven and (c.is_chosen or name in columns)]

    def is_proven(self, columns: Sequence[str]) -> bool:
        """The user's rules count too, even for other columns."""
        return not (self._required or self._to_prove(columns))

    def way_of_reading(self, columns: Sequence[str]) -> Hashable:
        """Files of one stack for which this is equal are proven and parsed by the same SQL."""
        read = (
            (c.guess, c.proven, c.is_chosen, c.text, self.is_blank(name))
            for name, c in self._columns.items()
            if name in columns or c.is_chosen or name in self._required
        )
        return *self._file_names.items(), *self._required, *read

    def doubts_in(self, cells: Cells, columns: Sequence[str], file: str, compares_values: bool) -> str:
        """A query for the files among `cells` that have a row which departs from this file's guesses or rules.

        `file` is the SQL for a row's file. With `compares_values`, so do two texts that would be one number.
        """
        unproven = self._to_prove(columns)
        tests = [f"coalesce({column.is_type_mismatch}, FALSE)" for column in unproven]
        tests += [f"{trim_to_null(self._columns[name].text)} IS NULL" for name in self._required]
        rows = self._rows([*(column.name for column in unproven), *self._required], True, cells)
        queries = [f"SELECT {file} FROM {rows} WHERE {' OR '.join(tests)} GROUP BY 1"]
        for column in filter(_has_inferred_fractions, unproven) if compares_values else ():
            values = f"SELECT {file} AS file, {column.trimmed_text} AS v FROM {self._rows([column.name], True, cells)}"
            queries.append(
                f"SELECT file FROM ({values}) WHERE regexp_matches(v, '[.,]')"
                " GROUP BY file, rtrim(v, '0') HAVING min(v) <> max(v)"
            )
        return " UNION ".join(queries)

    @property
    def has_whole_sample(self) -> bool:
        rows = self.regular_rows
        return rows is not None and all(len(sample) == rows.height for sample in self._cells.samples.values())

    def is_short(self, name: str, length: int) -> bool:
        """Whether it is known, without a query, that the column's type was inferred from no longer text."""
        is_known = self.has_whole_sample and self.is_inferred(name)
        return is_known and max(map(len, self._cells.samples[self._file_names[name]])) <= length

    def accept(self, columns: Sequence[str]) -> None:
        """Call it once a group has found no doubt about this file. A chosen type that needs a format stays unproven."""
        for column in self._to_prove(columns):
            column.proven = not column.is_chosen or column.guess.is_decided or not column.guess.candidates
        self._required = []

    def values_in(self, cells: Cells, columns: Sequence[str]) -> str:
        """A query for the proven columns of `cells`, read as this file's, and the row number."""
        return self._select([name for name in columns if name in self.schema], True, cells)

    def first_rows(self, count: int) -> "MemberSource | None":
        cells = None if self._first_ordinal else self._cells.first_rows(count)
        return MemberSource(self._engine, cells, self._options, list(self._file_names)) if cells else None


def _has_inferred_fractions(column: TypedColumn) -> bool:
    return isinstance(column.guess.value_format, Number) and column.guess.dtype != dtypes.Int64 and not column.is_chosen
