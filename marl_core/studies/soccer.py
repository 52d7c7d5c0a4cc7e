"""The soccer experiments of Littman (1994) and of Bowling and Veloso (2002)."""

from __future__ import annotations

import functools
from concurrent.futures import Executor
from typing import TYPE_CHECKING

import numpy as np

from marl_core import games, solvers
from marl_core.checks import whole_number
from marl_core.experiment import Experiment
from marl_core.learners import PHC, Fixed, HandBuilt, Learner, MinimaxQ, QLearning, Rate, WoLFPHC
from marl_core.limits import MAX_RUNS, MAX_SEED
from marl_core.simulation import Simulation
from marl_core.step import Floats
from marl_core.studies.runner import Rows, Study, seed_for
from marl_core.training import frozen

if TYPE_CHECKING:
    import pandas as pd

STEPS = 1_000_000
LITTMAN_LEARNERS: dict[str, tuple[Learner, Learner]] = {
    "MR": (MinimaxQ(), Fixed()),
    "MM": (MinimaxQ(), MinimaxQ()),
    "QR": (QLearning(), Fixed()),
    "QQ": (QLearning(), QLearning()),
}
OPPONENTS = ("random", "hand-built", "challenger", "best response")
# Littman's table 3, as published: (% won, games) for MR, MM, QR and QQ.
PUBLISHED = {
    "random": ((99.3, 6500), (99.3, 7200), (99.4, 11300), (99.5, 8600)),
    "hand-built": ((48.1, 4300), (53.7, 5300), (26.1, 14300), (76.3, 3300)),
    "challenger": ((35.0, 4300), (37.5, 4400), (0.0, 5500), (0.0, 1200)),
}


def opponent_for(policy: Floats, opponent: str, seed: int = 0) -> Floats:
    """B's policy against a frozen policy of A's. A challenger is a Q-learner trained on it."""
    game = games.soccer()
    if opponent == "best response":
        return solvers.exact_best_response(game, policy).policy
    players = {"random": Fixed(), "hand-built": HandBuilt(), "challenger": QLearning()}
    if opponent not in players:
        raise ValueError(f"opponent must be one of {', '.join(OPPONENTS)}, not {opponent!r}")
    simulation = frozen(game, [policy, players[opponent]], STEPS, seed_for(seed, 1))
    if opponent == "challenger":
        simulation.finish()
    return simulation.policies()[1]


def littman_training(learner: str, seed: int) -> Experiment:
    return Experiment(games.soccer(), LITTMAN_LEARNERS[learner], STEPS, seed)


def _littman_column(first_seed: int, index: int) -> Rows:
    later, column = divmod(index, len(LITTMAN_LEARNERS))
    learner, seed = list(LITTMAN_LEARNERS)[column], first_seed + later
    policy = Simulation(littman_training(learner, seed), samples=1).finish().final_policy(0)
    rows: Rows = []
    for opponent in OPPONENTS:
        match = solvers.exact_match(games.soccer(), [policy, opponent_for(policy, opponent, seed)])
        rows.append({"learner": learner, "opponent": opponent, **match._asdict(), "seed": seed})
    return rows


def littman_study(seed: int = 0, seeds: int = 1) -> Study:
    task = functools.partial(_littman_column, whole_number("seed", seed, 0, MAX_SEED))
    count = len(LITTMAN_LEARNERS) * whole_number("seeds", seeds, 1, MAX_RUNS)
    return Study("Littman's table", task, count)


def littman_table(seed: int = 0, seeds: int = 1, executor: Executor | None = None) -> pd.DataFrame:
    """A row for each learner, opponent and seed: % won of decided games, and their number."""
    return littman_study(seed, seeds).run(executor)


def _seminar_trainings() -> dict[str, tuple[Learner, Learner, int]]:
    wolf = WoLFPHC().resolved(games.soccer(), 0)
    assert wolf.delta and wolf.ratio
    fast = PHC(delta=Rate(wolf.delta.start * wolf.ratio, wolf.delta.half_life))
    return {
        "Minimax-Q": (MinimaxQ(), MinimaxQ(), STEPS),
        "WoLF": (wolf, wolf, STEPS),
        "PHC(L)": (fast, fast, STEPS),
        "PHC(W)": (PHC(), PHC(), STEPS),
        "WoLF 2x": (wolf, wolf, 2 * STEPS),
        "WoLF against PHC": (wolf, PHC(), STEPS),
        "WoLF against PHC 2x": (wolf, PHC(), 2 * STEPS),
        "WoLF against Q": (wolf, QLearning(), STEPS),
        "WoLF against Q 2x": (wolf, QLearning(), 2 * STEPS),
    }


SEMINAR_TRAININGS = _seminar_trainings()
MORE_STEPS, TEST_EVERY = 250_000, 50_000


def _seminar_bar(first_seed: int, judge: str, index: int) -> Rows:
    """Train; then train on, testing now and then, and keep the worst result."""
    later, bar = divmod(index, len(SEMINAR_TRAININGS))
    name, (first, second, steps) = list(SEMINAR_TRAININGS.items())[bar]
    game, seed = games.soccer(), first_seed + later
    simulation = Simulation(Experiment(game, [first, second], steps + MORE_STEPS, seed), samples=1)
    results = []
    for step in range(steps, steps + MORE_STEPS + 1, TEST_EVERY):
        simulation.advance(step - simulation.steps_done)
        policy = simulation.policies()[0]
        results.append(solvers.exact_match(game, [policy, opponent_for(policy, judge, seed)]).won)
    return [{"learner": name, "opponent": judge, "won": np.fmin.reduce(results), "seed": seed}]


def seminar_study(seed: int = 0, seeds: int = 5, judge: str = "best response") -> Study:
    if judge not in OPPONENTS:
        raise ValueError(f"judge must be one of {', '.join(OPPONENTS)}, not {judge!r}")
    task = functools.partial(_seminar_bar, whole_number("seed", seed, 0, MAX_SEED), judge)
    count = len(SEMINAR_TRAININGS) * whole_number("seeds", seeds, 1, MAX_RUNS)
    return Study("The seminar's bars", task, count)


def seminar_bars(
    seed: int = 0, seeds: int = 5, judge: str = "best response", executor: Executor | None = None
) -> pd.DataFrame:
    """A row for each training and seed: the least % won against `judge` in six tests."""
    return seminar_study(seed, seeds, judge).run(executor)
