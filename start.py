"""Install MARL Lab into .venv, then open it. `python3 start.py test` runs the tests instead."""

import os
import subprocess
import sys
from pathlib import Path

if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit("MARL Lab needs Python 3.11 or later.")

import tomllib
import venv

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def python(*arguments: str, folder: Path = ROOT) -> None:
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": paths}
    if status := subprocess.run([str(PYTHON), *arguments], cwd=folder, env=environment).returncode:
        sys.exit(status)


def install(*groups: str) -> None:
    """Only when the list has changed, so that later starts need no network."""
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["dependency-groups"]
    wanted = (ROOT / "requirements.txt").read_text().split()
    wanted += [name for group in groups for name in extras[group]]
    receipt = HOME / "installed.txt"
    installed = receipt.read_text().split() if receipt.exists() else []
    if not set(wanted) <= set(installed):
        print("Installing into .venv. This happens once.", flush=True)
        if not installed:
            venv.create(HOME, with_pip=True)
        python("-m", "pip", "install", "--quiet", *wanted)
        receipt.write_text("\n".join({*installed, *wanted}))


def main(command: str = "", *rest: str) -> None:
    if command == "test":
        install("test", "lint")
        python("-m", "ruff", "check")
        python("-m", "ruff", "format", "--check")
        python("-m", "mypy")
        python("-m", "marl_ui.warmup")
        python("-m", "pytest", "--numprocesses", "2", *rest)
    elif command == "benchmark":
        install("benchmark")
        python("-m", "benchmarks", *rest)
    else:
        install()
        # In the caller's folder, for relative paths. With -P its files cannot hide our imports.
        python("-P", "-m", "marl_ui.launcher", *sys.argv[1:], folder=Path.cwd())


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
