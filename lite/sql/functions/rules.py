"""What the functions share. A plain translation is a template; a departure from SQL gets a function."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeAlias

from lite import dtypes
from lite.dtypes import Boolean, DataType, Float64, Int64, String
from lite.sql.terms import Result, Term

Rule: TypeAlias = Callable[..., Result]
# The SQL with a place for each argument, the types that these are given in, and the result's.
Template: TypeAlias = tuple[str, tuple[DataType, ...], DataType]


def given_as(term: Term, dtype: DataType, action: str) -> str:
    kinds: dict[DataType, tuple[bool, str]] = {
        String: (term.dtype == String, "text"),
        Boolean: (term.dtype == Boolean, "true or false"),
        Int64: (term.dtype in dtypes.INTEGERS, "a whole number"),
        Float64: (dtypes.is_numeric(term.dtype), "numbers"),
    }
    accepted, kind = kinds[dtype]
    term.require(accepted, action, kind)
    return term.as_type(dtype)


def _fill(name: str, template: Template, *terms: Term) -> Result:
    sql, takes, gives = template
    filled = sql.format(*(given_as(term, dtype, name) for term, dtype in zip(terms, takes, strict=True)))
    return f"CAST({filled} AS UINTEGER)" if gives == dtypes.UInt32 else f"({filled})", gives


def from_templates(templates: Mapping[str, Template]) -> dict[str, Rule]:
    return {name: partial(_fill, name.rpartition(".")[2], template) for name, template in templates.items()}
