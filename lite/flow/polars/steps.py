"""The code of one step: its outputs, what it writes, and assertions of whatever it took from today's rows."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lite.api.calls.arguments import settings_of
from lite.api.calls.recipes import Recipe
from lite.api.frames.lazyframe import LazyFrame
from lite.api.session import Run
from lite.engine.scan import MemorySource
from lite.flow.polars import catalog
from lite.flow.polars.code import Code, NotInPolarsError, arguments, literal
from lite.flow.polars.files import FileReader, listed_files
from lite.flow.polars.frames import Frames, recipes_within
from lite.flow.polars.queries import as_frame
from lite.flow.polars.writing import write_file
from lite.formats.inference.typed_source import TypedSource
from lite.formats.reading.listing import ListOptions
from lite.formats.reading.parsed_source import ParsedSource
from lite.formats.reading.source import FileSource
from lite.nodes.base import MAIN, Node, OutputNode
from lite.nodes.code import Code as CodeNode
from lite.nodes.compare import Compare
from lite.nodes.external_data import ExternalData
from lite.nodes.external_output import ExternalOutput
from lite.nodes.flow_input import FlowInput
from lite.nodes.list_files import ListFiles
from lite.nodes.manage_table import ManageTable
from lite.nodes.pivot import Pivot
from lite.nodes.read import Read
from lite.nodes.read_catalog import ReadCatalog
from lite.nodes.sample import Sample
from lite.nodes.write import Write
from lite.nodes.write_catalog import WriteCatalog
from lite.plan.expressions import Lit, parts_of
from lite.plan.relations import Filter, Plan, Query, Scan, walk
from lite.sql.compiler import expressions_of

_MAX_ROWS_WRITTEN_IN, _MAX_LOOKED_UP = 10_000, 1_000
# A script has what the code did to its frames when it was exported, and nothing else that it did.
_BEYOND_FRAMES = re.compile(
    r"\b(?:now|today|utcnow|open|write\w*|sink_\w+|read_(?:api|database|kafka|sftp|google|from)\w*|run_flow)\s*\("
    r"|^\s*(?:from|import)\s+(?!(?:polars|lite|math|re|datetime|decimal|itertools|functools|operator|string)\b)\w+",
    re.MULTILINE,
)


class BoundStep(NamedTuple):
    """`lookups` are the plans whose rows the node read in order to build its frames, such as a row of headers."""

    node: Node
    inputs: Sequence[LazyFrame | None]
    frames: Mapping[str, LazyFrame]
    lookups: Sequence[Plan]


def refuse_if_beyond_polars(node: Node) -> None:
    """This needs no rows, so it comes before the step is bound."""
    if node.declared.capability or (isinstance(node, Read) and "://" in node.path):
        raise NotInPolarsError("It needs a connection. Save its rows to a file, and read that.")
    if isinstance(node, CodeNode) and (found := _BEYOND_FRAMES.search(node.code)):
        raise NotInPolarsError(f'Its code does more than build a table, at "{found[0].strip()}".')
    if isinstance(node, ManageTable) and node.action != "delete_rows":
        raise NotInPolarsError("It looks after the catalog itself, which only Lite Flows can do.")


def _reads_clock(plan: Plan) -> bool:
    return any(isinstance(part, Lit) and part.is_now for each in expressions_of(plan) for part in parts_of(each))


class StepPrinter:
    """`inputs` has the variable of each input's plan. `argument` is the one that a step takes its rows from, if any."""

    def __init__(self, run: Run, step: BoundStep, code: Code, inputs: Mapping[Plan, str], argument: str = "") -> None:
        self._run, self._step, self._code, self._inputs, self._argument = run, step, code, inputs, argument
        self._recipes = recipes_within(step.frames.values(), inputs)
        self.frames = Frames(code, run.engine, inputs, self._recipes, self._scan)

    def outputs(self, variables: Mapping[str, str]) -> None:
        """Assigns these outputs to their variables, and adds what the step writes."""
        node, frames = self._step.node, self._step.frames
        # A script's pivot finds its own columns, and its sample counts the rows itself.
        for plan in self._step.lookups if not isinstance(node, Pivot | Sample | Read) else ():
            self._expect_same_rows(plan)
        if isinstance(node, Compare) and node.fail:
            self.frames.frame(frames[MAIN].plan)
        for output, variable in variables.items():
            if output != MAIN and isinstance(node, Read | ExternalData):
                raise NotInPolarsError(f"Polars does not tell of the {output} of a read. Disconnect that output.")
            self._code.add(f"{variable} = {self._output(frames[output])}")
        if isinstance(node, OutputNode) and not isinstance(node, ExternalOutput):
            self._code.add(self._write(node))

    def _output(self, frame: LazyFrame) -> str:
        node, schema = self._step.node, dict(frame.schema)
        if isinstance(node, ReadCatalog):
            return catalog.read_table(self._run, node.table, schema, node)
        if isinstance(node, ListFiles):
            return f"list_files({arguments(literal(node.path or '.'), **settings_of(node, ListOptions))})"
        if isinstance(node, FlowInput) and node.name not in self._run.datasets:
            sample = self._code.part(self.frames.frame(frame.plan), "sample", is_frame=True)
            return f"as_table({self._argument}, {literal(schema)}, sample={sample})"
        if self._argument and not (isinstance(frame.plan, Scan) and _files_of(frame.plan)):
            return f"as_table({self._argument}, {literal(schema)})"
        return self.frames.frame(frame.plan)

    def _write(self, node: OutputNode) -> str:
        if isinstance(node, ManageTable):
            return self._delete_rows(node)
        source = self._step.inputs[0]
        assert source is not None
        frame, schema = self.frames.frame(source.plan), source.schema
        if isinstance(node, Write):
            return write_file(node.path, frame, node, schema)
        if isinstance(node, WriteCatalog):
            return catalog.write_table(self._run, node, frame, schema)
        raise NotInPolarsError("It sends its rows somewhere that a script cannot reach.")

    def _delete_rows(self, node: ManageTable) -> str:
        query = self._step.frames[MAIN].plan
        assert isinstance(query, Query)
        matching = next(
            each for each in walk(as_frame(self._run.engine, query).plan, query.inputs) if isinstance(each, Filter)
        )
        table, condition = query.inputs[0], self.frames.expressions(query.inputs[0]).value(matching.predicate)
        keeping = WriteCatalog(table=node.table.replace("${", "$${"), branch=node.branch)
        rest = f"{self.frames.frame(table)}.remove({condition})"
        return catalog.write_table(self._run, keeping, rest, self.frames.schema(table))

    def _expect_same_rows(self, plan: Plan) -> None:
        steps = list(walk(plan, deep=True))
        is_constant = all(each not in self._inputs and not _reads_clock(each) for each in steps)
        if is_constant and all(isinstance(each.origin, MemorySource) for each in steps if isinstance(each, Scan)):
            return
        rows = LazyFrame(plan, engine=self._run.engine).head(_MAX_LOOKED_UP + 1).rows()
        if len(rows) > _MAX_LOOKED_UP:
            raise NotInPolarsError("It takes its rows into Python, by collect() or the like. Keep the frame lazy.")
        what = f"the rows that {self._step.node.declared.title} looks at"
        self._code.add(f"expect({self.frames.frame(plan)}, {literal(list(map(list, rows)))}, {what!r})")

    def _scan(self, plan: Scan) -> str:
        run, frame = self._run, LazyFrame(plan, engine=self._run.engine)
        schema = dict(frame.schema)
        if source := _files_of(plan):
            run.engine.schema(Scan((), source))
            return FileReader(self._code, run, source, self._argument).read(self._files_to_read(source))
        if table := run.session.table_names.get(plan):
            return catalog.read_table(run, table, schema)
        if not isinstance(plan.origin, MemorySource | TypedSource):
            name = getattr(plan.origin, "name", "a source")
            raise NotInPolarsError(f"A script cannot read {name} as the flow does. Save its rows as Parquet.")
        if len(rows := frame.head(_MAX_ROWS_WRITTEN_IN + 1).rows()) > _MAX_ROWS_WRITTEN_IN:
            raise NotInPolarsError(f"It has more than {_MAX_ROWS_WRITTEN_IN:,} rows of its own. Save them to a file.")
        return f"pl.LazyFrame({literal(list(map(list, rows)))}, schema={literal(schema)}, orient='row')"

    def _files_to_read(self, source: FileSource) -> str | None:
        node, paths = self._step.node, next(iter(self._step.inputs), None)
        if not isinstance(node, Read):
            if len({each.entry.path for each in source.outcomes}) > 1:
                raise NotInPolarsError("It reads several files. Read them with a Read data step.")
            return None
        if paths is None:
            return listed_files(self._run, node.path, node, source)
        name = next(each for each in ("file_path", "path", "file") if each in paths.columns)
        listed = f"{self.frames.frame(paths.plan)}.collect()[{name!r}].unique(maintain_order=True).to_list()"
        return {"all": listed, "first": f"{listed}[:1]", "latest": f"sorted({listed}, key=modified)[-1:]"}[node.pick]


def _files_of(plan: Scan) -> FileSource | None:
    """A read that the browser answers from its parse cache has the same files behind it."""
    source = plan.origin.files() if isinstance(plan.origin, ParsedSource) else plan.origin
    return source if isinstance(source, FileSource) else None


def subflow_call(frame: LazyFrame) -> Recipe:
    """The call of `run_flow` that an output of a Run Flow step came from."""
    assert frame.recipe
    recipe: Recipe = frame.recipe.target.recipe
    return recipe
