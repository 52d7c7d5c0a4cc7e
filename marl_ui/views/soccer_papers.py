"""Littman's table and the seminar's bars, computed on a click."""

from typing import Any

import numpy as np
import streamlit as st

from marl_core import studies
from marl_core.studies.soccer import (
    LITTMAN_LEARNERS,
    OPPONENTS,
    PUBLISHED,
    SEMINAR_TRAININGS,
    littman_training,
)
from marl_ui import controls, figures, widgets, work
from marl_ui.bench import Bench
from marl_ui.scenes.charts import heat_map
from marl_ui.scenes.scene import scene
from marl_ui.takeaway import Shown
from marl_ui.views.pictures import show
from marl_ui.views.soccer_matches import JUDGES, show_matches

LITTMAN_NOTES = """
**M** is minimax-Q and **Q** is Q-learning, trained against a **R**andom player or against itself.

**Where we differ from the paper.** Its hand-built player was never published, so that row has
another opponent. Our MM resists its challenger better than the published one. One badly learned
position can decide such a result, so single runs vary widely: we show medians over seeds. We
compute what the paper's test gives on average, and add the exact best response.
"""
SEMINAR_NOTES = """
Each learner trains for 1M steps (**2x**: 2M), is tested six times over 250k more, and keeps its
worst result. PHC(L) always takes WoLF's large step, PHC(W) its small one.

**Where we differ from the paper.** Its order was WoLF 2x, WoLF, then both PHCs. We do not have its
heights or its schedules, and the heights depend much on them. It averaged 50 runs against a trained
challenger.
"""


def _seeds(bench: Bench[Any]) -> int:
    count = widgets.option(bench, "Seeds", "seeds", {n: str(n) for n in (3, 5, 10, 25)})
    controls.seed(bench)
    return int(count)


def littman(bench: Bench[Any], side: Any) -> Shown:
    with side:
        seed, seeds = bench.experiment.seed, _seeds(bench)
        st.markdown(LITTMAN_NOTES)
    if cell := bench.options.cell:
        st.button(
            "Back to the table",
            icon=":material/arrow_back:",
            on_click=bench.attempt,
            args=(lambda: bench.show(cell=None),),
        )
        opponent, learner = OPPONENTS[cell[0]], list(LITTMAN_LEARNERS)[cell[1]]
        return show_matches(bench, {learner: littman_training(learner, seed)}, opponent)

    table = work.table((seed, seeds), studies.littman_study(seed, seeds), ask="Compute the table")
    won, texts = np.full((len(OPPONENTS), len(LITTMAN_LEARNERS)), np.nan), []
    for row, opponent in enumerate(OPPONENTS):
        for column, learner in enumerate(LITTMAN_LEARNERS):
            ours = "…"
            if len(table) and len(
                own := table[(table["learner"] == learner) & (table["opponent"] == opponent)]
            ):
                won[row, column] = own["won"].median()
                ours = f"{won[row, column]:.1f}%\n{own['games'].median():,.0f} games".replace(
                    "nan%", "all drawn"
                )
            theirs = (
                "\npaper: {}%\n({:,} games)".format(*PUBLISHED[opponent][column])
                if opponent in PUBLISHED
                else ""
            )
            texts.append(ours + theirs)
    rows = [f"vs. {opponent}" for opponent in OPPONENTS]
    panel = heat_map(
        "", won, rows, list(LITTMAN_LEARNERS), texts=texts, range=(0, 130), click="cell", aspect=0.9
    )
    words = (
        f"Share of decided games won, and games in 100,000 steps: medians of {seeds} seeds, "
        "above the figures published in the paper. Click a cell to watch."
    )
    picture = scene(panel, words, reserve=260)
    show(bench, picture, "littman", lambda pick: bench.show(cell=(pick["row"], pick["column"])))
    return Shown(picture, lambda: table)


def seminar(bench: Bench[Any], side: Any) -> Shown:
    with side:
        judge = widgets.option(bench, "Tested against", "judge", JUDGES, widgets.menu)
        seed, seeds = bench.experiment.seed, _seeds(bench)
        st.markdown(SEMINAR_NOTES)
    table = work.table(
        (seed, seeds, judge), studies.seminar_study(seed, seeds, judge), ask="Compute the bars"
    )
    if table.empty:
        st.caption("Nine ways to train, each tested against an opponent that has studied it.")
        return Shown()
    results = table.groupby("learner")["won"].agg(["mean", "sem"]).reindex(list(SEMINAR_TRAININGS))
    beyond = results.index.str.contains("against")
    for place, part, title in zip(
        st.columns(2),
        (results[~beyond], results[beyond]),
        ("Self-play", "Beyond self-play"),
        strict=True,
    ):
        with place:
            st.subheader(title, anchor=False)
            bars = part[["mean"]].T
            figures.bars(
                bars, part[["sem"]].T.set_axis(bars.index).fillna(0), "% of games won", mark=50
            )
    order = results[~beyond]["mean"].dropna().sort_values(ascending=False)
    ranking = ", ".join(f"{name} {won:.0f}%" for name, won in order.items())
    st.markdown(f"In self-play: {ranking}. Bars are means over seeds, with their standard errors.")
    return Shown(None, lambda: table)
