"""Typed ${name} parameters."""

import datetime
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from lite.errors import ParameterError, did_you_mean
from lite.flow.document import FlowDocument, Parameter
from lite.sql.user_query import REFERENCE, fill_text, parameter_text

_BOOLEANS = dict.fromkeys(["true", "1", "yes", "on"], True) | dict.fromkeys(["false", "0", "no", "off"], False)
_EXPECTED = {
    "integer": "a whole number",
    "float": "a number",
    "boolean": "true or false",
    "date": "a date like 2026-01-31",
}


def resolve(document: FlowDocument, given: Mapping[str, Any]) -> dict[str, Any]:
    """The value of each parameter. One that the flow uses without declaring it has the type of its value."""
    declared = {parameter.name: parameter for parameter in document.parameters}
    if repeated := next((each.name for each in document.parameters if declared[each.name] is not each), None):
        raise ParameterError(f'Two parameters are named "{repeated}". Rename or remove one.')
    used = {name for _, name in REFERENCE.findall(msgspec.json.encode(document.nodes).decode())} if given else set()
    for name, value in given.items():
        if name not in declared and name not in used:
            raise ParameterError(f'The flow has no parameter "{name}".{did_you_mean(name, [*declared, *used])}')
        if not isinstance(value, str | int | float | datetime.date):
            raise ParameterError(f'The parameter "{name}" must be text, a number, a boolean or a date.')
    values = {name: each.default for name, each in declared.items() if each.default is not None} | dict(given)
    return {name: _convert(declared[name], value) if name in declared else value for name, value in values.items()}


def _convert(parameter: Parameter, value: Any) -> Any:
    text = parameter_text(value)
    with suppress(ValueError, KeyError):
        match parameter.type:
            case "integer":
                return int(text)
            case "float":
                return float(text)
            case "boolean":
                return _BOOLEANS[text.strip().lower()]
            case "date":
                return datetime.date.fromisoformat(text.strip())
            case _ if parameter.type == "string" or text in parameter.choices:
                return text
    expected = _EXPECTED.get(parameter.type) or f"one of {', '.join(parameter.choices)}"
    raise ParameterError(f'The parameter "{parameter.name}" must be {expected}, not "{text}".')


def fill(value: Any, parameters: Mapping[str, Any]) -> Any:
    match value:
        case str() if "${" in value:
            return fill_text(value, parameters)
        case list():
            return [fill(item, parameters) for item in value]
        case dict():
            return {key: fill(item, parameters) for key, item in value.items()}
    return value


def parameter_names(settings: Any) -> set[str]:
    """The parameters that stored settings refer to."""
    return {name for escaped, name in REFERENCE.findall(msgspec.json.encode(settings).decode()) if not escaped}
