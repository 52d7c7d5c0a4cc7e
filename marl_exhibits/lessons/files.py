"""Lessons are Markdown files with experiments in them. docs/extending.md has the format."""

import contextlib
import functools
import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from marl_core import Experiment, games, learners, outcomes, training
from marl_core.checks import text_of
from marl_core.games.numbers import read_number
from marl_core.studies.sweeps import varied
from marl_ui import presets
from marl_ui.paths import ASSETS, asset

TERM = re.compile(r"\[\[(?:([^\[\]|]+)\|)?([^\[\]|]+)\]\]")  # [[term]] or [[as written|term]]
_ANSWER = re.compile(r"- \[([ xX])\] (.+)")
_KEYS = (
    "game",
    "learners",
    "steps",
    "seed",
    "show",
    "controls",
    "claims",
    "goal",
    "solution",
    "page",
)
_PAGES = (
    "playground",
    "soccer",
    "gridworlds",
    "gradient",
    "games",
    "mixed_groups",
    "algorithms",
    "spirals",
)


class Claim(NamedTuple):
    outcome: str
    label: str
    above: bool
    bound: float

    def holds(self, value: float) -> bool:
        return value > self.bound if self.above else value < self.bound


class Demo(NamedTuple):
    experiment: Experiment
    show: str = "run"
    controls: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()  # true of the experiment as written
    goal: Claim | None = None  # for the student to make true
    solution: Experiment | None = None
    page: str = ""  # where to go on from here


class Part(NamedTuple):
    title: str
    text: str
    answers: tuple[str, ...]
    right: int | None
    demo: Demo | None
    why: str


class Lesson(NamedTuple):
    title: str
    parts: tuple[Part, ...]


@functools.cache
def glossary() -> dict[str, str]:
    entries = re.findall(r"^## (.+)\n+((?:.+\n?)+)", asset("glossary.md"), re.MULTILINE)
    return {term.lower(): meaning.strip() for term, meaning in entries}


def measurable(experiment: Experiment) -> dict[str, str]:
    """The label of each outcome that a claim may name."""
    if not experiment.game.episodic:
        return {id: own.label for id, own in outcomes.outcomes_of(experiment.game).items()}
    return training.ZERO_SUM_SCORES if experiment.game.zero_sum else training.TEAM_SCORES


def _claim(text: Any, experiment: Experiment) -> Claim:
    match = re.fullmatch(r"\s*(\w+)\s*([<>])\s*(\S+)\s*", str(text))
    if not match or (bound := read_number(match[3])) is None:
        raise ValueError(f'write a claim like "gap < 0.1", not {text!r}')
    if match[1] not in (known := measurable(experiment)):
        raise ValueError(f"there is no outcome {match[1]!r} here; choose from {', '.join(known)}")
    return Claim(match[1], known[match[1]], match[2] == ">", bound)


def _described(value: Any) -> Any:
    return {"id": value} if isinstance(value, str) else value


def _demo(given: dict[str, Any]) -> Demo:
    if unknown := set(given) - set(_KEYS):
        raise ValueError(f"there is no key {min(unknown)!r}; the keys are {', '.join(_KEYS)}")
    if not {"game", "learners"} <= set(given):
        raise ValueError("an experiment needs a game and learners")
    game = games.from_dict(_described(given["game"]))
    seated = [learners.from_dict(_described(own)) for own in given["learners"]]
    experiment = Experiment(
        game, seated, given.get("steps", training.usual_steps(game)), given.get("seed", 0)
    )
    presets.check_showable(experiment)

    shows = ("run", "position", "challenger") if isinstance(game, games.Soccer) else ("run",)
    for key, allowed in [
        ("show", shows if game.episodic else ("run", "insides")),
        ("page", _PAGES),
    ]:
        if key in given and given[key] not in allowed:
            raise ValueError(f"{key} must be one of {', '.join(allowed)}, not {given[key]!r}")
    controls = tuple(dict.fromkeys(map(str, given.get("controls", ()))))
    for path in set(controls) - {"steps"}:
        experiment.setting(path)
    if ("goal" in given) != ("solution" in given):
        raise ValueError("a challenge needs both a goal and a solution")
    if not set(solution := dict(given.get("solution", {}))) <= set(controls):
        raise ValueError("the solution may change only what the controls offer")
    claims = tuple(_claim(text, experiment) for text in given.get("claims", ()))
    demo = Demo(experiment, given.get("show", "run"), controls, claims, page=given.get("page", ""))
    if "goal" not in given:
        return demo
    return demo._replace(
        goal=_claim(given["goal"], experiment), solution=varied(experiment, solution)
    )


@contextlib.contextmanager
def _at(line: int) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        raise ValueError(f"line {line}: {error}") from None


def _block(first_line: int, lines: Iterator[tuple[int, str]]) -> Demo:
    """Empty lines stand in for those above, so that TOML's line numbers are the file's."""
    source = ["\n" * (first_line - 1)]
    for _, line in lines:
        if line.strip() == "```":
            with _at(first_line):
                return _demo(tomllib.loads("\n".join(source)))
        source.append(line)
    raise ValueError(f"line {first_line}: this experiment has no closing ```")


def _part(numbered: list[tuple[int, str]]) -> Part:
    lines = iter(numbered)
    start, title = next(lines)
    text: list[str] = []
    why: list[str] = []
    answers: list[str] = []
    right, demo, prose = [], None, text
    for number, line in lines:
        if line.strip().lower() == "```toml":
            if demo:
                raise ValueError(
                    f"line {number}: a part holds one experiment; start another with ##"
                )
            demo = _block(number, lines)
        elif line.strip().lower() == "### why":
            prose = why
        elif answer := _ANSWER.fullmatch(line.strip()):
            right += [len(answers)] * (answer[1] != " ")
            answers.append(answer[2])
        else:
            for _, term in TERM.findall(line):
                if term.lower() not in glossary():
                    raise ValueError(f"line {number}: the glossary has no term {term!r}")
            prose.append(line)
    if answers and (len(right) != 1 or len(set(answers)) < len(answers)):
        raise ValueError(f"line {start}: give different answers, and mark exactly one with [x]")
    return Part(
        title[3:].strip(),
        "\n".join(text).strip(),
        tuple(answers),
        right[0] if right else None,
        demo,
        "\n".join(why).strip(),
    )


def parse(content: str | bytes) -> Lesson:
    lines = list(enumerate(text_of(content).splitlines(), 1))
    starts = [index for index, (_, line) in enumerate(lines) if line.startswith("## ")]
    opening = [
        (number, line) for number, line in lines[: min(starts, default=len(lines))] if line.strip()
    ]
    if not opening or not opening[0][1].startswith("# "):
        raise ValueError(
            f"line {opening[0][0] if opening else 1}: a lesson starts with '# ' and its title"
        )
    if len(opening) > 1 or not starts:
        raise ValueError(f"line {opening[:2][-1][0]}: after the title, start a part with '## '")
    parts = (
        _part(lines[start:end])
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
    )
    return Lesson(opening[0][1][2:].strip(), tuple(parts))


@functools.lru_cache(maxsize=128)
def _read(path: Path, _modified: float) -> Lesson:
    return parse(path.read_bytes())


def catalogue() -> tuple[dict[str, Lesson], list[str]]:
    """The lessons by id, and what is wrong with those that cannot be read."""
    folders = [ASSETS / "lessons", *map(Path, filter(None, [os.environ.get("MARL_LAB_LESSONS")]))]
    found, broken = {}, []
    for path in (path for folder in folders for path in sorted(folder.glob("*.md"))):
        try:
            found[re.sub(r"^\d+-", "", path.stem)] = _read(path, path.stat().st_mtime)
        except (ValueError, OSError) as error:
            broken.append(f"the lesson {path.name} was left out: {error}")
    return found, broken
