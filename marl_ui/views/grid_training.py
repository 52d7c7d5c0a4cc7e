"""The views that soccer and the grid worlds share: watching training, and exploring positions."""

from typing import Annotated, Any, Literal

import streamlit as st
from pydantic import Field

from marl_core import games
from marl_core.studies.runner import as_table
from marl_core.training import Checkpoint
from marl_ui import controls, widgets, work
from marl_ui.bench import Bench, Options
from marl_ui.player import Pick
from marl_ui.scenes import episodes, pieces, positions
from marl_ui.takeaway import Data, Shown
from marl_ui.text import short
from marl_ui.views.pictures import show

MUST_RANDOMISE = games.soccer().state(a=(1, 1), b=(1, 0), ball=0)


class GridView(Options):
    whose: Literal["all", "p1", "p2", "p3"] = "all"
    state: Annotated[int, Field(ge=0)] | None = None
    piece: Annotated[int, Field(ge=0, le=4)] = 0
    checkpoint: Annotated[int, Field(ge=0)] | None = None  # its step; the latest if None


def learner_controls(bench: Bench[Any], most_steps: float) -> None:
    controls.learner_menus(bench)
    controls.steps(bench, most_steps)
    controls.learner_settings(bench)


def scores_table(checkpoints: list[Checkpoint]) -> Data:
    return lambda: as_table([{"step": own.step, **own.scores} for own in checkpoints])


def watch(bench: Bench[Any]) -> Shown:
    checkpoints = work.checkpoints(bench.experiment)
    scene = episodes.timeline(bench.experiment, checkpoints) if checkpoints else None
    show(bench, scene, "board")
    return Shown(scene, scores_table(checkpoints))


def chosen_checkpoint(bench: Bench[Any], checkpoints: list[Checkpoint]) -> Checkpoint:
    by_step = {own.step: own for own in checkpoints}
    step = bench.options.checkpoint if bench.options.checkpoint in by_step else max(by_step)
    if len(by_step) > 1:
        names = {float(own): f"{short(own)} steps" if own else "untrained" for own in by_step}
        widgets.slide(
            bench,
            "Checkpoint",
            step,
            list(by_step),
            lambda to: bench.show(checkpoint=int(to)),
            names,
        )
    return by_step[step]


def _position_controls(bench: Bench[Any], state: int) -> int:
    game = bench.experiment.game
    piece = widgets.option(
        bench, "A click on the grid places", "piece", dict(enumerate(pieces.movable(game)))
    )
    if isinstance(game, games.Soccer):
        a, b, ball = game.position(state)
        widgets.buttons(
            bench,
            "The ball is with",
            ball,
            {0: "A", 1: "B"},
            lambda to: bench.show(state=game.state(a, b, to)),
        )
        with st.container(horizontal=True):
            for label, preset in [
                ("The lecture's", MUST_RANDOMISE),
                ("Kick-off", game.display_state),
            ]:
                st.button(
                    label,
                    on_click=bench.attempt,
                    args=(lambda s: bench.show(state=s, piece=0), preset),
                )
    return int(piece)


def explore(bench: Bench[Any], side: Any) -> Shown:
    """`side` takes the controls."""
    experiment, game, state = bench.experiment, bench.experiment.game, bench.options.state
    if state is None or state >= game.state_count:
        state = MUST_RANDOMISE if isinstance(game, games.Soccer) else game.display_state
    checkpoints = [own for own in work.checkpoints(experiment) if own.tables[0]]
    if not checkpoints:
        st.caption("In a game this large, only the tables at the end of training are kept.")
        return Shown()
    with side:
        piece = _position_controls(bench, state)
        checkpoint = chosen_checkpoint(bench, checkpoints)

    def place(pick: Pick) -> None:
        bench.show(state=pieces.moved(game, state, piece, (pick["row"], pick["column"])))

    scene = positions.position(experiment, checkpoint, state, piece)
    show(bench, scene, "position", place)
    return Shown(scene, scores_table(checkpoints))
