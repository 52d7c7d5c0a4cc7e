"""The `marl-lab` command."""

import argparse
import os
import socket
import sys
from pathlib import Path

from marl_ui.paths import APP_ROOT, LOAD_VARIABLE


def _in_terminal(command: str, file: Path) -> None:
    from marl_core import Refusal  # here, so that --help answers at once
    from marl_ui.commands.check import check
    from marl_ui.commands.new import new

    try:
        if command == "new":
            new(file)
        elif not check(file):
            sys.exit(1)
    except Refusal as refusal:
        sys.exit(str(refusal))
    except KeyboardInterrupt:
        sys.exit(130)


def main() -> None:
    parser = argparse.ArgumentParser(prog="marl-lab", description="Open MARL Lab in a browser.")
    parser.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    parser.add_argument(
        "--host", default="localhost", help="default: this computer alone; 0.0.0.0 serves a class"
    )
    parser.add_argument("--path", default="", help="serve under this path, behind a proxy")
    parser.add_argument("--lessons", type=Path, help="a folder with lessons of your own")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--load",
        type=Path,
        action="append",
        default=[],
        metavar="FILE_OR_FOLDER",
        help="run your own Python files, and offer their learners and games; may be repeated",
    )
    commands = parser.add_subparsers(dest="command", title="instead of opening the app")
    for name, purpose in [
        ("new", "write a learner to start from"),
        ("check", "test the learners and games in a file, and say how they do"),
    ]:
        commands.add_parser(name, help=purpose, description=purpose).add_argument("file", type=Path)
    chosen = parser.parse_args()
    if chosen.command:
        _in_terminal(chosen.command, chosen.file)
        return
    for path in chosen.load:
        if not (path.is_dir() or (path.is_file() and path.suffix == ".py")):
            parser.error(f"--load: {path} is neither a .py file nor a folder")
    os.environ[LOAD_VARIABLE] = os.pathsep.join(str(path.resolve()) for path in chosen.load)
    if chosen.port is not None and not 0 < chosen.port < 65536:
        parser.error(f"--port must be from 1 to 65535, not {chosen.port}")
    if chosen.lessons:
        if not chosen.lessons.is_dir():
            parser.error(f"--lessons: {chosen.lessons} is not a folder")
        os.environ["MARL_LAB_LESSONS"] = str(chosen.lessons.resolve())

    flags = [f"--server.address={chosen.host}", f"--server.baseUrlPath={chosen.path}"]
    if chosen.host in ("0.0.0.0", "::"):  # or Streamlit asks the internet for its own address
        flags.append(f"--browser.serverAddress={socket.gethostname()}")
    flags += [f"--server.port={chosen.port}"] if chosen.port else []
    flags += ["--server.headless=true"] if chosen.no_browser else []

    from streamlit.web import cli  # after the arguments, so that --help answers at once

    cli.main(["run", str(APP_ROOT / "app.py"), *flags], prog_name="streamlit")


if __name__ == "__main__":
    main()
