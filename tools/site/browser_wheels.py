"""The wheels of wheels/: those of our locks, and any that a deployer has added."""

import json
import pickle
import shutil
import zipfile
from pathlib import Path

from lite.sql.month_names import LANGUAGES, PARENT_LOCALES
from tools.setup import WHEELS
from tools.site.cache import cached

# Every start needs these, so they are in the snapshot. The others wait for their first import.
_EAGER = ("arro3_core", "arro3_io", "msgspec")


def release(wheel: Path) -> str:
    """The wheel's name and version."""
    return "-".join(wheel.name.split("-")[:2])


def contents(wheel: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def top_modules(wheel: Path) -> list[str]:
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.split("/")[0] for name in archive.namelist()}
    return sorted({top.split(".")[0] for top in tops if "-" not in top})


def _wheels_in_lock(lock: str) -> list[Path]:
    pins = (line.split()[0].split("==") for line in (WHEELS / f"{lock}.lock").read_text().splitlines())
    return [next(WHEELS.glob(f"{name.replace('-', '_')}-{version}-*.whl")) for name, version in pins]


def _is_locale(path: Path) -> bool:
    return path.parent.name == "locale-data" and path.suffix == ".dat"


def _is_needed(path: Path) -> bool:
    return path.stem in (*LANGUAGES, *PARENT_LOCALES) if _is_locale(path) else ".so" not in path.suffixes


def _only_months_and_days(locale: bytes) -> bytes:
    return pickle.dumps({key: value for key, value in pickle.loads(locale).items() if key in ("months", "days")})


def _strip(wheel: Path) -> Path:
    """A wheel without the compiled modules that it can do without, and without the locale data that we never read."""

    def strip(pure: Path) -> None:
        with zipfile.ZipFile(pure, "w") as archive:
            for name, content in contents(wheel).items():
                if _is_needed(Path(name)):
                    kept = _only_months_and_days(content) if _is_locale(Path(name)) else content
                    archive.writestr(zipfile.ZipInfo(name), kept, zipfile.ZIP_DEFLATED)

    return cached(f"{release(wheel)}-py3-none-any.whl", [Path(__file__).read_bytes(), repr(LANGUAGES).encode()], strip)


def locked_wheels() -> list[Path]:
    return [*_wheels_in_lock("browser-wheels"), *map(_strip, _wheels_in_lock("browser-wheels-stripped"))]


def eager_wheels() -> list[Path]:
    return [wheel for wheel in _wheels_in_lock("browser-wheels") if wheel.name.startswith(_EAGER)]


def added_wheels() -> list[Path]:
    ours = {wheel.name.split("-")[0] for wheel in locked_wheels()}
    return sorted(wheel for wheel in WHEELS.glob("*.whl") if wheel.name.split("-")[0] not in ours)


def publish_wheels(wheels: list[Path], folder: Path) -> None:
    """Copy a deployer's own wheels, with an index of the modules in each."""
    folder.mkdir(parents=True, exist_ok=True)
    for wheel in wheels:
        shutil.copy(wheel, folder)
    (folder / "index.json").write_text(json.dumps({wheel.name: top_modules(wheel) for wheel in wheels}), "utf-8")
