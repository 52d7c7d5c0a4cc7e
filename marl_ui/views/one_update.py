"""One step in slow motion. Every number is read from the run itself."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import streamlit as st

from marl_core import Experiment, games
from marl_core.inspector import Moment
from marl_core.learners import Update
from marl_core.learners.policies import other_seats
from marl_ui import controls, html_tables, widgets, work
from marl_ui.bench import Bench
from marl_ui.scenes.insides import BOOKKEEPING, title_of
from marl_ui.takeaway import Shown
from marl_ui.text import plain


def _entry_names(experiment: Experiment, seat: int, table: str, width: int) -> list[str]:
    game = experiment.game
    actions, joints = game.action_names[seat], games.joint_action_names(game)
    if table in ("model", "second_model"):
        return list(game.action_names[other_seats(seat)[table == "second_model"]])
    if table == "regrets":
        return [f"{played} → {instead}" for played in actions for instead in actions]
    if width == len(actions):
        return list(actions)
    if width == len(joints):
        return joints
    if width == game.players * len(joints):
        return [f"Q{player + 1}({joint})" for player in range(game.players) for joint in joints]
    return [str(entry + 1) for entry in range(width)]


def _tables(experiment: Experiment, update: Update) -> Iterator[str]:
    for name, before in update.before.items():
        after = update.after[name]
        if name in BOOKKEEPING or not len(after):
            continue
        names = _entry_names(experiment, update.seat, name, len(after))
        shown = np.flatnonzero((before != after) | (len(after) <= 9))[:16]
        cells = [
            [
                html_tables.cell(f"{before[i]:.6g}"),
                html_tables.cell(f"{after[i]:.6g}", before[i] != after[i]),
            ]
            for i in shown
        ]
        caption = title_of(name) + " (changed entries)" * (len(shown) < len(after))
        if cells:
            yield html_tables.table(caption, [names[i] for i in shown], ["before", "after"], cells)


def explain(experiment: Experiment, moment: Moment, seat: int) -> None:
    game, update, learner = experiment.game, moment.updates[seat], experiment.learners[seat]
    deeds = [
        f"**{game.player_names[own.seat]}** played "
        f"**{plain(game.action_names[own.seat][own.action])}** "
        f"and got **{own.reward + 0.0:g}**."
        for own in moment.updates
    ]
    if game.state_count > 1:
        deeds.insert(0, f"The state was ({plain(games.joint_action_names(game)[moment.state])}).")
    st.markdown(" ".join(deeds))
    lines = learner.worked(update)
    for number, (words, latex) in enumerate(lines, 1):
        aligned = "aligned" if "&" in latex else "gathered"
        st.markdown(f"{number}\\. {words}")
        st.latex(rf"\begin{{{aligned}}} {latex} \end{{{aligned}}}")
    if not lines:
        st.markdown(learner.summary)
    st.html(html_tables.side_by_side(_tables(experiment, update)))


def show(bench: Bench[Any]) -> Shown:
    experiment = bench.experiment
    step = min(bench.options.step, experiment.steps)

    def go(to: int) -> None:
        bench.show(step=min(max(to, 1), experiment.steps))

    with st.container(horizontal=True, vertical_alignment="center"):
        seat = controls.seat_switch(bench)
        st.markdown("Step", width="content")
        widgets.control(
            bench,
            st.number_input,
            "Step",
            step,
            go,
            step=1,
            width=110,
            label_visibility="collapsed",
        )
        st.button("Back", shortcut="Left", on_click=bench.attempt, args=(go, step - 1))
        st.button(
            "Next", shortcut="Right", on_click=bench.attempt, args=(go, step + 1), type="primary"
        )
    if moment := work.moment(experiment, step - 1):
        explain(experiment, moment, seat)
    return Shown()
