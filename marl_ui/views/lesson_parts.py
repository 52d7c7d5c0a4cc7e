"""One part of a lesson: predict, run, read why."""

from typing import Any

import numpy as np
import streamlit as st

from marl_core import Experiment, games
from marl_ui import controls, html_tables, lessons, presets
from marl_ui.bench import Bench, open_in
from marl_ui.lessons import Demo, Part
from marl_ui.scenes import episodes, pieces
from marl_ui.scenes.scene import scene
from marl_ui.shell import page_file
from marl_ui.text import plain, problem
from marl_ui.views.pictures import show
from marl_ui.views.stage import Measure


def place(bench: Bench[Any], route: list[tuple[str, int]]) -> tuple[str, int]:
    """The lesson and the part that the student is at."""
    wanted = bench.options.lesson, bench.options.part
    if wanted[0] and wanted not in route:
        problem(f"there is no part {wanted[1] + 1} of a lesson {wanted[0]!r}, so this is the first")
    return wanted if wanted in route else route[0]


def load(bench: Bench[Any], demo: Demo | None) -> None:
    """Keep the page's experiment if it is the demo's, with only its controls moved."""
    if demo is None:
        return
    expected, actual = demo.experiment, bench.experiment
    kinds = [(own.game, [learner.id for learner in own.learners]) for own in (expected, actual)]
    if kinds[0] == kinds[1]:
        for path in demo.controls:
            if (value := actual.value_of(path)) != expected.value_of(path):
                expected = expected.with_setting(path, value)
    bench.set(expected)
    bench.publish()


def prose(text: str, key: str) -> None:
    """Terms are bold, and their meanings a click away underneath."""
    st.markdown(lessons.TERM.sub(lambda term: f"**{term[1] or term[2]}**", text))
    terms = dict.fromkeys(term for _, term in lessons.TERM.findall(text))
    if terms:
        with st.container(horizontal=True, gap="xsmall"):
            for term in terms:
                with st.popover(
                    term, type="tertiary", icon=":material/menu_book:", key=f"{key}:{term}"
                ):
                    st.markdown(lessons.glossary()[term.lower()], width=380)


def ask(bench: Bench[Any], part: Part) -> bool:
    """Whether the student has made a prediction, or none is wanted."""
    answer = bench.options.answer
    if part.right is None:
        return True
    if answer is None or answer >= len(part.answers):
        st.caption("Make your prediction, then watch.")
        for index, words in enumerate(part.answers):
            choose = lambda index=index: bench.show(answer=index)  # noqa: E731
            st.button(words, width="stretch", wrap=True, on_click=bench.attempt, args=(choose,))
        return False
    if answer == part.right:
        st.success(f"**Well predicted.** {part.answers[answer]}", icon=":material/check:")
    else:
        st.info(f"You said: {part.answers[answer]}\n\n**In fact:** {part.answers[part.right]}")
    return True


def set_up(bench: Bench[Any], experiment: Experiment) -> None:
    """What is about to be played, without giving the result away."""
    game = experiment.game
    if game.episodic:
        cells = np.array([pieces.cells_of(game, game.display_state)], float)
        board = pieces.empty_board(game, episodes.line_up(experiment)) | {"cells": cells}
        show(
            bench,
            scene(board, f"{game.name}. The run starts when you have made your prediction."),
            "stage",
        )
        return
    with st.container(
        border=True, height=420, horizontal_alignment="center", vertical_alignment="center"
    ):
        st.subheader(plain(game.name), anchor=False, width="content")
        st.html(html_tables.payoffs(games.stage_game(game), large=True), width="content")
        st.markdown(episodes.line_up(experiment), width="content")
        st.caption(
            "Player 1 picks the row, and gets the first payoff. Best responses are underlined.",
            width="content",
        )


def demo_controls(bench: Bench[Any], demo: Demo) -> None:
    for path in demo.controls:
        owner = f" of Player {path[1]}" if path.startswith("p") else ""
        controls.setting(bench, path, owner)


def findings(demo: Demo, measure: Measure) -> bool:
    """What this run measured. Returns whether a challenge is met, or there is none."""
    if demo.claims:
        labels = {claim.outcome: claim.label for claim in demo.claims}
        st.caption(
            "In this run: "
            + "; ".join(f"{plain(label)} **{measure(id):z.2f}**" for id, label in labels.items())
            + "."
        )
    if not (goal := demo.goal):
        return True
    value = measure(goal.outcome)
    words = (
        f"{plain(goal.label)} is **{value:z.2f}**, and must be "
        f"{'above' if goal.above else 'below'} {goal.bound:g}."
    )
    if goal.holds(value):
        st.success(f"**Solved.** {words}", icon=":material/emoji_events:")
    else:
        st.info(f"**Not yet.** {words}", icon=":material/flag:")
    return goal.holds(value)


def way_out(bench: Bench[Any], demo: Demo) -> None:
    if st.button("Open the full page", icon=":material/open_in_full:", type="tertiary"):
        if demo.page:
            st.switch_page(page_file(demo.page))
        open_in(presets.page_for(bench.experiment.game), bench.experiment)
