"""A host may replace a dataset as often as it likes."""

import json

from tests.support.oracles import flow

SEND = """async ([name, start]) => {
  const column = () => Float64Array.from({ length: 500_000 }, (_, row) => start + row);
  await lite.setInput(name, { a: column(), b: column() });
}"""
HELD = """from lite.api import session
from lite.runtime.browser_files import BrowserBlob
import gc, json

held = [name for name, each in session.current_session().engine.database._scans._rows.items() if each.height > 9999]
files = {each.identity for each in gc.get_objects() if isinstance(each, BrowserBlob) and each.size > 1e6}
json.dumps([held, len(files)])"""


def test_a_replaced_dataset_is_freed_and_the_others_stay_cached(host):
    steps = flow(
        ("fixed", "external_data", {"name": "fixed"}),
        ("fresh", "external_data", {"name": "fresh"}),
        (
            "sql",
            "sql",
            {"query": "select min(a + b) as n from input_1 union all select min(a + b) from input_2"},
            "fixed",
            "fresh",
        ),
        ("out", "flow_output", {}, "sql"),
    )
    host.evaluate("async (flow) => void (window.lite = await embed(place, { flow, headless: true }))", steps)
    host.evaluate(SEND, ["fixed", 0])

    def held_after(starts):
        for start in starts:
            host.evaluate(SEND, ["fresh", start])
            host.evaluate("lite.run().then(() => null)")
        return json.loads(host.workers[0].evaluate("code => pyodide.runPython(code)", HELD))

    first, _ = held_after([1])
    last, files = held_after(range(2, 21))
    assert len(first) == 2
    assert len(set(first) & set(last)) == 1
    assert max(len(last), files) <= 7
