"""Small files that look alike are read together. Reading them one by one is the oracle."""

import random

import polars as pl
import pytest
from hypothesis import given, settings, strategies as st

import lite
from lite import errors
from lite.formats.reading import groups
from lite.runtime.native import NativeDatabase
from tests.support.oracles import columns, flow

VALUES = {
    "id": lambda r: str(r.randrange(-5, 3000)),
    "amount": lambda r: f"{r.randrange(5000) / 100:.2f}",
    "version": lambda r: r.choice(["1.1", "1.10", "2", "2.5", "3.25", "4.75", "1.250"]),
    "price": lambda r: r.choice(["1,5", "2,25", "1.250", "3"]),
    "day": lambda r: f"2026-{r.randint(1, 12):02}-{r.randint(1, 28):02}",
    "paid on": lambda r: f"{r.randint(1, 13):02}/{r.randint(1, 12):02}/2026",
    "datum": lambda r: f"{r.randint(1, 13):02}.{r.randint(1, 12):02}.2026",
    "date": lambda r: str(r.choice([20260314, 20260101, 45000])),
    "done": lambda r: r.choice(["true", "FALSE"]),
    "name": lambda r: r.choice(["Ann", "Bø Li", "C7", 'say "hi"', "a, b", "x;y", "one two three four five"]),
    "remark": lambda r: r.choice(["", "", "", "fine", "see page 2"]),
    "weight": lambda r: f"{r.randrange(90)} kg",
}
ODD_CELLS = [
    *(
        "",
        "",
        " ",
        "NA",
        "-",
        "---",
        "007",
        "+47",
        "1e5",
        "NaN",
        "9" * 17,
        "9" * 20,
        "2026-02-30",
        "12/31/2026",
        "1999",
    ),
    *("Total", "Note: none", "Source:", "# x", "balance", '="01"', "two\nlines", 'a\\"b', "\t", " 5", "5%", "id"),
]
SETTINGS = [
    *[{}] * 4,
    {"bad_rows": "reject"},
    {"bad_files": "skip"},
    {"bad_files": "collect", "columns": {"id": {"type": "Int16"}}},
    {"bad_rows": "reject", "columns": {"id": {"type": "Int64", "presence": "required"}}},
    {"bad_rows": "null", "columns": {"id": {"type": "UInt8"}}},
    {"columns": {"id": {"type": "Int64"}}},
    {"null_values": ["NA", "0"], "source_columns": ["_source_name", "_source_size"]},
    {"renamed": {"id": "key"}, "infer_rows": 2},
    {"infer_types": False},
    {"has_header": False},
    {"skip_footer": 1},
]


def invented_file(r, names, separator, oddness):
    def happens():
        return r.random() < oddness

    names = r.sample(names, len(names)) if happens() else names
    rows = [[VALUES[name](r) for name in names] for _ in range(r.choice([1, 2, 3, 5, 10, 10, 10, 35, 260]))]
    for row in (r.choice(rows), rows[0], rows[-1], rows[-1], rows[len(rows) * 19 // 20]):
        if happens():
            row[r.randrange(len(row))] = r.choice(ODD_CELLS)
    if happens():
        heading = r.choice(["{}", "({})", "202{}", "{}0%", "---"])
        rows[0] = [heading.format(column + 1) for column in range(len(names))]
    quotes_all = happens()

    def quoted(cell):
        needs_quotes = quotes_all or set(cell) & {separator, '"', "\n"} or (not cell and happens())
        return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell

    lines = [separator.join(map(quoted, row)) for row in [names, *rows]]
    if happens():
        total = ["Total", *(str(len(rows)) for _ in names[1:])]
        extra = ["", "Sales report", lines[0], separator * (len(names) - 1), lines[1] + separator + "x", '"open']
        lines.insert(r.choice([0, 1, len(lines) // 2, len(lines)]), r.choice([*extra, separator.join(total)]))
    end = "\r\n" if happens() else "\n"
    text = "\ufeff" * happens() + end.join(lines) + end * (not happens())
    return text.encode("cp1252", "ignore") if happens() and happens() else text.encode()


def outcome_of(folder, options):
    """Everything that a user could see of two runs, between which a file grows."""
    steps = flow(
        ("read", "read", {"path": str(folder), **options}),
        *(
            (name, "external_output", {"name": name}, {"node": "read", "output": name} if name != "main" else "read")
            for name in ("main", "rejects", "files")
        ),
    )
    seen = []
    for _ in range(1 + ("cursor" in options)):
        try:
            result = lite.open_flow(steps).run()
        except errors.LiteError as error:
            return [*seen, str(error), error.choices]
        seen += [result.notices, *(repr([each.schema, each.rows()]) for each in result.outputs.values())]
        last = max(folder.rglob("*.csv"))
        last.write_bytes(last.read_bytes() + last.read_bytes().splitlines(keepends=True)[-1])
    return seen


@settings(max_examples=settings.default.max_examples)
@given(st.integers(0, 10**9))
def test_a_group_gives_what_its_files_give_one_by_one(tmp_path_factory, seed):
    r = random.Random(seed)
    names, separator = ["id", *r.sample(list(VALUES)[1:], r.randint(1, 5))], r.choice(",,,;\t|")
    r.shuffle(names)
    oddness, is_partitioned = r.choice([0, 0.03, 0.1, 0.25]), r.random() < 0.2
    files = {
        f"{f'part={n // 2}/' * is_partitioned}{n}.csv": invented_file(r, names, separator, oddness) for n in range(6)
    }
    options, has_cursor, found = r.choice(SETTINGS), r.random() < 0.2, []
    for min_files in (2, 10**9):
        folder = tmp_path_factory.mktemp("files")
        for name, content in files.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(groups, "MIN_FILES", min_files)
            found.append(outcome_of(folder, options | ({"cursor": folder.name} if has_cursor else {})))
        found[-1] = repr(found[-1]).replace(folder.name, "the folder")
    assert found[0] == found[1]


@pytest.mark.parametrize(
    ("plain", "odd"),
    [
        ("1,5,2026-01-02\n2,6,2026-01-03\n", "{}3,7,balance\n"),
        ("4,50,6\n7,80,9\n", "(1),(2),(3)\n{}"),
        ("4,50,6\n7,80,9\n", "2024,2025,2026\n{}"),
    ],
)
def test_an_odd_row_is_treated_as_if_its_file_were_alone(file, monkeypatch, plain, odd):
    found = []
    for name, min_files in (("grouped", 2), ("single", 10**9)):
        file(f"a,b,c\n{plain}", f"{name}/1.csv")
        folder = file(f"a,b,c\n{odd.format(plain)}", f"{name}/2.csv").parent
        monkeypatch.setattr(groups, "MIN_FILES", min_files)
        found.append(repr(outcome_of(folder, {})).replace(str(folder), ""))
    assert found[0] == found[1]


def daily_files(file, count, title=""):
    """Only the 13th and later days show that the day comes first, and some files have only whole amounts."""
    for number in range(count):
        amount = f"{number}{'.5' * (number % 7 > 0)}"
        rows = "".join(f"{number % 28 + 1:02}/03/2026,{amount},item {row}\n" for row in range(3))
        path = file(f"{title}day,amount,item\n{rows}", f"days/{number}.csv")
    return path.parent


@pytest.mark.parametrize("title", ["", "Daily sales\n\n"])
def test_groups_alternate_and_agree_on_the_order_of_a_date(api, file, title):
    found = pl.DataFrame(columns(api.read(daily_files(file, 30, title), source_columns=["_source_name"])))
    assert found.select(pl.col("day").dt.day(), "amount", "item", "_source_name").rows() == [
        (number % 28 + 1, number + 0.5 * (number % 7 > 0), f"item {row}", f"{number}.csv")
        for number in range(30)
        for row in range(3)
    ]


@pytest.mark.parametrize("options", [{}, {"bad_files": "skip"}, {"cursor": "new"}])
def test_statements_do_not_grow_with_the_files(file, monkeypatch, options):
    statements = []
    for name in ("execute", "batches"):
        run = getattr(NativeDatabase, name)
        monkeypatch.setattr(NativeDatabase, name, lambda self, sql, run=run: statements.append(sql) or run(self, sql))
    outcome_of(daily_files(file, 200), options)
    assert 0 < len(statements) < 70
