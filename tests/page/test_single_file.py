"""The built worker can start from one HTML file on file://, with its assets handed over as Blobs."""

import base64
import json

from tests.support.oracles import flow
from tools.setup import DIST

START = """async ({ request }) => {
  const supplied = new Map(Object.entries(ASSETS).map(([name, text]) => [name, new Blob([Uint8Array.fromBase64(text)])]));
  const worker = new Worker(URL.createObjectURL(new Blob([supplied.get("worker")], { type: "text/javascript" })));
  const files = new Map([["a.csv", { id: "1", size: 4, blob: new Blob([new Uint8Array([110, 10, 0xe9, 10])]) }]]);
  worker.postMessage({ type: "start", assets: { base: new URL(".", location.href).href, supplied } });
  return new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(new Error(event.message));
    worker.onmessage = ({ data }) => {
      if (data.type === "ready") worker.postMessage({ type: "call", name: "preview", request, workspace: { files } });
      if (data.type === "reply") resolve(JSON.parse(data.reply));
      if (data.type === "fatal") reject(new Error(data.message));
    };
  });
}"""


def test_the_worker_starts_from_a_file(context, tmp_path):
    paths = {path.relative_to(DIST).as_posix(): path for path in (DIST / "runtime").rglob("*") if path.is_file()}
    (paths["worker"],) = (DIST / "assets").glob("main-*.js")
    assets = {name: base64.b64encode(path.read_bytes()).decode() for name, path in paths.items()}
    (tmp_path / "one.html").write_text(f"<script>const ASSETS = {json.dumps(assets)}</script>")
    page = context.new_page()
    page.goto((tmp_path / "one.html").as_uri())
    request = {"flow": flow(("a", "read", {"path": "a.csv"})), "node": "a", "area": {"offset": 0, "limit": 5}}
    assert page.evaluate(START, {"request": json.dumps(request)})["value"]["rows"] == [["é"]]
