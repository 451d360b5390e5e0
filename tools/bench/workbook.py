"""Reading a workbook. The answer counts the values of every column, so none can be passed over."""

from functools import partial
from pathlib import Path

import polars as pl
from python_calamine import CalamineWorkbook

from tools.bench import clicking
from tools.bench.contest import Contest, Goal, Turn, print_headers, scratch, size_of
from tools.bench.data import orders
from tools.bench.stage import flow_of
from tools.setup import TEST_WHEELS

_SUMMED = "amount"
_BY_OPENPYXL = f"""
names, *rows = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).active.values
columns = dict(zip(names, zip(*rows)))
[[*(len(each) - each.count(None) for each in columns.values()), sum(columns["{_SUMMED}"])]]
"""


def _by_polars(path: Path) -> pl.DataFrame:
    """Polars has no reader of its own, and uses calamine too."""
    names, *rows = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
    return pl.DataFrame(rows, list(map(str, names)), orient="row").select(pl.all().count(), total=pl.col(_SUMMED).sum())


def measure(contest: Contest, size: int) -> None:
    print_headers()
    with scratch() as folder:
        data, path, stage = orders(size, contest.seed), folder / "orders.xlsx", contest.stage
        data.write_excel(path)
        counts = [{"column": name, "function": "count", "name": name} for name in data.columns]
        flow = flow_of(
            ("read", {"path": path.name}),
            ("group_by", {"aggregations": [*counts, {"column": _SUMMED}]}),
            ("external_output", {}),
        )
        wheels = [wheel for name in ("et_xmlfile", "openpyxl") for wheel in TEST_WHEELS.glob(f"{name}-*.whl")]
        turns: dict[str, Turn] = {
            "embed": lambda: stage.time("lite", [path], [flow]),
            "sheetjs": lambda: stage.time("sheetjs", [path], [_SUMMED]),
            "page": lambda: clicking.results(stage, flow, [path]),
            "openpyxl": lambda: [stage.time_python(wheels, "import io, openpyxl", _BY_OPENPYXL, path)],
        }
        work = size_of(size, path)
        contest.match(turns, [partial(_by_polars, path)], [Goal(work, "sheetjs", 1.3), Goal(work, "openpyxl", 5)])
