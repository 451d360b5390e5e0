"""Runs exported scripts on real Polars, in one process in which `lite` cannot be imported."""

import os
import pickle
import subprocess
import sys
import traceback
import types

import polars as pl
import pyarrow as pa
from polars.testing import assert_frame_equal


class ScriptError(Exception):
    pass


class RealPolars:
    def __init__(self):
        # A script is small, and more threads would only take the cores of other tests.
        environment = os.environ | {"POLARS_MAX_THREADS": "2"}
        self._process = subprocess.Popen(
            [sys.executable, "-I", __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
        )

    def run(self, script, folder=".", command_line=None, **arguments):
        """The results of the script's run(). With a `command_line`, it runs as a program instead."""
        request = script, str(folder), os.environ.get("LITE_HOME", ""), command_line, arguments
        pickle.dump(request, self._process.stdin)
        self._process.stdin.flush()
        result = pickle.load(self._process.stdout)
        if isinstance(result, str):
            raise ScriptError(result)
        return result

    def close(self):
        self._process.communicate()


def assert_same_tables(found, expected, **options):
    """Values, types and order. A column that has no values is text in a flow's result."""
    assert list(found) == list(expected)
    for name, table in expected.items():
        wanted = pl.from_arrow(pa.table(table))
        assert_frame_equal(found[name].cast({pl.Null: pl.String}), wanted, **({"check_exact": True} | options))


def _serve():
    sys.modules["lite"] = sys.modules["duckdb"] = None
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    while requests.peek(1):
        script, folder, os.environ["LITE_HOME"], command_line, arguments = pickle.load(requests)
        os.chdir(folder)
        module, sys.argv = (
            types.ModuleType("exported" if command_line is None else "__main__"),
            ["flow.py", *(command_line or ())],
        )
        try:
            exec(compile(script, "script.py", "exec"), vars(module))
            result = module.run(**arguments) if command_line is None else None
        except BaseException:
            result = traceback.format_exc()
        pickle.dump(result, replies)
        replies.flush()


if __name__ == "__main__":
    _serve()
