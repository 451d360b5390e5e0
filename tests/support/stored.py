"""The samples in tests/stored, of what each version of a format holds. A sample is never rewritten."""

import base64
import io
import json
import zipfile
from pathlib import Path

from lite.flow.document import VERSION
from tests.support.designer import Designer

SAMPLES = Path(__file__).parent.parent / "stored"
_FILL = """async ({ name, version, stores }) => {
  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    for (const [store, records] of Object.entries(stores)) {
      const made = request.result.createObjectStore(store);
      for (const [key, value] of Object.entries(records)) {
        const { blob } = value;
        made.put(blob ? { ...value, blob: new Blob([blob.text ?? Uint8Array.fromBase64(blob.base64)]) } : value, key);
      }
    }
  };
  await new Promise((resolve, reject) => Object.assign(request, { onsuccess: resolve, onerror: reject }));
  request.result.close();
}"""
_READ = """async () => {
  const done = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result); });
  const { name } = (await indexedDB.databases()).find(({ name }) => name.startsWith("lite-flows ["));
  const database = await done(indexedDB.open(name));
  const stores = {};
  for (const each of database.objectStoreNames) {
    const store = database.transaction(each).objectStore(each);
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    for (const value of values) if (value.blob) value.blob = (await value.blob.bytes()).toBase64();
    stores[each] = Object.fromEntries(keys.map((key, at) => [key, values[at]]));
  }
  database.close();
  return JSON.stringify(stores);
}"""


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text("utf-8"))


def content(blob):
    return blob["text"].encode() if "text" in blob else base64.b64decode(blob["base64"])


def sample_backup(name="backup-1"):
    return {entry: content(blob) for entry, blob in sample(name).items()}


def zipped(entries, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", compression) as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def fill_storage(page, site, layout):
    """Leaves the page on the site's origin, with no Lite Flows running."""
    page.goto(site.replace("/apps/lite/", "/host/"))
    page.evaluate(_FILL, {"name": 'lite-flows ["/apps/lite/"]', **layout})


def stored(page):
    """All of IndexedDB, with each Blob in base64."""
    return json.loads(page.evaluate(_READ))


def without_engine(page, site):
    """A tab whose engine never starts, which saves seconds where a test does not need one."""
    page.add_init_script("window.Worker = class { postMessage() {} terminate() {} }")
    return Designer(page, site)


def wait_until_upgraded(page):
    for _ in range(300):
        if all(flow["version"] == VERSION for flow in stored(page)["flows"].values()):
            return page.wait_for_timeout(200)  # the tab then takes them in
        page.wait_for_timeout(100)
    raise AssertionError("The stored flows were not upgraded.")
