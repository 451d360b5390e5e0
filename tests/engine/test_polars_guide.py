"""The snippets of Polars' user guide give Polars' rows here, with only the import swapped."""

import re
import shutil
import warnings

import polars as pl
import pytest

import lite
from tests.support import snippets
from tests.support.snippet_runs import call_helper

DATA = "docs/assets/data"
OTHER_ROWS = {
    "casting:downcast": "estimated_size counts Arrow's buffers, and Polars counts its own.",
    "casting:strings2": "A cast fails when its rows are computed, which is after this snippet's `try`.",
    "filter:negative": "Text is read as a date only from the year 0 on.",
}
OTHER_ROWS_IN_THE_BROWSER = {"joins:prep-data": "It asks pathlib for files, and the browser's are on no disk."}
OTHER_TYPES = {
    f"folds:{name}": "A fold keeps the type that its function gives. Polars casts that to the type of the first value."
    for name in ("mansum", "mansum-explicit", "manprod", "manprod-fixed")
}


def snippets_of(page, data):
    """Those that fetch from the web are left out. The others find their data files in a folder of their own."""
    found = re.findall(r"(?s)# --8<-- \[start:([\w-]+)\]\n(.*?)# --8<-- \[end:\1\]", page.read_text())
    return {
        f"{page.stem}:{name}": code.replace(DATA, data.as_posix())
        for name, code in found
        if not (re.search(r"\w+://", code) and re.search(r"\b(read|scan)_|request|urlopen", code))
    }


@pytest.fixture(scope="module")
def guide(shared, tmp_path_factory):
    data = shutil.copytree(
        shared / "polars-guide" / DATA, tmp_path_factory.mktemp("guide") / "data", copy_function=shutil.copyfile
    )
    data.chmod(0o755)
    pages = [snippets_of(page, data) for page in sorted((shared / "polars-guide").rglob("*.py"))]
    with warnings.catch_warnings(action="ignore"):
        results = {name: result for page in pages for name, result in snippets.run(page, pl).items()}
    expected = {name: result for name, result in results.items() if not isinstance(result, str)}
    return data, [{name: code for name, code in page.items() if name in expected} for page in pages], expected


def part_of(result, keys, code):
    """Polars promises no order for the rows of a join, for groups or a lazy pivot, or for values that are equally frequent."""
    is_unordered = (
        re.search(r"\.join(_where)?\(|value_counts|group_by\(|on_columns", code) and "maintain_order" not in code
    )

    def of_frame(frame):
        rows = sorted(frame["rows"], key=repr) if is_unordered else frame["rows"]
        return [{**frame, "rows": rows}[key] for key in keys]

    return (
        result if isinstance(result, str) else [of_frame(each) if isinstance(each, dict) else each for each in result]
    )


def test_the_snippets_give_what_they_give_on_polars(api, guide):
    data, pages, expected = guide
    other_rows, other_types = {}, {}
    for page in pages:
        swapped = {name: re.sub(r"\b(import|from) polars\b", r"\1 lite", code) for name, code in page.items()}
        results = call_helper(api, "run(snippets, pl)", snippets=swapped, uploaded=data)
        for name, result in results.items():
            for keys, found in ((["columns", "rows"], other_rows), (["types"], other_types)):
                ours, theirs = (part_of(each, keys, page[name]) for each in (result, expected[name]))
                if ours != theirs:
                    found[name] = f"{str(ours)[:300]} for {str(theirs)[:300]}"
                    break

    known = OTHER_ROWS | ({} if api is lite else OTHER_ROWS_IN_THE_BROWSER)
    unexpected = [
        f"{name}: {text}" for name, text in (other_rows | other_types).items() if name not in known | OTHER_TYPES
    ]
    assert not unexpected, "\n".join(unexpected)
    assert (set(other_rows), set(other_types)) == (set(known), set(OTHER_TYPES))
    assert len(expected) >= 150
    assert len(other_rows) <= 0.05 * len(expected)
