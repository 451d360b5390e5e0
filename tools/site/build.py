"""Builds dist/."""

import shutil

from tools.setup import DIST, ROOT, vite_build
from tools.site import browser_wheels, cache, embedding, guide, licences, offline, runtime, single_file, typescript


def build() -> None:
    assets, files = runtime.runtime_files()
    typescript.generate(assets)
    vite_build()
    embedding.build()
    guide.build(DIST)
    runtime.publish(files, DIST)
    shutil.copyfile(ROOT / "LICENSE", DIST / "LICENSE.txt")
    (DIST / "THIRD-PARTY.txt").write_text(licences.notices(browser_wheels.locked_wheels()), "utf-8")
    single_file.build(DIST, files)
    offline.seal(DIST)
    cache.evict_unused()
