import io
import re
from contextlib import redirect_stderr, redirect_stdout
from typing import Annotated

from lite.api import session
from lite.api.code import run_code
from lite.api.frames.lazyframe import LazyFrame
from lite.errors import CodeError, UntrustedError
from lite.nodes.base import Declaration, Node, parameters_in, required
from lite.notices import Notice
from lite.settings import setting

_MAX_PRINTED = 10_000


class _CappedOutput(io.StringIO):
    """Keeps only the start of what is printed, so that an endless loop cannot fill the memory."""

    def write(self, text: str) -> int:
        room = _MAX_PRINTED - self.tell()
        super().write(text if len(text) < room else text[:room] + "…" if room > 0 else "")
        return len(text)


class Code(Node, kw_only=True):
    """Runs Python with Polars' expressions. The inputs are input_df, or input_df_1, input_df_2…; put the result in output_df."""

    declared = Declaration(
        "code", "Polars code", "Combine", "code", inputs=(), variadic=True, search_terms="python script"
    )

    code: Annotated[str, setting("Code", "${name} stands for a parameter's value.", editor="python", verbatim=True)] = (
        "output_df = input_df"
    )

    def apply(self, *frames: LazyFrame) -> LazyFrame:
        required(self.code.strip(), "Write some code.")
        with session.current_run() as run:
            if not run.trusts(self.code):
                refusal = UntrustedError("This Python came from outside, and does not run until you trust it.")
                refusal.inert = self.code
                raise refusal
            if run.flows or run.is_virtual_table:
                run.nested_code.add(self.code)
        printed = _CappedOutput()
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                frame = run_code(self.code, *frames, **parameters_in(self.code))
        except CodeError as error:
            error.args = (f"{error}\n\nPrinted before that:\n{printed.getvalue()}",) if printed.tell() else error.args
            raise
        run.bind_notices += [Notice(f"Printed:\n{printed.getvalue().rstrip()}")] if printed.tell() else []
        return frame

    def code_mentions(self, column: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(column)}(?!\w)", self.code))

    def is_pure(self) -> bool:
        return False

    def _strings_if_it_calls(self, function: str) -> list[str]:
        """Code is not analysed, so any string in it may be the name of a table."""
        return re.findall(r"""["']([^"'\n]+)["']""", self.code) if function in self.code else []

    def tables_read(self) -> list[str]:
        return self._strings_if_it_calls("read_catalog")

    def tables_written(self) -> list[str]:
        return self._strings_if_it_calls("write_catalog")

    def caption(self) -> str:
        return self.code.strip().partition("\n")[0]
