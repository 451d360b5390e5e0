"""Finds the built site."""

from pathlib import Path

from lite.errors import MissingFileError

IN_PACKAGE = "lite/hosting/dist"


def built_site() -> Path:
    """The site inside the installed wheel or, for an editable install, dist/ in the checkout."""
    root = Path(__file__).parents[2]
    for folder in (root / IN_PACKAGE, root / "dist"):
        if (folder / "index.html").is_file():
            return folder
    raise MissingFileError(f"The site is not built. Run python3 build.py in {root}.")
