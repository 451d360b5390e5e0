"""Two texts that would become the same number keep their column as text."""

import pytest

from tests.support.oracles import columns


def read(api, file, values, **options):
    return api.read(file("v,n\n" + "".join(f"{value},1\n" for value in values)), **options)


@pytest.mark.parametrize(
    "values",
    [
        ["1.10", "1.1"],
        ["1.1", *["2.5"] * 300, "1.10"],
        ["1.10", *["2.50"] * 300, "1.1"],
        ["1.10", *["2.50"] * 300, "1.1 "],
        [*["2.5"] * 300, "1.1", "1.10 "],
        [*["7"] * 300, "1.1", "1.10"],
        ["1.10", "2.5", *["3.25"] * 300, "1.1"],
        ["0.12345678901234567891", *["2.5"] * 300, "2.50"],
    ],
    ids=["sample", "late zero", "late short", "short spaced", "zero spaced", "after integers", "mixed", "decimal"],
)
def test_versions_that_differ_only_in_trailing_zeros_stay_text(api, file, values):
    assert columns(read(api, file, values))["v"] == values


@pytest.mark.parametrize("values", [["1.10", "2.50"], ["1.10", "2.5", "1.10"], [*["2.5"] * 300, "1.10"], ["1", "1.0"]])
def test_trailing_zeros_alone_leave_a_column_numeric(api, file, values):
    assert columns(read(api, file, values))["v"] == list(map(float, values))


def test_a_chosen_type_reads_both_as_one_number(api, file):
    assert columns(read(api, file, ["1.10", "1.1"], columns={"v": {"type": "Float64"}}))["v"] == [1.1, 1.1]


def test_the_notice_names_a_pair_that_lies_beyond_the_sample(api, file):
    frame = read(api, file, ["1.1", *["2.5"] * 300, "1.10"])
    frame.collect()
    (notice,) = frame.notices
    assert notice.text == 'Column "v" stays text, since "1.10" and "1.1" would be one number.'
