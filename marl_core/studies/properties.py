"""The seminar's closing table, measured in matching pennies."""

from __future__ import annotations

import functools
from concurrent.futures import Executor
from typing import TYPE_CHECKING

import numpy as np

from marl_core import games, outcomes
from marl_core.checks import whole_number
from marl_core.experiment import Experiment
from marl_core.learners import REGISTRY, Fixed
from marl_core.limits import MAX_RUNS
from marl_core.simulation import Simulation
from marl_core.studies.runner import Rows, Study

if TYPE_CHECKING:
    import pandas as pd

# Rational: the chance of the best response. Convergent: the gap. Mixed: the share of the time.
RATIONAL_ABOVE, CONVERGENT_BELOW, MIXED_ABOVE = 0.9, 0.1, 0.25


def tested_learners() -> list[str]:
    return [id for id, learner in REGISTRY.items() if learner.card.theory]


def against_bias(id: str, seed: int = 0) -> Experiment:
    """It starts out favouring Tails, against an opponent that makes Heads its best response."""
    seated = [REGISTRY[id](start=(0.2, 0.8)), Fixed((0.8, 0.2))]
    return Experiment(games.matching_pennies(), seated, seed=seed)


def self_play(id: str, seed: int = 0) -> Experiment:
    seated = [REGISTRY[id](start=start) for start in [(0.85, 0.15), (0.25, 0.75)]]
    return Experiment(games.matching_pennies(), seated, seed=seed)


def _measure(ids: list[str], index: int) -> Rows:
    seed, which = divmod(index, len(ids))
    alone, both = (
        Simulation(make(ids[which], seed)).finish() for make in (against_bias, self_play)
    )
    row = {
        "learner": ids[which],
        "seed": seed,
        "best_response": alone.mean_policies[0][outcomes.ending(alone), 0].mean(),
        "gap": outcomes.gap(both),
        "mean_payoff": outcomes.reward(both, 0),
        "mixing": np.mean(both.policies[0][outcomes.ending(both)].min(axis=1) > 0.01),
    }
    return [row]


def properties_study(seeds: int = 3) -> Study:
    ids = tested_learners()
    count = len(ids) * whole_number("seeds", seeds, 1, MAX_RUNS)
    return Study("Rational and convergent", functools.partial(_measure, ids), count)


def verdicts(table: pd.DataFrame) -> pd.DataFrame:
    """Each learner's medians over seeds, and whether they count as a yes."""
    medians = table.drop(columns="seed").groupby("learner", sort=False).median()
    return medians.assign(
        rational=medians["best_response"] > RATIONAL_ABOVE,
        convergent=medians["gap"] < CONVERGENT_BELOW,
        mixed=medians["mixing"] > MIXED_ABOVE,
    )


def properties_table(seeds: int = 3, executor: Executor | None = None) -> pd.DataFrame:
    """A row for each learner: is it rational, is it convergent, does it mix?"""
    return verdicts(properties_study(seeds).run(executor))
