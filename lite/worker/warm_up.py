"""A browser compiles each WebAssembly function on first use, so an idle engine runs a small query in advance."""

from lite.api import session
from lite.api.expressions.functions import col, len_
from lite.api.io.files import read_file
from lite.formats.common import File
from lite.formats.options import ReadOptions
from lite.views import grid

_TEXT = b"day,key,count,amount,paid\n2026-01-31,a,1,2.5,true\n2026-02-01,b,2,,false\n"


def warm_up() -> None:
    with session.current_run() as run:
        frame = read_file(run, File("warm-up.csv", run.engine.runtime.blob_of(_TEXT)), ReadOptions())
    grid.window(frame, grid.Area(0, 2))
    frame.filter(col("count") > 1).group_by("key").agg(len_(), col("amount").sum()).collect()
