"""The settings of how a frame is printed."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ContextDecorator
from typing import Any, Self

from lite.errors import SettingsError, UnsupportedError, did_you_mean

DEFAULTS: dict[str, Any] = {
    "tbl_rows": 10,
    "tbl_cols": 8,
    "tbl_width_chars": 100,
    "fmt_str_lengths": 30,
    "fmt_table_cell_list_len": 3,
    "fmt_float": "mixed",
    "float_precision": None,
    "thousands_separator": "",
    "decimal_separator": ".",
    "ascii_tables": False,
    "tbl_formatting": "UTF8_FULL_CONDENSED",
    "tbl_cell_alignment": "LEFT",
    "tbl_cell_numeric_alignment": "",
    "tbl_hide_column_data_types": False,
    "tbl_hide_column_names": False,
    "tbl_hide_dtype_separator": False,
    "tbl_hide_dataframe_shape": False,
    # These tune Polars' engine, and do nothing here.
    "verbose": False,
    "streaming_chunk_size": 0,
    "engine_affinity": "",
}
settings = dict(DEFAULTS)


def _set(name: str, value: Any) -> None:
    if name not in DEFAULTS:
        raise UnsupportedError(f'Config has no setting "{name}".{did_you_mean(name, DEFAULTS)}')
    default = DEFAULTS[name]
    if name == "thousands_separator" and isinstance(value, bool):
        value = "," * value
    if value is not None and not isinstance(value, int if default is None else type(default)):
        raise SettingsError(f"{value!r} is not a valid value for the setting {name} of Config.")
    settings[name] = default if value is None else value


class Config(ContextDecorator):
    """Sets how frames are printed: for good with a method such as `set_tbl_rows`, or within a `with` block.

    A negative number of rows or columns shows them all, and None restores a setting's default.

    >>> with lite.Config(tbl_formatting="MARKDOWN", tbl_hide_column_data_types=True, tbl_hide_dataframe_shape=True):
    ...     print(lite.DataFrame({"city": ["Oslo"]}))
    | city |
    |------|
    | Oslo |
    """

    def __init__(self, *, restore_defaults: bool = False, apply_on_context_enter: bool = False, **options: Any) -> None:
        self._before = dict(settings)
        self._options = (DEFAULTS if restore_defaults else {}) | {
            name.removeprefix("set_"): value for name, value in options.items()
        }
        self._is_applied = not apply_on_context_enter
        if self._is_applied:
            self._apply()

    def _apply(self) -> None:
        for name, value in self._options.items():
            _set(name, value)

    def __enter__(self) -> Self:
        if not self._is_applied:
            self._before = dict(settings)
            self._apply()
        return self

    def __exit__(self, *_: object) -> None:
        settings.update(self._before)
        self._is_applied = False

    @classmethod
    def restore_defaults(cls) -> type[Config]:
        settings.update(DEFAULTS)
        return cls


def _setter(name: str) -> Callable[..., type[Config]]:
    def set_value(value: Any = True if DEFAULTS[name] is False else None, **named: Any) -> type[Config]:
        _set(name, next(iter(named.values()), value))  # Polars has another name for each setter's argument.
        return Config

    return staticmethod(set_value)


for _name in DEFAULTS:
    setattr(Config, f"set_{_name}", _setter(_name))
