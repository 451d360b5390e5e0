"""Runs the snippets of one page of Polars' user guide, and describes what each gives. The browser runs this file too."""

import re


def plain(value, pl):
    """A value in a form that is the same for both libraries."""
    if isinstance(value, pl.Series):
        return {**plain(value.to_frame("values"), pl), "columns": [value.name]}
    if isinstance(value, pl.DataFrame | pl.LazyFrame):
        frame = value if isinstance(value, pl.DataFrame) else value.collect()
        types = [type_name(dtype) for dtype in frame.schema.values()]
        if "Date" in types:  # Python cannot hold one before the year 1.
            frame = frame.lazy().with_columns(pl.col(pl.Date).cast(pl.Int32)).collect()
        return {"columns": frame.columns, "types": types, "rows": rounded(frame.rows())}
    if isinstance(value, Exception):
        return "an error"
    return value if isinstance(value, str | int | float | tuple) else type(value).__name__


def type_name(dtype):
    return re.sub(r"precision=|scale=|time_unit=|, time_zone=None|time_zone=|[{}']", "", str(dtype))


def rounded(value):
    if isinstance(value, list | tuple):
        return [rounded(each) for each in value]
    if isinstance(value, dict):
        return {name: rounded(each) for name, each in value.items()}
    return f"{value:.12g}" if isinstance(value, float) else value.isoformat() if hasattr(value, "isoformat") else value


def run(snippets, pl):
    """For each snippet, what it printed and the frames that it assigned, or else its error as text."""
    printed, results = [], {}

    def show(*values):
        printed.extend([(value, plain(value, pl)) for value in values])

    scope = {"print": show}
    for name, code in snippets.items():
        before = dict(scope)
        printed.clear()
        try:
            exec(code, scope)
            # A frame whose error the snippet has shown would only raise it again.
            if not any(isinstance(value, Exception) for value, _ in printed):
                for key, value in scope.items():
                    is_new = before.get(key) is not value and all(value is not shown for shown, _ in printed)
                    if is_new and isinstance(value, pl.DataFrame | pl.LazyFrame):
                        show(value)
            results[name] = [described for _, described in printed]
        except Exception as error:
            results[name] = f"{type(error).__name__}: {error}"
    return results
