"""Links into lessons and talks: a place, then the exhibit that stands there."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from marl_core import Experiment, Refusal
from marl_core.checks import whole_number
from marl_core.games import Game
from marl_exhibits import links, presets
from marl_exhibits.exhibit import Exhibit
from marl_exhibits.lessons.catalogue import catalogue
from marl_exhibits.lessons.demos import Demo, experiment_in
from marl_exhibits.link_reader import Reader, holds_experiment
from marl_exhibits.pages import Page, kind_named, plain_view

OWN_DECK = "own"  # the user's uploaded files, which the browser keeps


class Place(NamedTuple):
    lesson: str
    number: int | None  # of the part or the slide, from 0; None before a talk starts
    answer: int | None = None


def _names(page: Page) -> tuple[str, ...]:
    return ("deck", "slide") if page.id == "present" else ("lesson", "part", "answer")


def place_params(page: Page, place: Place, exhibit: Exhibit | None) -> links.Params:
    where = dict(zip(_names(page), place, strict=False))
    return links.to_params(exhibit, **where, kind=exhibit and exhibit.kind)


def _place(reader: Reader, page: Page) -> tuple[Place, Demo | None]:
    lessons, is_talk = catalogue()[0], page.id == "present"
    lesson, *counts = _names(page)
    first = Place("wolf", None) if is_talk else Place(next(iter(lessons)), 0)

    def count(name: str) -> int | None:
        return reader.field(name, lambda value: whole_number(name, value, 0, 10_000))

    id = reader.unread.pop(lesson, "") or first.lesson
    number, *answer = map(count, counts)
    place = Place(id, first.number if number is None else number, *answer)
    if is_talk and id == OWN_DECK:
        return place, None
    demos = [part.demo for part in lessons[id].parts] if id in lessons else []
    demos = [demo for demo in demos if demo or not is_talk]
    if (number or 0) >= len(demos):
        what = f"{counts[0]} {(number or 0) + 1} of a {lesson} {id!r:.60}"
        reader.problems.append(f"there is no {what}, so this is the first")
        reader.unread.clear()
        place, demos = first, [lessons[first.lesson].parts[0].demo]
    return place, None if place.number is None else demos[place.number]


def _exhibit(reader: Reader, demo: Demo | None) -> Exhibit | None:
    written = experiment_in(demo.exhibit if demo else None)

    def usual(game: Game | None) -> Experiment:
        return written if written and game in (None, written.game) else presets.anywhere(game)

    kind: Any = reader.field("kind", kind_named)
    try:
        if kind:
            return reader.exhibit(kind, usual)
        if holds_experiment(reader.unread):
            return plain_view(reader.experiment(usual))  # version 1 held an experiment alone
    except Refusal as refusal:
        reader.problems.append(f"the link's exhibit was left out: {refusal}")
    return None


def read_place(page: Page, params: Mapping[str, str]) -> tuple[Place, Exhibit | None, list[str]]:
    """A lesson keeps its own exhibit, and takes from a link only where its controls stand."""
    reader = Reader(params)
    place, demo = _place(reader, page)
    exhibit = _exhibit(reader, demo)
    if demo:
        exhibit = demo.following(exhibit)
    elif place.lesson != OWN_DECK or place.number is None:
        exhibit = None
    return place, exhibit, reader.finish(place_params(page, place, exhibit))
