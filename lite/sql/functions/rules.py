"""What the function rules share. A direct translation to SQL is a template, and any other is a Python function."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeAlias

from lite import dtypes
from lite.dtypes import Boolean, DataType, Float64, Int64, String
from lite.sql.terms import Result, Term

Rule: TypeAlias = Callable[..., Result]
# The SQL with a placeholder for each argument, the types of the arguments, and the type of the result.
Template: TypeAlias = tuple[str, tuple[DataType, ...], DataType]


def typed_argument(term: Term, dtype: DataType, action: str) -> str:
    """Checks that an argument is of the right kind, and casts it to `dtype`. `action` names the caller in an error."""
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
    sql, argument_types, result_type = template
    filled = sql.format(*(typed_argument(term, dtype, name) for term, dtype in zip(terms, argument_types, strict=True)))
    return f"CAST({filled} AS UINTEGER)" if result_type == dtypes.UInt32 else f"({filled})", result_type


def from_templates(templates: Mapping[str, Template]) -> dict[str, Rule]:
    return {name: partial(_fill, name.rpartition(".")[2], template) for name, template in templates.items()}
