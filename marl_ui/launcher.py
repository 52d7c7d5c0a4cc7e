"""The `marl-lab` command."""

import argparse
import io
import os
import socket
import sys
from pathlib import Path
from typing import Any

from marl_ui.paths import APP_ROOT, LOAD_VARIABLE


def _in_terminal(chosen: argparse.Namespace) -> None:
    from marl_core import Refusal  # here, so that --help answers at once
    from marl_ui.commands.check import check
    from marl_ui.commands.export import export
    from marl_ui.commands.handout import handout
    from marl_ui.commands.new import new
    from marl_ui.commands.tournament import tournament

    try:
        if chosen.command == "export":
            export(chosen)
        elif chosen.command == "handout":
            handout(chosen)
        elif chosen.command == "tournament":
            tournament(chosen)
        elif chosen.command == "new":
            new(chosen.file)
        elif not check(chosen.file):
            sys.exit(1)
    except Refusal as refusal:
        sys.exit(str(refusal))
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # for Python's last flush
        sys.exit(141)
    except KeyboardInterrupt:
        sys.exit(130)


def _add_own_files(parser: argparse.ArgumentParser, load: str, folder: str | None) -> None:
    parser.add_argument(
        "--lessons", type=Path, help="a folder with lessons of your own", default=folder
    )
    _add_load(parser, load)


def _add_load(parser: argparse.ArgumentParser, load: str) -> None:
    parser.add_argument(
        "--load",
        dest=load,
        type=Path,
        action="append",
        default=[],
        metavar="FILE_OR_FOLDER",
        help="run your own Python files, and offer their learners and games; may be repeated",
    )


def _add_export(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("target", type=Path, metavar="FOLDER", help="where to write; with --exhibit, an .html file")
    # Given before the command they count too, so these must not replace them.
    _add_own_files(parser, "load_too", argparse.SUPPRESS)
    many: dict[str, Any] = {"nargs": "+", "action": "extend"}
    add("--only", metavar="ID", help="these lessons and decks alone, as wolf or lecture", **many)
    add("--slides", metavar="ID", help="lessons to export as decks, such as your own deck", **many)
    add("--address", metavar="URL", help="where the folder will stand, for the slides' QR codes")
    add("--exhibit", metavar="LINK_OR_FILE", help="export this alone, as one file for an iframe")
    add("--slider", metavar="PATH", help="the settings that it offers, as all.alpha", **many)
    add("--megabytes", type=float, metavar="MB", help="the room for one part's runs")
    add("--seconds", type=float, help="the time for one part's runs")


def _add_handout(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("id", metavar="ID", help="a deck or a lesson, as lecture or wolf")
    add("file", type=Path, metavar="FILE", help="the .html file to write")
    add("--answers", action="store_true", help="with the right answers, Why and solutions")
    add("--notes", action="store_true", help="with the speaker's notes")
    _add_own_files(parser, "load_too", argparse.SUPPRESS)


def _add_tournament(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, metavar="FOLDER", help="each .py file or sub-folder is one entry")
    add("--out", type=Path, default=Path("marks"), metavar="DIR", help="default: marks")
    repeated: dict[str, Any] = {"action": "append", "metavar": "ID"}
    add("--game", help="an id or a file; may be repeated (default: prisoners_dilemma)", **repeated)
    add("--against", help="a learner that every entry also plays; may be repeated", **repeated)
    _add_load(parser, "load_too")
    add("--steps", type=int, metavar="N", help="of one match (default: 5,000; more in large games)")
    add("--seeds", type=int, metavar="N", help="how often each match is played (default: 5)")
    add("--seed", type=int, metavar="N", help="another number gives other matches (default: 0)")
    add("--seconds", type=float, metavar="S", help="an entry's time for one match (default: 20)")
    add("--megabytes", type=int, metavar="MB", help="an entry's memory (default: 1,000)")
    add("--checks", action="store_true", help="also test for rational, convergent and mixed")
    add("--check-steps", type=int, metavar="N", help="of each such test (default: 1,000,000)")
    add("--hide-names", action="store_true", help="show numbers in place of the students' names")
    add("--workers", type=int, metavar="N", help="processes (default: one for each core, up to 8)")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="marl-lab", description="Open MARL Lab in a browser.")
    parser.add_argument("--port", type=int, help="default: 8501, or the next that is free")
    parser.add_argument(
        "--host", default="localhost", help="default: this computer alone; 0.0.0.0 serves a class"
    )
    parser.add_argument("--path", default="", help="serve under this path, behind a proxy")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    _add_own_files(parser, "load", None)
    commands = parser.add_subparsers(dest="command", title="instead of opening the app")
    for name, purpose in [
        ("new", "write a learner to start from"),
        ("check", "test the learners and games in a file, and say how they do"),
    ]:
        commands.add_parser(name, help=purpose, description=purpose).add_argument("file", type=Path)
    purpose = "write the course as static files, for any web space"
    _add_export(commands.add_parser("export", help=purpose, description=purpose))
    purpose = "write a deck or a lesson as one file, for a browser to print or save as PDF"
    _add_handout(commands.add_parser("handout", help=purpose, description=purpose))
    purpose = "mark a folder of students' learners. Their files run with your rights"
    _add_tournament(commands.add_parser("tournament", help=purpose, description=purpose))
    return parser


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # its code page may lack a letter, such as α
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = _parser()
    chosen = parser.parse_args()
    chosen.load += getattr(chosen, "load_too", [])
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
    if chosen.command:
        _in_terminal(chosen)
        return

    flags = [f"--server.address={chosen.host}", f"--server.baseUrlPath={chosen.path}"]
    if chosen.host in ("0.0.0.0", "::"):  # or Streamlit asks the internet for its own address
        flags.append(f"--browser.serverAddress={socket.gethostname()}")
    flags += [f"--server.port={chosen.port}"] if chosen.port else []
    flags += ["--server.headless=true"] if chosen.no_browser else []

    try:
        from streamlit.web import cli  # after the arguments, so that --help answers at once
    except KeyboardInterrupt:
        sys.exit(130)

    cli.main(["run", str(APP_ROOT / "app.py"), *flags], prog_name="streamlit")


if __name__ == "__main__":
    main()
