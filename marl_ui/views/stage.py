"""One slide of a lesson or a talk: its picture, and what the run measured."""

from collections.abc import Callable
from typing import Any

from marl_core import outcomes
from marl_ui import work
from marl_ui.bench import Bench
from marl_ui.lessons import Demo
from marl_ui.scenes import episodes, insides, positions, runs
from marl_ui.takeaway import Shown, runs_table
from marl_ui.views.grid_training import MUST_RANDOMISE, scores_table

Measure = Callable[[str], float]


def stage(bench: Bench[Any], demo: Demo) -> tuple[Shown, Measure | None]:
    """The measure is None until the run is finished."""
    experiment = bench.experiment
    if not experiment.game.episodic:
        if not (done := work.runs(experiment)):
            return Shown(), None
        if demo.show == "insides":
            scene = insides.insides(done[0], seat=0)
        else:
            scene = runs.trajectories(done, charts=("policies", "rewards"))
        return Shown(scene, runs_table(done)), lambda name: outcomes.measure(done[0], name)

    if not (checkpoints := work.checkpoints(experiment)):
        return Shown(), None
    last, data = checkpoints[-1], scores_table(checkpoints)
    measure = last.scores.__getitem__ if last.step == experiment.steps else None
    if demo.show == "position":
        scene = positions.position(experiment, last, MUST_RANDOMISE, piece=0, click=None)
    elif demo.show == "challenger":
        if not measure or not (contests := work.contests(experiment, opponent="best response")):
            return Shown(), None
        named = {experiment.learners[0].title: contests[0]}
        scene = episodes.matches(experiment.game, named, "best response")
    else:
        scene = episodes.timeline(experiment, checkpoints)
    return Shown(scene, data), measure
