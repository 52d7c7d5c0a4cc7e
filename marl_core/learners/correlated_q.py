"""CE-Q (Greenwald and Hall, 2003): play a correlated equilibrium of the stage game."""

import functools
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np

from marl_core.compiling import helper, kernel
from marl_core.games import Game
from marl_core.learners.base import Need
from marl_core.learners.cards import Card, Theory
from marl_core.learners.joint_action import (
    JOINT_RULE,
    StageGameLearner,
    is_zero_sum,
    stage_game_steps,
    update_stage_game,
)
from marl_core.learners.policies import dot, draw, take
from marl_core.learners.settings import Setting, uniform
from marl_core.solvers import correlated
from marl_core.solvers.correlated import OBJECTIVES, solve_correlated
from marl_core.solvers.stage_games import action_in, is_flat
from marl_core.solvers.zero_sum import solve_minimax
from marl_core.step import Floats, Step

TOLERANCE = 1e-6  # of the differences between Q-values, which are estimates anyway


class Tables(NamedTuple):
    policy: Floats  # its own marginal of the joint policy
    values: Floats  # one for each player
    joint_policy: Floats
    q: Floats  # one table for each player


@helper
def tables(row: Floats, step: Step) -> Tables:
    policy, row = take(row, step.action_count)
    values, row = take(row, step.players)
    joint_policy, row = take(row, step.joint_count)
    q, row = take(row, step.players * step.joint_count)
    return Tables(policy, values, joint_policy, q)


@kernel
def act(memory: Floats, settings: Floats, step: Step) -> None:
    step.actions[step.seat] = own_part(memory, settings, step)


@helper
def own_part(memory: Floats, settings: Floats, step: Step) -> int:
    """The shared signal picks a joint action, and each player takes its own part."""
    _, _, follows_signal = settings
    policy, _, joint_policy, _ = tables(memory[step.state], step)
    if not follows_signal:
        return draw(policy, step.luck, step.explore)
    if step.luck < step.explore:
        return draw(policy, step.luck / step.explore, 1.0)
    return action_in(draw(joint_policy, step.signal, 0.0), step.action_counts, step.seat)


@kernel
def learn(memory: Floats, settings: Floats, step: Step) -> None:
    alpha, objective, _ = settings
    policy, values, joint_policy, q = tables(memory[step.state], step)
    next_values = tables(memory[step.next_state], step).values
    if not update_stage_game(q, next_values, step.rewards[: step.players], alpha, step):
        return
    stage_game = q.reshape(step.players, step.joint_count)
    counts = step.action_counts[: step.players]
    if is_flat(stage_game):
        joint_policy.fill(1.0 / step.joint_count)
    elif is_zero_sum(q, step):
        opponent = step.scratch[: counts[1 - step.seat]]
        row, column = (policy, opponent) if step.seat == 0 else (opponent, policy)
        # Both seats solve the first player's table, so that they agree where solutions tie.
        solve_minimax(stage_game[0].reshape(counts[0], counts[1]), row, column, sharp=False)
        for joint in range(step.joint_count):
            joint_policy[joint] = row[joint // len(column)] * column[joint % len(column)]
    else:
        solve_correlated(stage_game, counts, int(objective), step.seat, TOLERANCE, joint_policy)
    for player in range(step.players):
        values[player] = dot(joint_policy, stage_game[player])
    policy.fill(0.0)
    for joint in range(step.joint_count):
        if joint_policy[joint]:
            policy[action_in(joint, counts, step.seat)] += joint_policy[joint]


class CorrelatedQ(StageGameLearner):
    id = "correlated_q"
    title = "CE-Q"
    summary = (
        "Learns everyone's joint-action values and plays its part of a correlated equilibrium."
    )
    needs = (Need.ACTIONS, Need.REWARDS, Need.SIGNAL)
    reads = ("alpha", "objective", "signal")
    tables = staticmethod(tables)
    learn = staticmethod(learn)
    act = staticmethod(act)
    card = Card(
        rule=(JOINT_RULE, r"\mathrm{Val}_j(\Gamma_s) = \sum_a Q_j(s, a)\, \pi(a)"),
        pseudocode=stage_game_steps("a correlated equilibrium", "every player $j$"),
        source="Greenwald and Hall (2003).",
        departures="Each player solves for itself, and one random signal that all see picks the "
        "joint action. It follows its part whether or not the others do.",
        theory=Theory("no", "in special cases", "yes", "Zero-sum games are one of those cases."),
    )

    objective: Annotated[
        Literal["utilitarian", "egalitarian", "republican", "libertarian"],
        Setting(
            "", "Objective", "Which correlated equilibrium it picks.", "choice", choices=OBJECTIVES
        ),
    ] = "utilitarian"
    signal: Annotated[
        bool,
        Setting(
            "",
            "Follow the shared signal",
            "Without it, each player draws from its own marginal and the correlation is lost.",
            "switch",
        ),
    ] = True

    @classmethod
    def objection(cls, game: Game) -> str | None:
        return correlated.objection(game)

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        starts: list[Any] = [uniform(count) for count in game.action_counts]
        starts[seat] = self.start
        joint_policy = functools.reduce(np.multiply.outer, starts).ravel()
        return super().initial_tables(game, seat) | {"joint_policy": joint_policy}
