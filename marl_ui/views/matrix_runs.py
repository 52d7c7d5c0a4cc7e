"""The playground's moving pictures: trajectories, and a learner's insides."""

from typing import Any

import streamlit as st

from marl_core import Experiment, Run, games
from marl_ui import controls, presets, widgets, work
from marl_ui.bench import Bench
from marl_ui.player import Pick
from marl_ui.scenes import insides as inside_scenes
from marl_ui.scenes import runs as run_scenes
from marl_ui.scenes.spaces import started_at
from marl_ui.takeaway import Shown, runs_table
from marl_ui.views.pictures import show

ROOM = {"inspect": True, "reserve": 268}


def checked_pin(description: dict[str, Any] | None) -> dict[str, Any] | None:
    if description is not None:
        presets.check_showable(Experiment.from_dict(description))
    return description


def _on_pick(bench: Bench[Any], pick: Pick) -> None:
    if pick["panel"] == "inspect":
        bench.show(view="update", step=max(int(pick["step"]), 1))
    else:
        bench.set(started_at(bench.experiment, pick))


def _watched_state(bench: Bench[Any]) -> int | None:
    game = bench.experiment.game
    if game.state_count == 1:
        return None
    names = {state: f"After {name}" for state, name in enumerate(games.joint_action_names(game))}
    more: dict[str, Any] = {"label_visibility": "collapsed", "width": 260}
    return int(widgets.option(bench, "State", "state", names, widgets.menu, **more))


def _pin_button(bench: Bench[Any]) -> Experiment | None:
    """The pinned experiment, if it can be drawn in this game's picture."""
    experiment, stored = bench.experiment, bench.options.pinned
    pinned = Experiment.from_dict(stored) if stored else None
    shapes = {(own.game.action_counts, own.game.state_count) for own in (experiment, pinned) if own}
    pinned = pinned if len(shapes) == 1 else None
    st.button(
        "Unpin" if pinned else "Pin this run",
        icon=":material/keep:",
        help="Keep this run in the picture, dashed, while you change the settings.",
        on_click=bench.attempt,
        args=(lambda: bench.show(pinned=None if pinned else experiment.to_dict()),),
    )
    return pinned


def paths(bench: Bench[Any]) -> Shown:
    experiment = bench.experiment
    with st.container(horizontal=True, vertical_alignment="center"):
        counts = {1: "One seed", 5: "5", 10: "10", 20: "20 seeds"}
        seeds = widgets.option(bench, "Seeds", "seeds", counts, label_visibility="collapsed")
        pinned, watch = _pin_button(bench), _watched_state(bench)
    earlier: list[Run] = []
    with st.container():
        runs = work.runs(experiment, watch=watch)
        if runs and pinned:
            earlier = work.runs(pinned, slot="pinned", watch=watch)
        if runs and seeds > 1:
            others = [experiment.but(seed=experiment.seed + later) for later in range(1, seeds)]
            runs += work.runs(*others, slot="seeds", watch=watch)
    scene = run_scenes.trajectories(runs, earlier[0] if earlier else None) | ROOM if runs else None
    show(bench, scene, "run", lambda pick: _on_pick(bench, pick))
    return Shown(scene, runs_table(runs))


def insides(bench: Bench[Any]) -> Shown:
    experiment = bench.experiment
    with st.container(horizontal=True, vertical_alignment="center"):
        seat = controls.seat_switch(bench)
        watch = _watched_state(bench)
    runs = work.runs(experiment, watch=watch)
    scene = inside_scenes.insides(runs[0], seat) | ROOM | {"reserve": 285} if runs else None
    show(bench, scene, "run", lambda pick: _on_pick(bench, pick))
    return Shown(scene, runs_table(runs))
