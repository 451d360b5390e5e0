import asyncio
from typing import Any

from pyscript import document
from pyscript.ffi import create_proxy, to_js
from pyscript.js_modules import lite_flows

QUERY = "select station, max(degrees) as warmest\nfrom input_1\ngroup by all order by all"
FLOW = {
    "format": "lite-flow",
    "version": 2,
    "name": "Warmest readings",
    "nodes": [
        {"id": "1", "type": "external_data", "settings": {"name": "readings"}},
        {"id": "2", "type": "sql", "settings": {"query": QUERY}, "inputs": ["1"]},
        {"id": "3", "type": "external_output", "inputs": ["2"]},
    ],
}


def show(result: Any) -> None:
    rows = result.outputs.result.toRows().to_py()
    document.getElementById("result").textContent = "\n".join(map(str, rows))


async def main() -> None:
    lite = await lite_flows.embed(document.getElementById("lite"), to_js({"flow": FLOW}))
    lite.on("output", create_proxy(show))
    readings = [{"station": f"{hour % 2:03}", "degrees": 10 + hour / 2} for hour in range(24)]
    await lite.setInput("readings", to_js(readings))
    await lite.run()


asyncio.create_task(main())  # noqa: RUF006 (it lasts as long as the page)
