"""Putting any exhibit on the page: its work, its picture, its notes and its sentence."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from marl_core import Refusal
from marl_core.homework.lengths import why_slow
from marl_exhibits.display import Block, Columns, Display, Html
from marl_exhibits.exhibit import Exhibit
from marl_exhibits.own_learners import kinds_in
from marl_exhibits.scenes import player
from marl_exhibits.scenes.scene import Scene, essentials
from marl_exhibits.tasks import Results, Stages
from marl_exhibits.words import plain
from marl_ui import components
from marl_ui.jobs.following import follow
from marl_ui.state import problems
from marl_ui.state.screen import PageScreen
from marl_ui.state.session import kept


@dataclass
class _LastPicture:
    key: str = ""
    data: str = ""


def play(
    scene: Scene | None,
    description: str,
    key: str,
    on_pick: Callable[[dict[str, Any]], object] = lambda _: None,
) -> None:
    """Without a scene the last one stays, so that the picture is never blank during a run."""
    last = kept(_LastPicture)
    if scene:
        last.key, last.data = key, player.as_json(scene, description)
    if last.key == key:
        components.mount("player", last.data, lambda pick: problems.attempt(on_pick, pick), key)


def write(blocks: Iterable[Block]) -> None:
    for block in blocks:
        if isinstance(block, Columns):
            for column, half in zip(st.columns(2, gap="large"), block, strict=True):
                with column:
                    write(half)
        elif isinstance(block, Html):
            st.html(block.source)
        else:
            st.markdown(block.source)


def _computed(exhibit: Exhibit, key: str, more: Stages) -> tuple[Display, Results]:
    try:
        results = follow(key, [*exhibit.work(), *more], exhibit.start_label)
        return exhibit.display(results), results
    except Refusal as refusal:
        problems.warn(refusal)
        kept(_LastPicture).key = ""
        return Display(), Results()


def _lay_out(
    display: Display, words: str, draw: Callable[[], None], above_notes: Callable[[], object]
) -> None:
    """Words come after a picture, and before notes that stand alone."""
    if display.scene and display.notes:
        left, right = st.columns(2, gap="large")
        with left:
            above_notes()
            write(display.notes)
            st.markdown(plain(words))
        with right:
            draw()
        return
    draw()
    if words:
        st.markdown(plain(words))
    write(display.notes)


def show_page(screen: PageScreen[Exhibit], above_notes: Callable[[], object] = str) -> Display:
    """With clicks, which lead to other exhibits."""
    exhibit, key = screen.exhibit, f"{screen.page.id}:{screen.exhibit.kind}"
    display, _ = _computed(exhibit, key, [])
    scene = display.scene and display.scene | {"place": screen.page.id}

    def picked(pick: dict[str, Any]) -> None:
        if display.pick:
            screen.follow(display.pick(pick))

    words = f"{display.sentence} {display.hint}".strip()
    _lay_out(display, words, lambda: play(scene, display.sentence, key, picked), above_notes)
    for line in why_slow(kinds_in(dict(exhibit).values())):
        st.caption(plain(line))
    return display


def show_part(
    exhibit: Exhibit, key: str, room: Scene, more: Stages, has_sentence: bool = True
) -> tuple[Display, Results]:
    """In a lesson or on a slide, where only the controls change it."""
    display, results = _computed(exhibit, key, more)
    scene = display.scene and display.scene | room | {"place": key, "interactive": False}
    if scene:
        scene["layout"] = essentials(scene["layout"])
    words = display.sentence if has_sentence or not scene else ""
    _lay_out(display, words, lambda: play(scene, display.sentence, key), str)
    return display, results
