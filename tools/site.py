"""Builds dist/."""

import shutil

from tools import embedding, licences, offline, runtime, single_file, typescript
from tools.setup import DIST, ROOT, WEB, run


def build() -> None:
    assets, files = runtime.runtime_files()
    typescript.generate(assets)
    run("npx", "vite", "build", "--logLevel=warn", cwd=WEB)
    embedding.build()
    for name, source in files.items():
        (DIST / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, DIST / name)
    runtime.publish_wheels(runtime.added_wheels(), DIST / "wheels")
    shutil.copyfile(ROOT / "LICENSE", DIST / "LICENSE.txt")
    (DIST / "THIRD-PARTY.txt").write_text(licences.notices(runtime.locked_wheels()), "utf-8")
    single_file.build(DIST, files)
    offline.seal(DIST)
