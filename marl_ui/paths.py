"""Where the app's scripts are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
LOAD_VARIABLE = "MARL_LAB_LOAD"  # how the command tells the app which files to load


def page_file(id: str) -> Path:
    return APP_ROOT / "pages" / f"{id}.py"
