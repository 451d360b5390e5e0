"""A file that is a copy of another is reported."""

import gzip

import lite
from tests.support.oracles import notices

MAY = b"sku,n\nA,1\n"


def test_a_copy_is_detected_however_it_is_compressed(file, tmp_path):
    for name, content in {"1.csv": MAY, "2.csv.gz": gzip.compress(MAY), "3.csv": MAY.replace(b"1", b"2")}.items():
        file(content, f"in/{name}")
    assert 'count twice: "2.csv.gz (as 1.csv)".' in notices(lite.read(tmp_path / "in"))


def test_a_copy_of_a_file_that_an_earlier_run_loaded_is_reported(file, tmp_path):
    def load():
        with lite.transaction():
            return notices(lite.read(tmp_path / "in", cursor="sales"))

    may = file(MAY, "in/may.csv")
    assert "repeat" not in load()
    may.rename(may.with_name("june.csv"))
    assert 'loaded again: "june.csv (as may.csv)".' in load()


def test_no_warning_is_crowded_out_by_a_large_stack(file, tmp_path):
    for number in range(35):
        file(f"id,n\n1,{number}\nTotal {number},99\n", f"in/{number}.csv")
    assert 'Not shown: 5 more warnings, about "30.csv"' in notices(lite.read(tmp_path / "in", infer_types=False))
