"""Reading a lesson file."""

import functools
import re
import tomllib
from collections.abc import Iterator
from typing import Any, NamedTuple

from marl_core import Refusal
from marl_core.checks import text_of
from marl_exhibits.assets import asset
from marl_exhibits.lessons.demos import Demo, read_demo

TERM = re.compile(r"\[\[(?:([^\[\]|]+)\|)?([^\[\]|]+)\]\]")  # [[term]] or [[as written|term]]
_ANSWER = re.compile(r"- \[([ xX])\] (.+)")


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


def _toml(source: str) -> dict[str, Any]:
    try:
        repr(given := tomllib.loads(source))  # messages quote values, and Python limits digits
    except tomllib.TOMLDecodeError as error:
        raise Refusal(str(error)) from None
    except (ValueError, RecursionError):
        raise Refusal("a value here has too many digits or brackets") from None
    return given


def _block(first_line: int, lines: Iterator[tuple[int, str]]) -> Demo:
    """Empty lines stand in for those above, so that TOML's line numbers are the file's."""
    source = ["\n" * (first_line - 1)]
    for _, line in lines:
        if line.strip() == "```":
            try:
                return read_demo(_toml("\n".join(source)))
            except Refusal as error:
                raise Refusal(f"line {first_line}: {error}") from None
        source.append(line)
    raise Refusal(f"line {first_line}: this experiment has no closing ```")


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
                raise Refusal(f"line {number}: a part holds one experiment; start another with ##")
            demo = _block(number, lines)
        elif line.strip().lower() == "### why":
            prose = why
        elif answer := _ANSWER.fullmatch(line.strip()):
            right += [] if answer[1] == " " else [len(answers)]
            answers.append(answer[2])
        else:
            for _, term in TERM.findall(line):
                if term.lower() not in glossary():
                    raise Refusal(f"line {number}: the glossary has no term {term!r}")
            prose.append(line)
    if answers and (len(right) != 1 or len(set(answers)) < len(answers)):
        raise Refusal(f"line {start}: give different answers, and mark exactly one with [x]")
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
        raise Refusal(
            f"line {opening[0][0] if opening else 1}: a lesson starts with '# ' and its title"
        )
    if len(opening) > 1 or not starts:
        raise Refusal(f"line {opening[:2][-1][0]}: after the title, start a part with '## '")
    parts = (
        _part(lines[start:end])
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
    )
    return Lesson(opening[0][1][2:].strip(), tuple(parts))
