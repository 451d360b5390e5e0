"""The `lite` package of a real browser worker, driven from CPython.

A test uses it as it would the module. Its objects stay in the worker, and values and errors come back as themselves,
so Polars, PyArrow and delta-rs can judge what the browser computed. A Path is copied into the workspace when it is
passed; files and catalog changes are copied back to disk.
"""

import base64
import io
import os
import pickle
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from tests.support.agent import names_for

_INSTALL = """source => {
  const scope = pyodide.toPy({});
  pyodide.runPython(source, { globals: scope });
  globalThis.testAgent = scope.get("answer");
}"""

_EXCHANGE = """async ({ request, uploads }) => {
  const { files, store } = host.workspace;
  for (const [path, id, modified, content] of uploads) {
    const blob = new Blob([Uint8Array.fromBase64(content)]);
    files.set(path, { id, modified, blob, size: blob.size });
  }
  const reply = await testAgent.callPromising(request);
  const { downloads, changes } = host.takeOutputs();
  for (const [key, blob] of changes) blob ? store.set(key, { id: crypto.randomUUID(), blob }) : store.delete(key);
  const encode = (blobs) => Promise.all([...blobs].map(async ([k, b]) => [k, b && (await b.bytes()).toBase64()]));
  return { reply, downloads: await encode(downloads), changes: await encode(changes) };
}"""


class BrowserEngine:
    def __init__(self, page):
        self._page = page
        self.worker = None
        self._uploaded = {}

    def fresh(self):
        """The package, with an empty workspace and catalog."""
        self._page.wait_for_selector("html[data-engine=ready]", state="attached")
        if self.worker not in self._page.workers:
            self.worker = self._page.workers[0]
            self.worker.evaluate(_INSTALL, Path(__file__).with_name("agent.py").read_text())
        self.worker.evaluate("() => { host.workspace.files.clear(); host.workspace.store.clear(); }")
        self._uploaded = {}
        return Remote(self, 0)

    def ask(self, *request):
        uploads = []
        sent = io.BytesIO()
        sender = pickle.Pickler(sent)
        sender.persistent_id = lambda value: self._refer(value, uploads)
        sender.dump(request)
        answer = self.worker.evaluate(_EXCHANGE, {"request": _text(sent.getvalue()), "uploads": uploads})
        home = Path(os.environ["LITE_HOME"])
        for path, content in [*answer["downloads"], *((home / key, content) for key, content in answer["changes"])]:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            Path(path).unlink() if content is None else Path(path).write_bytes(base64.b64decode(content))
        receiver = pickle.Unpickler(io.BytesIO(base64.b64decode(answer["reply"])))
        receiver.persistent_load = lambda number: Remote(self, number)
        value, error = receiver.load()
        if error:
            raise error
        return value

    def _refer(self, value, uploads):
        if isinstance(value, Remote):
            return "object", value._number
        if isinstance(value, Path):
            for path in sorted(value.rglob("*")) if value.is_dir() else [value]:
                if path.is_file() and self._uploaded.get(path) != (content := path.read_bytes()):
                    self._uploaded[path] = content
                    uploads.append([str(path), os.urandom(8).hex(), path.stat().st_mtime * 1000, _text(content)])
            return "path", str(value)
        if hasattr(type(value), "__arrow_c_stream__"):
            table, stream = pa.table(value), pa.BufferOutputStream()
            with pa.ipc.new_stream(stream, table.schema) as writer:
                writer.write_table(table)
            return "arrow", stream.getvalue().to_pybytes()
        return None


def _text(data):
    return base64.b64encode(data).decode()


class Remote:
    def __init__(self, engine, number):
        vars(self).update(_engine=engine, _number=number)

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return self._engine.ask("get", self, name)

    def __setattr__(self, name, value):
        self._engine.ask("set", self, name, value)

    def __call__(self, *args, **kwargs):
        return self._engine.ask("call", self, [list(a) if isinstance(a, Iterator) else a for a in args], kwargs)

    def __arrow_c_stream__(self, requested_schema=None):
        return pa.ipc.open_stream(self._engine.ask("arrow", self)).read_all().__arrow_c_stream__(requested_schema)


def _forward(name):
    return lambda self, *args: self._engine.ask("get", self, name)(*args)


for _operator in [
    "eq",
    "ne",
    "lt",
    "le",
    "gt",
    "ge",
    "and",
    "or",
    "invert",
    "neg",
    "add",
    "radd",
    "sub",
    "rsub",
    "mul",
    "rmul",
    "truediv",
    "rtruediv",
    "getitem",
]:
    setattr(Remote, f"__{_operator}__", _forward(f"__{_operator}__"))


def lose(api, home, path):
    """Takes a file out of the catalog behind the engine's back."""
    path.unlink()
    if isinstance(api, Remote):
        api._engine.worker.evaluate("(key) => host.workspace.store.delete(key)", path.relative_to(home).as_posix())


def evaluate(api, source, **scope):
    """One expression, in one round trip. `pl` is the package, which may be Polars itself."""
    if isinstance(api, Remote):
        return api._engine.ask("evaluate", source, scope)
    return eval(source, names_for(api) | scope)
