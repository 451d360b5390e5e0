"""Lays out the compiler's SQL for a person to read. It relies on the compiler's spelling, and is not for users' SQL."""

import re

from lite.sql.user_query import TOKEN

_SHORT_LINE = 40
_INDENT = "  "
_CLAUSE = r"(?<!DISTINCT) (?=(?:FROM|WHERE|GROUP BY|HAVING|QUALIFY|WINDOW|ORDER BY|LIMIT|UNION|SELECT) )"
_JOIN = r"(?<!LEFT|FULL|SEMI|ANTI|ASOF)(?<!RIGHT|INNER|CROSS|OUTER) (?=(?:[A-Z]{4,5} )*JOIN )"
# Masked text is written in characters of a private use area, which are neither words nor spaces.
_FIRST_MASK = 0xF0000


class MaskedSql:
    """Stands one character in for each quoted text or name, so that no rewriting can touch what a user wrote."""

    def __init__(self) -> None:
        self._masks: dict[str, str] = {}

    def mask(self, sql: str) -> str:
        def masked(token: re.Match[str]) -> str:
            return "" if token["comment"] else self._masks.setdefault(token[0], chr(_FIRST_MASK + len(self._masks)))

        return TOKEN.sub(masked, sql)

    def unmask(self, sql: str) -> str:
        return sql.translate({ord(mask): text for text, mask in self._masks.items()})


def _without_brackets(sql: str) -> str:
    """The same length, with dots in place of what is in brackets."""
    depth, kept = 0, []
    for character in sql:
        depth -= character in ")]}"
        kept.append("." if depth else character)
        depth += character in "([{"
    return "".join(kept)


def split_outside_brackets(sql: str, separator: str) -> list[str]:
    cuts = [found.span() for found in re.finditer(separator, _without_brackets(sql))]
    return [sql[start:end] for (_, start), (end, _) in zip([(0, 0), *cuts], [*cuts, (len(sql), 0)], strict=True)]


def without_noise(sql: str) -> str:
    """Leaves out casts and defaults that change nothing."""
    sql = re.sub(r"\bCAST\((\d{1,9}) AS INTEGER\)", r"\1", sql)
    sql = re.sub(r" ([<>]?=|[<>]|<>) CAST\((\d+) AS BIGINT\)(?=\))", r" \1 \2", sql)
    sql = re.sub(r"\bCAST\((\d+) AS (\w+)\)", r"\1::\2", sql)
    sql = re.sub(r" ASC(?= NULLS)", "", sql).replace(" NULLS LAST", "")
    # The keys of a grouping pass through a subquery, even if they are plain columns.
    while found := re.search(r"\(SELECT \*((?:, \w+ AS v_\d+)+) FROM (\w+)\)(?= GROUP BY)", sql):
        sql = sql.replace(found[0], found[2])
        for column, alias in re.findall(r"(\w+) AS (\w+)", found[1]):
            sql = re.sub(rf"\b{alias}\b", column, sql)
    return sql


def _unwrapped(expression: str) -> str:
    while re.fullmatch(r"\(\.*\)", _without_brackets(expression)) and not expression.startswith(("(SELECT", "(FROM")):
        expression = expression[1:-1]
    return expression


def _with_subqueries_laid_out(clause: str, depth: int) -> str:
    for found in reversed(list(re.finditer(r"\((\.+)\)", _without_brackets(clause)))):
        start, end = found.span(1)
        if clause.startswith(("SELECT ", "FROM ", "WITH "), start):
            clause = f"{clause[:start]}\n{lay_out(clause[start:end], depth + 1)}\n{_INDENT * depth}{clause[end:]}"
    return clause


def _select_lines(clause: str, depth: int) -> str:
    items = []
    for item in split_outside_brackets(clause.removeprefix("SELECT "), ", "):
        value, *alias = split_outside_brackets(item, " AS ")
        items.append(" AS ".join([_unwrapped(value), *alias]))
    is_short = len(clause) <= _SHORT_LINE or " AS " not in clause
    return (
        f"SELECT {', '.join(items)}"
        if is_short
        else "SELECT" + ",".join(f"\n{_INDENT * (depth + 1)}{each}" for each in items)
    )


def lay_out(query: str, depth: int = 0) -> str:
    """A line for each clause and each computed column, with subqueries indented. The query must be masked."""
    lines = []
    for clause in split_outside_brackets(query, f"{_CLAUSE}|{_JOIN}"):
        if clause.startswith("SELECT "):
            lines.append(_select_lines(clause, depth))
        elif clause.startswith("WHERE "):
            lines.append(f"WHERE {_unwrapped(clause.removeprefix('WHERE '))}")
        else:
            lines.append(_with_subqueries_laid_out(clause, depth))
    return "\n".join(_INDENT * depth + line for line in lines)
