"""Builds embed.js, and makes dist/ an npm package of it."""

import json
import shutil
import tomllib

from tools.setup import DIST, ROOT, WEB, vite_build


def build() -> None:
    vite_build("--config=vite.embed.config.ts")
    shutil.copyfile(WEB / "src/embed/public.d.ts", DIST / "embed.d.ts")
    package = {
        "name": "lite-flows",
        "version": tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"],
        "description": "Embeds a Lite Flows page in another, as a function or as the <lite-flows> element.",
        "license": "MIT",
        "type": "module",
        "types": "./embed.d.ts",
        "exports": {"types": "./embed.d.ts", "default": "./embed.js"},
        "files": ["embed.js", "embed.d.ts", "LICENSE.txt", "THIRD-PARTY.txt"],
    }
    (DIST / "package.json").write_text(json.dumps(package, indent=2) + "\n", "utf-8")
