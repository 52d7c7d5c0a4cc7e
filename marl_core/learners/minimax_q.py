"""Minimax-Q (Littman, 1994): play for the best worst case."""

from typing import NamedTuple

from marl_core.compiling import helper, kernel
from marl_core.learners.base import Need
from marl_core.learners.cards import Card, Theory
from marl_core.learners.joint_action import (
    JOINT_RULE,
    StageGameLearner,
    solve_own_minimax,
    stage_game_steps,
    update_stage_game,
)
from marl_core.learners.policies import take
from marl_core.step import Floats, Step


class Tables(NamedTuple):
    policy: Floats
    values: Floats  # its own alone
    worst_opponent: Floats
    q: Floats


@helper
def tables(row: Floats, step: Step) -> Tables:
    policy, row = take(row, step.action_count)
    values, row = take(row, 1)
    worst_opponent, row = take(row, step.action_counts[1 - step.seat])
    q, row = take(row, step.joint_count)
    return Tables(policy, values, worst_opponent, q)


@kernel
def learn(memory: Floats, settings: Floats, step: Step) -> None:
    (alpha,) = settings
    policy, values, worst_opponent, q = tables(memory[step.state], step)
    next_values = tables(memory[step.next_state], step).values
    if update_stage_game(q, next_values, step.rewards[step.seat : step.seat + 1], alpha, step):
        values[0] = solve_own_minimax(q, policy, worst_opponent, step)


class MinimaxQ(StageGameLearner):
    id = "minimax_q"
    title = "Minimax-Q"
    summary = "Learns the value of each joint action and plays for its best worst case."
    needs = (Need.ACTIONS, Need.TWO_PLAYERS)
    reads = ("alpha",)
    tables = staticmethod(tables)
    learn = staticmethod(learn)
    card = Card(
        rule=(
            JOINT_RULE,
            r"\mathrm{Val}_i(\Gamma_s) = \max_{\pi_i} \min_{a_{-i}} "
            r"\sum_{a_i} \pi_i(a_i)\, Q_i(s, a_i, a_{-i})",
        ),
        pseudocode=stage_game_steps("the minimax policy", "itself alone"),
        source="Littman (1994).",
        departures="It plays any game of two, for its own worst case. In a matrix game α is 1, "
        "since a joint action always pays the same.",
        theory=Theory("no", "yes", "yes"),
    )
