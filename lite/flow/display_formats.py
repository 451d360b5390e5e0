"""Carries the display format of a column from the step that sets it through the later steps."""

from lite.api.frames.lazyframe import LazyFrame
from lite.flow.graph import inputs_by_node, upstream
from lite.flow.lineage import copied_from
from lite.flow.runner import Runner
from lite.views.display_format import DisplayFormat, Formats


class DisplayFormats:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._nodes = {node.id: node for node in runner.document.nodes}
        self._found: dict[str, dict[str, Formats]] = {}

    def at(self, node_id: str) -> dict[str, Formats]:
        """The formats in each output of a step that has any."""
        if not any(node.formats for node in self._nodes.values()):
            return {}
        earlier = upstream(inputs_by_node(self._runner.document), [node_id])
        for each in self._runner.order:
            if each in earlier and each not in self._found:
                frames = self._runner.step(each).frames.items()
                self._found[each] = {name: found for name, frame in frames if (found := self._in(each, frame))}
        return self._found[node_id]

    def _in(self, node_id: str, frame: LazyFrame) -> Formats:
        node, step = self._nodes[node_id], self._runner.step(node_id)
        incoming = [self._found[port.node].get(port.output, {}) if port else {} for port in node.ports]
        if not node.formats and not any(incoming):
            return {}
        # Lineage cannot tell two inputs with the same rows apart, and names the last. The first one's formats win.
        plans = [each and each.plan for each in step.inputs]
        incoming = [own | incoming[plans.index(plan)] for own, plan in zip(incoming, plans, strict=False)]
        summarized = step.node.summarized_columns(frame)

        def sources(name: str) -> list[tuple[int, str]]:
            if summarized is not None and name in summarized:
                return [(0, summarized[name])]
            # A column that a step replaces, as by rounding it, is still that column. A count of it is not.
            replaced = [(slot, name) for slot in range(len(incoming)) if summarized is None]
            return copied_from(frame, name, step.inputs) or replaced

        def format_of(name: str) -> DisplayFormat | None:
            inherited = (incoming[slot][earlier] for slot, earlier in sources(name) if earlier in incoming[slot])
            return node.formats.get(name) or next(inherited, None)

        # An empty format only ends one that an earlier step set.
        return {name: found for name in frame.columns if (found := format_of(name)) and found != DisplayFormat()}
