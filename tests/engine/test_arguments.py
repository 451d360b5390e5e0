"""A wrongly typed argument is refused by its name, with a LiteError."""

import datetime as dt
import inspect

import pytest

import lite
from lite import errors
from tests.support.remote import evaluate

ROWS = {"n": [1], "s": ["a"], "t": [dt.datetime(2026, 1, 31)], "l": [[1]], "r": [{"a": 1}]}


@pytest.mark.parametrize(
    ("source", "message"),
    [("f.head('2')", r"`n` of head\(\) must be a whole number, not '2'"), ("c('n').shift(c('n'))", "not the Expr"),
     ("f.sort('n', descending='no')", "`descending`.*True or False"), ("c('s').str.contains('a', literal='no')", "`literal`"),
     ("f.rename({'n': 1})", "`mapping`"), ("c('s').str.contains_any('abc')", "`patterns`.*a list"), ("pl.nth('n')", "`indices`"),
     ("f.join(f, 'n', how='inside')", "'inner' or 'left'"), ("f.join({'n': [1]}, 'n')", "a frame"), ("pl.formula(5)", "`text`"),
     ("c('t').dt.replace_time_zone('UTC', ambiguous='first')", "`ambiguous`"), ("pl.read(5)", "`path`"), ("pl.Decimal('9')", "not a type")],
)  # fmt: skip
def test_the_argument_is_named(api, source, message):
    with pytest.raises(errors.SettingsError, match=message):
        evaluate(api, source, f=api.from_dict(ROWS))


def test_a_value_of_an_equivalent_type_is_accepted(api):
    frame = (
        "f.collect().head(True).join(f.collect(), 'n').select(c('n').is_in({1}), c('s').str.contains(pl.Series(['a'])))"
    )
    assert evaluate(api, f"{frame}.with_columns(k=pl.formula('${{text}}', text=2)).row(0)", f=api.from_dict(ROWS)) == (
        True,
        True,
        2,
    )


def test_an_error_in_a_function_of_the_user_stays_as_it_is():
    with pytest.raises(TypeError, match="has no len"):
        lite.col("n").pipe(len)


def methods():
    frame, col = lite.from_dict(ROWS), lite.col
    namespaces = [col("s").str, col("t").dt, col("l").list, col("r").struct, col("n").name]
    for owner in [lite, lite.selectors, frame, frame.group_by("s"), col("n"), *namespaces]:
        for name, _ in inspect.getmembers_static(owner, lambda member: hasattr(member, "is_checked")):
            if not name.startswith("_"):
                yield frame, getattr(owner, name)


def test_a_wrong_argument_of_any_call_raises_only_lite_errors(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other_errors, tried = [], 0
    for frame, method in methods():
        parameters = [each for each in inspect.signature(method).parameters.values() if each.kind != each.VAR_KEYWORD]
        for wrong in parameters:
            needed = [each for each in parameters if each is wrong or each.default is each.empty]
            given = {
                each: object() if each is wrong else 1 if each.annotation in ("int", int) else "n" for each in needed
            }
            positional = [
                each
                for each in needed
                if each.kind == each.VAR_POSITIONAL or (each.default is each.empty and each.kind != each.KEYWORD_ONLY)
            ]
            tried += 1
            try:
                result = method(
                    *map(given.get, positional), **{each.name: given[each] for each in needed if each not in positional}
                )
                _ = frame.select(result).columns if isinstance(result, lite.Expr) else getattr(result, "columns", None)
            except errors.LiteError:
                pass
            except Exception as error:
                other_errors.append(f"{method.__qualname__}({wrong.name}): {error!r}")
    assert (other_errors, tried > 400) == ([], True)
