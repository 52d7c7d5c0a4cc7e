"""How long a run may be, for a learner that runs as plain Python."""

import time
from collections.abc import Iterable

from marl_core.compiling import remembered
from marl_core.experiment import Experiment
from marl_core.games import Game
from marl_core.learners import Learner
from marl_core.learners.running.rules import rule_of
from marl_core.simulation import Simulation

SECONDS = 2.0  # that a run may take
TRIAL_STEPS, TRIAL_SECONDS = 2_000, 0.3


@remembered
def _pace(kind: type[Learner], game: Game) -> float:
    """Steps a second in self-play. It is measured once, so that defaults stand still."""
    simulation = Simulation(Experiment(game, [kind()] * game.players, TRIAL_STEPS), samples=1)
    simulation.advance(1)  # which may load a library
    began = time.perf_counter()
    for _ in simulation.advancing():
        if time.perf_counter() - began > TRIAL_SECONDS:
            break
    return simulation.steps_done / (time.perf_counter() - began)


def affordable_steps(game: Game, kinds: Iterable[type[Learner]], steps: int) -> int:
    """`steps`, or a round number below it that the slowest of these learners plays in seconds."""
    for kind in kinds:
        if not rule_of(kind).is_compiled:
            steps = min(steps, max(int(float(f"{SECONDS * _pace(kind, game):.0e}")), 100))
    return steps
