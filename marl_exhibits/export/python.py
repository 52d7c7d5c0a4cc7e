"""An experiment as a short Python program. Every value goes through `repr`, so names stay text."""

from typing import Any

from marl_core import Experiment
from marl_core.learners import Learner, Rate


def _game(description: dict[str, Any]) -> str:
    options = dict(description)
    if options.pop("last_action", False):
        discount = options.pop("discount")
        return f"games.LastActionGame({_game(options)}, discount={discount!r})"
    id = options.pop("id")
    arguments = ", ".join(f"{name}={value!r}" for name, value in options.items())
    return f"games.{'MatrixGame' if id == 'matrix' else id}({arguments})"


def _learner(learner: Learner) -> str:
    settings = "".join(
        f"        {name}={'learners.' * isinstance(value, Rate)}{value!r},\n"
        for name, value in learner
    )
    return f"    learners.{type(learner).__name__}(\n{settings}    ),\n"


def as_python(experiment: Experiment) -> str:
    return (
        "from marl_core import games, learners, simulate\n\n"
        f"game = {_game(experiment.game.to_dict())}\n"
        f"players = [\n{''.join(map(_learner, experiment.learners))}]\n"
        f"run = simulate(game, players, steps={experiment.steps:_}, seed={experiment.seed})\n"
        "print(run.to_frame())\n"
    )
