"""Puts the site in the wheel: hatchling's hook, which pip runs for a path or a git URL, and `build.py wheel`."""

import sys
import tomllib
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.builders.wheel import WheelBuilder, WheelBuilderConfig

_IS_BUILT = "site-is-built"


class SiteHook(BuildHookInterface[WheelBuilderConfig]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        sys.path.insert(0, self.root)  # hatchling loads this file by its path, outside any package
        from tools import setup

        if not self.config.get(_IS_BUILT):
            setup.fetch_site_parts(Path(sys.executable))
            from tools.site import build

            build.build()
        from lite.hosting.built import IN_PACKAGE

        build_data["force_include"][str(setup.DIST)] = IN_PACKAGE


def pack(root: Path, folder: Path) -> Path:
    """Writes to the folder a wheel with the site that has just been built."""
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
    project["tool"]["hatch"]["build"]["targets"]["wheel"]["hooks"]["custom"][_IS_BUILT] = True
    (wheel,) = WheelBuilder(str(root), config=project).build(directory=str(folder), versions=["standard"])
    return Path(wheel)
