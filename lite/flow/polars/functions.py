"""Prints a flow as one function of a script, with a variable for each step. Each subflow is a function too."""

import ast
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from lite.api.session import Run
from lite.api.subflows import open_subflow
from lite.errors import LiteError, UnsupportedError
from lite.flow.document import FlowDocument, FlowNode
from lite.flow.error_tracing import attributing_errors_to
from lite.flow.parameters import parameter_names, resolve
from lite.flow.polars.code import Code, NotInPolarsError, arguments, literal
from lite.flow.polars.steps import BoundStep, StepPrinter, refuse_if_beyond_polars, subflow_call
from lite.flow.runner import Runner
from lite.flow.script_parameters import Limit, Statements, StepArguments, argument_names, declared, refusal
from lite.flow.source_code import Names, Source, comment, indented, lay_out, names_in
from lite.flow.step_names import step_title, variable_stem
from lite.flow.subflow import name_of, read_subflow
from lite.nodes.base import MAIN, Node, OutputNode
from lite.nodes.code import Code as CodeNode
from lite.nodes.external_data import ExternalData
from lite.nodes.external_output import ExternalOutput
from lite.nodes.flow_input import FlowInput
from lite.nodes.run_flow import RunFlow
from lite.plan.relations import Plan

# The code of these steps holds whatever other columns their input has, so they can follow a pivot, whose columns vary.
_FOR_ANY_COLUMNS = {"filter", "sort", "formula", "top_rows", "sample", "explore", "check", "text_to_rows"}
_FOR_ANY_COLUMNS |= {"write", "external_output", "flow_output"}
_WITH_FIXED_COLUMNS = {"group_by", "record_count"}
_CONVERTERS = {"integer": "int", "float": "float", "boolean": "as_boolean", "date": "as_date"}
# What a function adds its writes to, and the code of each when there is none yet.
COLLECTORS = {"files": "{}", "commits": "[]"}


class Module:
    """What the functions of one script share."""

    def __init__(self, reserved: set[str]) -> None:
        self.reserved = reserved
        self.constants: dict[str, str] = {}
        # The name of each subflow's function, by its code without that name.
        self.subflows: dict[str, str] = {}
        self.tables_written: set[str] = set()


class FlowFunction:
    """`run` must be active, keep no writes, and have the flow's parameters and inputs."""

    def __init__(self, document: FlowDocument, run: Run, module: Module) -> None:
        self._document, self._run, self._module = document, run, module
        self._runner, self._nodes = Runner(document, run), {node.id: node for node in document.nodes}
        self.names = Names([*module.reserved, *module.subflows.values()])
        self.parameters = argument_names(run.parameters, self.names)
        # The argument of each input by its name, and the code of its default, if it has one.
        self.inputs: dict[str, tuple[str, str | None]] = {}
        # The variables of the tables that the flow returns, and of those that it writes, by their names.
        self.results: dict[str, str] = {}
        self.written: dict[str, str] = {}
        self.limits: list[Limit] = []
        self._blocks: list[str] = []
        self._variables: dict[Plan, str] = {}
        self._with_varying_columns: set[str] = set()
        self._subflows: dict[str, tuple[str, FlowFunction]] = {}
        self._used = {(port.node, port.output) for node in document.nodes for port in node.ports if port}

    def print_steps(self) -> "FlowFunction":
        order, _ = self._runner.run_order()
        for node_id in order:
            with self._refusing(node_id):
                refuse_if_beyond_polars(self._runner.node(node_id))
        for node_id in order:
            with self._refusing(node_id):
                self._blocks.append(self._block(self._nodes[node_id], self._bind(node_id)))
        return self

    def print_alone(self, node_id: str) -> str:
        """One step, whose inputs are in variables that are named after its ports."""
        with self._refusing(node_id):
            refuse_if_beyond_polars(self._runner.node(node_id))
            for port in filter(None, self._nodes[node_id].ports):
                self._runner.frame(port.node, port.output).collect_schema()
            step = self._bind(node_id)
            ports = step.node.ports()[0] or [f"df_{number}" for number in range(1, len(step.inputs) + 1)]
            names = ["df"] if len(step.inputs) == 1 else ["df" if port == "input" else port for port in ports]
            self._variables = {f.plan: self.names.new(name) for f, name in zip(step.inputs, names, strict=False) if f}
            return self._block(self._nodes[node_id], step, depth=0)

    @property
    def body(self) -> str:
        return "\n\n".join(filter(None, self._blocks))

    @property
    def collectors(self) -> list[str]:
        return [name for name in COLLECTORS if name in names_in(self.body)]

    def signature(self, with_defaults: bool) -> list[str]:
        items = [
            name + f": Table = {default}" * bool(default) + ": Table" * (not default)
            for name, default in self.inputs.values()
        ]
        return items + declared(self._run.parameters, self.parameters, with_defaults)

    @contextmanager
    def _refusing(self, node_id: str) -> Iterator[None]:
        with attributing_errors_to(node_id):
            try:
                yield
            except (NotInPolarsError, RecursionError) as error:
                reason = "Its formulas nest too deeply." if isinstance(error, RecursionError) else error
                title = step_title(self._nodes[node_id], self._runner.node(node_id))
                raise UnsupportedError(f'The step "{title}" cannot be exported to Polars. {reason}') from None

    def _bind(self, node_id: str) -> BoundStep:
        node, lookups = self._runner.node(node_id), list[Plan]()
        if read := {name.rpartition(".")[2].lower() for name in node.tables_read()} & self._module.tables_written:
            raise NotInPolarsError(f'It reads "{min(read)}", which the flow has just written. Connect it to that step.')
        with self._run.engine.recording_lookups(lookups):
            step = self._runner.step(node_id)
        # Later steps are printed with the types that they find, so those must be proven first.
        step.frames[MAIN].collect_schema()
        if isinstance(node, OutputNode):
            self._module.tables_written |= {name.rpartition(".")[2].lower() for name in node.tables_written()}
        bound = BoundStep(node, step.inputs, dict(step.frames), lookups)
        # Two steps may give the same plan today, as when they read one file. Each still has its own variable.
        step.frames.update({output: frame.slice(0) for output, frame in step.frames.items()})
        return bound

    def _rebound(self, given: StepArguments, step: BoundStep, values: Mapping[str, Any]) -> BoundStep:
        lookups = list[Plan]()
        with self._run.engine.recording_lookups(lookups):
            node, frames = given.applied(step.inputs, values)
        return BoundStep(node, step.inputs, frames, lookups)

    def _outputs(self, flow_node: FlowNode, step: BoundStep) -> dict[str, str]:
        """A variable for each output that the flow uses. A step that only passes its input on needs none."""
        node, used = step.node, [output for output in step.frames if (flow_node.id, output) in self._used]
        passed_on = self._variables.get(step.frames[MAIN].plan) if isinstance(node, OutputNode) else None
        stem = variable_stem(flow_node, node)
        variables = (
            {}
            if passed_on
            else {each: self.names.new(stem if each == MAIN else f"{stem} {each}") for each in used or [MAIN]}
        )
        for output, frame in self._runner.step(flow_node.id).frames.items():
            if variable := variables.get(output, passed_on):
                self._variables[frame.plan] = variable
        if isinstance(node, ExternalOutput):
            if node.name in self.results:
                raise NotInPolarsError(f'Another output is named "{node.name}" too, so one result would be lost.')
            if "${" in str(flow_node.settings.get("name")):
                raise NotInPolarsError("Its name comes from a parameter.")
            self.results[node.name] = passed_on or ""
        elif passed_on:
            self.written[passed_on] = passed_on
        elif not used:
            tables = self.written if self._run.flows or isinstance(node, OutputNode) else self.results
            tables[variables[MAIN]] = variables[MAIN]
        return variables

    def _argument_for(self, node: Node) -> str:
        if not isinstance(node, FlowInput | ExternalData):
            return ""
        if node.name not in self.inputs:
            default = None if node.name in self._run.datasets else "None"
            self.inputs[node.name] = self.names.new(f"{node.name} data"), default
        return self.inputs[node.name][0]

    def _block(self, flow_node: FlowNode, step: BoundStep, depth: int = 1) -> str:
        argument, variables = self._argument_for(step.node), self._outputs(flow_node, step)
        given = StepArguments(self._run, flow_node, step.node, self.parameters)

        def printed(bound: BoundStep, names: Names, constants: dict[str, str]) -> tuple[Statements, object]:
            code = Code(constants)
            for frame in (
                frame for frame, is_varying in zip(step.inputs, varies, strict=False) if frame and is_varying
            ):
                columns = f"{self._variables[frame.plan]}.collect_schema().names()"
                code.add(f"expect({columns}, {literal(frame.columns)}, 'the columns of a pivot')")
            if isinstance(bound.node, RunFlow):
                self._call_subflow(flow_node, bound, code, variables)
            else:
                StepPrinter(self._run, bound, code, self._inputs_of(step), argument).outputs(variables)
            return code.statements(names), [list(bound.frames[output].schema.items()) for output in variables]

        def with_values(others: Mapping[str, Any]) -> tuple[Statements, object]:
            bound = self._rebound(given, step, others)
            with self._run.nested(parameters=others):
                return printed(bound, before.copy(), dict(self._module.constants))

        if isinstance(step.node, CodeNode):
            step = self._without_printing(given, step)
        if isinstance(step.node, RunFlow):
            self._subflows[flow_node.id] = self._subflow(step)
        varies, before = self._follow_pivots(flow_node), self.names.copy()
        statements, shape = printed(step, self.names, self._module.constants)
        statements, limits = given.put_into(statements, shape, with_values)
        self.limits += limits
        title = step_title(flow_node, step.node)
        lines = [lay_out(each, depth) for each in [*refusal(limits, self.parameters, title), *statements]]
        caption = "" if parameter_names(flow_node.settings) else self._runner.node(flow_node.id).caption()
        detail = flow_node.description or caption
        return "\n".join([comment(f"{title}: {detail}" if detail else title), *lines]) if lines else ""

    def _without_printing(self, given: StepArguments, step: BoundStep) -> BoundStep:
        """What code only prints would count as rows that it depends on."""
        assert isinstance(step.node, CodeNode)
        quiet = re.sub(r"(?m)^print\([^\n;]*\)[ \t]*$", "pass", step.node.code)
        if quiet == step.node.code or not step.lookups:
            return step
        given.flow_node.settings["code"] = quiet
        return self._rebound(given, step, self._run.parameters)

    def _inputs_of(self, step: BoundStep) -> dict[Plan, str]:
        return {frame.plan: self._variables[frame.plan] for frame in step.inputs if frame}

    def _follow_pivots(self, flow_node: FlowNode) -> list[bool]:
        """For each input, whether its columns may vary although the step's code holds only for today's."""
        varies = [bool(port and port.node in self._with_varying_columns) for port in flow_node.ports]
        is_passed_on = any(varies) and flow_node.type in _FOR_ANY_COLUMNS
        has_pivot = flow_node.id in self._subflows and self._subflows[flow_node.id][1]._with_varying_columns
        if flow_node.type == "pivot" or has_pivot or is_passed_on:
            self._with_varying_columns.add(flow_node.id)
        return [] if is_passed_on or flow_node.type in _WITH_FIXED_COLUMNS else varies

    def _subflow(self, step: BoundStep) -> "tuple[str, FlowFunction]":
        assert isinstance(step.node, RunFlow)
        call, run, path = subflow_call(step.frames[MAIN]), self._run, step.node.path
        _, inputs, fixed = call.args or ()
        each_row = call.kwargs.get("each_row")
        rows = [] if each_row is None else [{name: str(v) for name, v in row.items()} for row in each_row.to_dicts()]
        flow, document = open_subflow(run, path), read_subflow(run, path).document
        try:
            with flow.entering(fixed | (rows[0] if rows else {}), inputs, writes=False) as inner:
                function = FlowFunction(document, inner, self._module).print_steps()
        except LiteError as error:
            raise NotInPolarsError(f"In {flow.name}: {error}") from None
        for values in (resolve(document, fixed | row) for row in rows):
            if limit := next((each for each in function.limits if each.excludes(values[each.parameter])), None):
                raise NotInPolarsError(f'{flow.name} needs other code for each value of "{limit.parameter}".')
        if not function.results:
            function.results = {
                "summary": Source(f"pl.LazyFrame({literal(step.frames[MAIN].select('flow').head(1).to_dict())})")
            }
        source = function.definition(name_of(document, path))
        if source not in self._module.subflows:
            name = self.names.new(f"{name_of(document, path).rpartition('/')[2].partition('.')[0]} flow")
            self._module.subflows[source] = name
        return self._module.subflows[source], function

    def definition(self, title: str) -> str:
        """The code of a subflow's function, from just after its name."""
        items = [*self.signature(with_defaults=False), *self.collectors]
        result = lay_out(ast.parse(f"return {literal({name: Source(v) for name, v in self.results.items()})}").body[0])
        body = "\n\n".join([comment(f"The subflow {title}."), self.body, result])
        return f"{parameter_list(items)} -> dict[str, pl.LazyFrame]:\n{indented(body)}"

    def _call_subflow(self, flow_node: FlowNode, step: BoundStep, code: Code, variables: Mapping[str, str]) -> None:
        assert isinstance(step.node, RunFlow)
        (name, function), call = self._subflows[flow_node.id], subflow_call(step.frames[MAIN])
        _, inputs, fixed = call.args or ()
        each_row, printer = (
            call.kwargs.get("each_row"),
            StepPrinter(self._run, step._replace(frames={}), code, self._inputs_of(step)),
        )
        types = {each.name: each.type for each in function._document.parameters}
        values = {**function._run.parameters, **resolve(function._document, fixed)}
        given = {function.inputs[key][0]: Source(printer.frames.frame(frame.plan)) for key, frame in inputs.items()}
        for key, argument in function.parameters.items():
            from_row = f"{_CONVERTERS.get(types.get(key, ''), 'as_text')}(row[{literal(key)}])"
            given[argument] = Source(from_row) if each_row is not None and key in each_row.columns else values[key]
        source = f"{name}({arguments(**given, **{each: Source(each) for each in function.collectors})})"
        if each_row is not None:
            label = None if call.kwargs["label_runs"] else False
            source = f"run_for_each({arguments(printer.frames.frame(each_row.plan), f'lambda row: {source}', label_runs=label)})"
        names = step.node.outputs or list(function.results)
        tables = code.part(source, "tables", is_frame=True)
        for output, variable in variables.items():
            code.add(f"{variable} = {tables}[{literal(names[0] if output == MAIN else output)}]")


def parameter_list(items: list[str]) -> str:
    """The parameters of a function, which are all given by name."""
    flat = f"(*, {', '.join(items)})" if items else "()"
    return flat if len(flat) < 55 else "\n".join(["(", *(indented(f"{item},") for item in ["*", *items]), ")"])
