"""Learners compared over seeds in a grid world, and the seminar's picture of first moves."""

from typing import Any

import numpy as np
import streamlit as st

from marl_core import learners, studies
from marl_core.games import Gridworld
from marl_core.simulation import table_entries
from marl_core.studies.curves import POINTS
from marl_core.studies.properties import tested_learners
from marl_ui import widgets, work
from marl_ui.bench import Bench
from marl_ui.palette import SHAPES, action_color, player_color
from marl_ui.scenes import episodes, spaces
from marl_ui.scenes.charts import chart, line
from marl_ui.scenes.scene import row, scene
from marl_ui.takeaway import Shown
from marl_ui.text import listed
from marl_ui.views.pictures import show

SEEDS, OPENING_SEEDS = 3, 10
MOST_ENTRIES, MOST_STEPS = 20_000_000, 50_000_000  # a curve is many runs, several at a time
NORTH, EAST, WEST = 0, 2, 3


def curves(bench: Bench[Any], side: Any) -> Shown:
    experiment, game = bench.experiment, bench.experiment.game
    kinds = {id: learners.REGISTRY[id] for id in tested_learners()}
    titles = {id: kind.title for id, kind in kinds.items() if not kind.objection(game)}
    chosen = [id for id in bench.options.compare if id in titles]
    with side:
        more = {"options": list(titles), "format_func": titles.get, "max_selections": 6}
        widgets.control(
            bench,
            st.multiselect,
            "Compare, in self-play",
            chosen,
            lambda ids: bench.show(compare=ids),
            **more,
        )
        st.caption("Each learner has its default settings for this game.")
    teams = {titles[id]: experiment.but(learners=[kinds[id]()] * game.players) for id in chosen}
    if experiment.steps > MOST_STEPS or any(
        sum(table_entries(e)) > MOST_ENTRIES for e in teams.values()
    ):
        raise ValueError(
            f"curves take many runs, so each may have {MOST_STEPS:,} steps and {MOST_ENTRIES:,} "
            "table entries. Choose a smaller grid or fewer steps, or watch a single run"
        )
    if (
        not teams
        or (table := work.table(tuple(teams.values()), studies.curves_study(teams, SEEDS))).empty
    ):
        return Shown()

    best, steps = episodes.optimum(game), table["step"].to_numpy()[: POINTS + 1]
    whole, late, finals = [], [], []
    for index, (name, own) in enumerate(table.groupby("learner", sort=False)):
        lengths = own["episode_length"].to_numpy().reshape(-1, POINTS + 1)
        look = {"color": action_color(index), "label": str(name), "shape": SHAPES[index % 3]}
        whole.append(line(np.median(lengths, axis=0), among=lengths, **look))
        late.append(line(whole[-1]["y"][POINTS // 2 :], among=lengths[:, POINTS // 2 :], **look))
        finals.append(f"{name} takes {whole[-1]['y'][-1]:.2f}")
    axis: dict[str, Any] = {"levels": best, "xTitle": "steps of training"}
    floor = [level["y"] for level in best]
    panels = [
        chart("Steps in an episode", whole, including=[0], x=steps, weight=1.4, aspect=0.8, **axis),
        chart(
            "Later, close up",
            late,
            including=floor,
            x=steps[POINTS // 2 :],
            aspect=0.8,
            **axis,
        ),
    ]
    words = (
        f"At the end, {listed(finals)} steps an episode. Lines are medians of {SEEDS} seeds, "
        "and bands their range."
    )
    picture = scene(row(*panels), words, reserve=235)
    show(bench, picture, "curves")
    return Shown(picture, lambda: table)


def first_moves(bench: Bench[Any]) -> Shown:
    experiment = bench.experiment
    assert isinstance(experiment.game, Gridworld)
    checkpoints = work.checkpoints(experiment)
    if not checkpoints or checkpoints[-1].step < experiment.steps:
        return Shown()
    trails = np.hstack(checkpoints[-1].trails)
    steps = np.arange(len(trails)) * experiment.steps // (len(trails) - 1)
    moving = np.flatnonzero(np.abs(trails - trails[-1]).max(axis=1) > 0.02)
    shown = slice(moving.max(initial=0) + 10)  # the rest of the run stands still
    panels = []
    for seat, (trail, sideways) in enumerate(
        zip(checkpoints[-1].trails, (EAST, WEST), strict=True)
    ):
        color = player_color(seat)
        panels.append(
            {
                "type": "space",
                "shape": "square",
                "title": f"{'AB'[seat]}'s first move: {experiment.learners[seat].title}",
                "color": color,
                "labels": ["chance of sideways", "chance of north"],
                "labelColors": ["ink", "ink"],
                "marks": [{"at": at, "color": "truth"} for at in ([0, 1], [1, 0])],
                "trails": [
                    {
                        "points": trail[shown, [sideways, NORTH]],
                        "color": color,
                        "shape": SHAPES[seat],
                    }
                ],
            }
        )
    table = work.table(
        experiment, studies.curves_study({"": experiment}, OPENING_SEEDS), patience=1
    )
    words = "In an equilibrium one goes sideways, and the other north through its barrier."
    if len(table):
        found = table.groupby("seed")["opening"].last()
        for opening, own in found.groupby(found):
            words += (
                f" {str(opening)[0].upper()}{str(opening)[1:]}: seeds "
                f"{', '.join(map(str, own.index))}."
            )
    legend: list[dict[str, Any]] = [spaces.START, spaces.EQUILIBRIUM]
    picture = scene(row(*panels), words, steps[shown], legend, hash(experiment), reserve=235)
    show(bench, picture, "first moves")
    return Shown(picture, lambda: table)
