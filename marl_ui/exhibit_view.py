"""Putting any exhibit on the page: its work, its picture, its notes and its sentence."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import filterfalse
from typing import Any

import streamlit as st

from marl_core import Refusal
from marl_core.engine.run_length import why_slow
from marl_core.homework.versions import is_outdated
from marl_exhibits.display import Block, Columns, Display, Html, Offer
from marl_exhibits.exhibit import Exhibit
from marl_exhibits.lessons import flow
from marl_exhibits.lessons.files import Part
from marl_exhibits.scenes.scene import Scene
from marl_exhibits.tasks import Results, Stages
from marl_exhibits.text.user_learners import kinds_in
from marl_exhibits.text.words import plain
from marl_ui import components, explore
from marl_ui.controls import widgets
from marl_ui.jobs import previews
from marl_ui.jobs.session_jobs import follow
from marl_ui.jobs.turns import TURNS
from marl_ui.state import dragging, problems, sent_parts
from marl_ui.state.screen import PageScreen, Screen
from marl_ui.state.session import rerun, session_value, stop_if_newer_request

Show = Callable[[Display, Scene], None]  # with additions to its scene

# While this is on the page, `assets/app.css` dims the picture and says that it is out of date.
OUTDATED = '<div class="outdated"></div>'


@dataclass
class _LastShown:
    key: str = ""
    exhibit: Exhibit | None = None
    scene: Scene | None = None
    rounds: Callable[[], Scene] | None = None


def play(
    scene: Scene | None,
    description: str,
    key: str,
    on_message: Callable[[dict[str, Any]], object] = lambda _: None,
) -> None:
    def heard(message: dict[str, Any]) -> None:
        if "resend" in message:
            sent_parts.forget()
            return
        if "explore" in message:
            explore.open_for(key, message["explore"])
        else:
            problems.attempt(on_message, message)
        rerun()  # the whole page, where the picture is in a fragment

    if scene:
        components.mount("player", sent_parts.message_for(scene, description), heard, key)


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


def _computed(exhibit: Exhibit, view: str, more: Stages, may_wait: bool) -> tuple[Display, Results]:
    try:
        results = follow(view, [*exhibit.work(), *more], exhibit.start_label if may_wait else "")
        display = exhibit.display(results)
        scene = display.scene and display.scene | {"caption": exhibit.caption}  # for its PNG
        return replace(display, scene=scene), results
    except Refusal as refusal:
        problems.warn(refusal)
        return Display(), Results()


def _lay_out(
    display: Display, words: str, draw: Callable[[], None], above_notes: Callable[[], object]
) -> None:
    """Words come after a picture, and before notes that stand alone."""
    if display.scene and display.notes and display.has_notes_beside:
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


def _can_follow(exhibit: Exhibit) -> bool:
    with contextlib.suppress(Refusal):  # which the page has reported
        return previews.can_follow(exhibit.work())
    return False


def _preview(before: Exhibit, display: Display) -> Display | None:
    """What letting go would show, unless it is refused or takes too long to follow."""
    with contextlib.suppress(Refusal), TURNS.drag(while_waiting=stop_if_newer_request):
        if not (exhibit := dragging.wanted(display)):
            return None
        exhibit = exhibit.dragged_from(before)
        dragging.rewrite_for(exhibit)
        if results := previews.at_once(exhibit.work(), while_waiting=stop_if_newer_request):
            return exhibit.display(results)
    return None


def _follow_drags(exhibit: Exhibit, display: Display, show: Show) -> None:
    """Only this part of the page runs again during a drag."""
    latest, changes = display, problems.attempts_made()

    @st.fragment
    def follow_drag() -> None:
        nonlocal latest
        # A quick release can reach us in one message with the drag, which runs only this part.
        if problems.attempts_made() != changes:
            rerun()
        is_held = dragging.is_held()
        if not is_held:
            dragging.rewrite_for(exhibit)
        shown = _preview(exhibit, display) if is_held else display
        latest = shown or latest
        dragging.answer(is_shown=bool(shown))
        with st.container(key="shown", gap="xsmall"):
            show(latest, {"held": True} if is_held else {})

    if _can_follow(exhibit):
        follow_drag()
    else:
        with st.container(key="shown", gap="xsmall"):
            show(display, {})


def _stage(
    exhibit: Exhibit, key: str, show: Show, checks: Stages, is_slide: bool = False
) -> tuple[Display, Results]:
    """Every exhibit is shown through here, so that a picture of other settings is always marked.

    Such a picture stays only while its successor is being computed.
    """
    last = session_value(_LastShown)
    # The browser shows the old picture for as long as this run waits for the work.
    mark = st.empty() if last.exhibit in (None, exhibit) else st.html(OUTDATED)
    # All slides are one view, so that the work of one that is left ends or goes to the back.
    display, results = _computed(exhibit, "slide" if is_slide else key, checks, not is_slide)
    if results.is_under_way and display == Display() and last.key == key and last.scene:
        mark.html(OUTDATED)
        outdated = Display(scene=last.scene | {"interactive": False}, rounds=last.rounds)
        _follow_drags(exhibit, outdated, show)
    else:
        _follow_drags(exhibit, display, show)
        last.key, last.exhibit, last.scene = key, exhibit, display.scene
        last.rounds = display.rounds
        mark.empty()
    return display, results


def _take_options(screen: Screen[Exhibit], message: dict[str, Any]) -> None:
    """What the user has set in the player itself, such as a checkpoint or a cube's angle."""
    if changes := screen.exhibit.changes_from_player(message.get("options", {})):
        screen.change(**changes)


def _show_offer(screen: PageScreen[Exhibit], offer: Offer) -> None:
    words, button = st.columns([4, 1], vertical_alignment="center")
    words.markdown(plain(offer.words))
    with button:
        widgets.button(offer.label, screen.open_game, offer.game, offer.view, type="primary")


def show_page(screen: PageScreen[Exhibit], above_notes: Callable[[], object] = str) -> Display:
    """With clicks, which lead to other exhibits."""
    exhibit = screen.exhibit
    # A detail counts as another view, so the work behind the whole is kept while it is open.
    key = f"{screen.page.id}:{exhibit.kind}{':detail' if exhibit.is_detail else ''}"
    display = Display()

    def heard(message: dict[str, Any]) -> None:
        if "options" in message:
            _take_options(screen, message)
        # A click on an outdated picture would undo the change since, such as a payoff just typed.
        elif display.pick and screen.exhibit == exhibit:
            screen.follow(display.pick(message))

    def show(shown: Display, more: Scene) -> None:
        scene = shown.scene and shown.scene | more | {"place": screen.page.id}
        scene = scene and scene | explore.offer(scene)
        if scene and shown.rounds:
            scene["rounds"] = shown.rounds()
        words = f"{shown.sentence} {shown.hint}".strip()
        _lay_out(shown, words, lambda: play(scene, shown.sentence, key, heard), above_notes)

    display, _ = _stage(exhibit, key, show, [])
    if explore.is_open(key):
        explore.show(display.scene)
    if display.offer:
        _show_offer(screen, display.offer)
    for line in why_slow(filterfalse(is_outdated, kinds_in(dict(exhibit).values()))):
        st.caption(plain(line))
    return display


def _play_fixed(
    screen: Screen[Exhibit], scene: Scene | None, description: str, key: str, more: Scene
) -> None:
    """In a lesson or on a slide, only the controls change the picture. Clicks do nothing."""
    fixed = scene and scene | more | {"place": key, "interactive": False}
    play(fixed, description, key, partial(_take_options, screen))


def show_part(
    screen: Screen[Exhibit], key: str, room: Scene, checks: Stages, part: Part | None = None
) -> tuple[Display, Results]:
    def show(display: Display, more: Scene) -> None:
        shown = flow.lesson_display(display, part)
        if part:  # a frame in another site is too small for a dialog
            more = more | explore.offer(shown.scene)
        draw = partial(_play_fixed, screen, shown.scene, display.sentence, key, room | more)
        _lay_out(shown, shown.sentence, draw, str)

    display, results = _stage(screen.exhibit, key, show, checks)
    if explore.is_open(key):
        explore.show(flow.lesson_display(display, part).scene)
    return display, results


def show_slide(screen: Screen[Exhibit], key: str, slide: Part, is_still: bool = False) -> None:
    still = {"held": True} if is_still else {}

    def show(display: Display, more: Scene) -> None:
        try:
            shown = flow.slide_display(slide, display)
        except Refusal as refusal:
            st.warning(plain(f"This slide cannot be shown: {refusal}"))
            return
        shape = flow.slide_shape(shown)
        written = drawn = st.container(key=shape)  # for the style sheet
        if shape == "beside-notes":
            written, drawn = drawn.columns(2, gap="large")
        with drawn:
            _play_fixed(screen, shown.scene, display.sentence, key, more | still)
        if shown.notes:
            with written.container(key="notes"):
                write(shown.notes)

    _stage(screen.exhibit, key, show, [], is_slide=True)
