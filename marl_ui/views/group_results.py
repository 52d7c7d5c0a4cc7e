"""The three pictures of the mixed-groups study, and its verdict."""

import dataclasses
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from marl_core import games, studies
from marl_core.studies import CRITERIA, MixedGroups
from marl_ui import figures, work
from marl_ui.bench import Bench, open_in
from marl_ui.player import Pick
from marl_ui.scenes.charts import heat_map, span
from marl_ui.scenes.scene import Scene, column, scene
from marl_ui.text import listed
from marl_ui.views.pictures import show

QUICK_STEPS = 2_000
MAP_WIDTH = 12
MEANINGS = """
Each play is judged on its last fifth.

- **Convergence:** its policy stays within 0.05. Regret matching's never does: it switches for ever.
- **Final reward**, **welfare** (the sum of rewards) and **fairness** (their product) are shares of
  the most that the game allows.
- **Nash:** everyone's mean policy earns 95% of its best reply.
- **Pareto-optimal:** no lottery over outcomes gives everyone more than 0.1 extra.
- **Welfare-** and **fairness-optimal:** within 5% of the maximum.

The thresholds are our choices, and each learner has its default settings.
"""


def results(design: MixedGroups) -> pd.DataFrame:
    """Short plays first; each game's rows give way to full ones as those arrive."""
    quick = dataclasses.replace(design, steps=QUICK_STEPS, sweeps=1)
    with st.container():
        rough = work.table(quick, quick.study(), patience=0.5, slot="quick").assign(
            steps=QUICK_STEPS
        )
        if len(rough) and rough["game"].nunique() == design.game_count:
            full = work.table(design, design.study()).assign(steps=design.steps)
            if len(full):
                return pd.concat(
                    [full, rough[~rough["game"].isin(full["game"])]], ignore_index=True
                )
    return rough


def verdict(table: pd.DataFrame) -> str:
    leaders = studies.leaders(table)
    shared = Counter(name for names in leaders.values() for name in names)
    always = [name for name, count in shared.items() if count == len(CRITERIA)]
    sole = {
        name: [CRITERIA[criterion] for criterion, names in leaders.items() if names == [name]]
        for name in shared
    }
    outright = "; ".join(f"{name} on {listed(own)}" for name, own in sole.items() if own)
    detail = (
        f" Ahead beyond doubt: {outright}." if outright else " Nobody leads any criterion alone."
    )
    if len(always) != 1:
        words = (
            f"{listed(always)} are all level with the best"
            if always
            else "nobody is level with the best"
        )
        return f"**No clear winner:** {words} on every criterion.{detail}"
    if len(sole[always[0]]) > len(CRITERIA) / 2:
        return (
            f"**{always[0]} wins here,** unlike in the lecture: no other beats it on "
            f"anything.{detail}"
        )
    return (
        f"**{always[0]} has the edge,** but no clear win: it is ahead or level on "
        f"everything.{detail}"
    )


def overall(design: MixedGroups, table: pd.DataFrame) -> None:
    scores, margins = (
        part.reindex(design.names).rename(columns=CRITERIA) for part in studies.overall(table)
    )
    figures.bars(scores, margins, "% of the highest possible")
    st.markdown(f"{verdict(table)} Whiskers are 95% margins over the games.")


def _open_play(design: MixedGroups, rows: pd.DataFrame, criterion: str) -> None:
    """Of the plays behind a cell, the one nearest to the cell's mean."""
    if len(rows):
        scores = rows[criterion].astype(float)
        play = rows.iloc[int((scores - scores.mean()).abs().argmin())]
        experiment = design.experiment(play["sweep"], play["game"], play["play"])
        st.session_state["play to open"] = experiment.but(steps=play["steps"])


def open_picked_play() -> None:
    if experiment := st.session_state.pop("play to open", None):
        open_in("playground", experiment)


def who_against_whom(
    bench: Bench[Any], design: MixedGroups, table: pd.DataFrame, criterion: str
) -> Scene:
    tested = table[table["tested"]]
    if design.players == 3:  # a row counts for each of its two companions
        tested = tested.assign(opponent=tested["opponent"].str.split(" + ", regex=False)).explode(
            "opponent"
        )
    means = tested.groupby(["learner", "opponent"])[criterion].mean().unstack()
    shares = (100 * means.reindex(index=design.names, columns=design.names)).round(0)
    title = f"{CRITERIA[criterion]}, in %"
    panel = heat_map(
        title,
        shares,
        design.names,
        design.names,
        rowTitle="Learner",
        columnTitle="Playing with",
        click="pair",
    )
    best, worst = (
        np.unravel_index(find(shares), shares.shape) for find in (np.nanargmax, np.nanargmin)
    )
    words = (
        f"Highest: {design.names[best[0]]} with {design.names[best[1]]}. Lowest: "
        f"{design.names[worst[0]]} "
        f"with {design.names[worst[1]]}. Click a cell to open its most typical play."
    )

    def watch(pick: Pick) -> None:
        pair = (tested["learner"] == design.names[pick["row"]]) & (
            tested["opponent"] == design.names[pick["column"]]
        )
        _open_play(design, tested[pair], criterion)

    picture = scene(panel, words, reserve=275)
    show(bench, picture, "pairs", watch)
    return picture


def game_map(bench: Bench[Any], design: MixedGroups, table: pd.DataFrame, criterion: str) -> Scene:
    ordinal = games.ordinal_2x2()
    shares = 100 * table.groupby("game")[criterion].mean().reindex(range(len(ordinal))).to_numpy(
        float
    )
    kinds = {"No conflict": False, "Conflict": True}
    members = {
        kind: [index for index, game in enumerate(ordinal) if games.has_conflict(game) == conflict]
        for kind, conflict in kinds.items()
    }

    def text(index: int) -> str:
        rows = [
            "  ".join(f"{a:g},{b:g}" for a, b in row)
            for row in np.moveaxis(ordinal[index].payoffs, 0, -1)
        ]
        return "\n".join([f"{shares[index]:.0f}%".replace("nan%", "…"), *rows])

    panels = []
    for kind, own in members.items():
        rows = -(-len(own) // MAP_WIDTH)
        values = np.full(rows * MAP_WIDTH, np.nan)
        values[: len(own)] = shares[own]
        scores = table[table["game"].isin(own)][criterion]
        title = f"{kind}: {len(own)} games"
        title += f", {CRITERIA[criterion]} {scores.mean():.0%}" if len(scores) else ""
        look = {"range": span(shares), "weight": rows + 0.45, "aspect": 0.13 * rows + 0.1}
        panels.append(
            heat_map(
                title,
                values,
                [""] * rows,
                [""] * MAP_WIDTH,
                texts=list(map(text, own)),
                click=kind,
                **look,
            )
        )

    def watch(pick: Pick) -> None:
        picked = members[pick["panel"]][pick["row"] * MAP_WIDTH + pick["column"] :][:1]
        _open_play(design, table[table["game"].isin(picked)], criterion)

    words = (
        "Each cell is a game, with its score over the chosen plays above its payoffs. Click "
        "one to open a play."
    )
    picture = scene(column(*panels), words, reserve=245)
    show(bench, picture, "games", watch)
    return picture
