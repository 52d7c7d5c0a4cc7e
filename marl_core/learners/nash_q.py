"""Nash-Q (Hu and Wellman, 2003): play an equilibrium of the stage game."""

from typing import Annotated, Literal, NamedTuple

from marl_core.compiling import helper, kernel
from marl_core.games import Game
from marl_core.learners.base import Need
from marl_core.learners.cards import Card, Theory
from marl_core.learners.joint_action import (
    JOINT_RULE,
    StageGameLearner,
    is_zero_sum,
    solve_own_minimax,
    stage_game_steps,
    update_stage_game,
)
from marl_core.learners.policies import take
from marl_core.learners.settings import Setting
from marl_core.solvers import bimatrix
from marl_core.solvers.selection import OWN, SELECTIONS, WELFARE, select_equilibrium
from marl_core.step import Floats, Step


class Tables(NamedTuple):
    policy: Floats
    values: Floats  # one for each player
    q: Floats  # one table for each player


@helper
def tables(row: Floats, step: Step) -> Tables:
    policy, row = take(row, step.action_count)
    values, row = take(row, step.players)
    q, row = take(row, step.players * step.joint_count)
    return Tables(policy, values, q)


@kernel
def learn(memory: Floats, settings: Floats, step: Step) -> None:
    alpha, selection = settings
    policy, values, q = tables(memory[step.state], step)
    next_values = tables(memory[step.next_state], step).values
    if not update_stage_game(q, next_values, step.rewards[: step.players], alpha, step):
        return
    stage_game = q.reshape(step.players, step.joint_count)
    if selection in (WELFARE, OWN) and is_zero_sum(q, step):
        opponent = step.scratch[: step.action_counts[1 - step.seat]]
        values[step.seat] = solve_own_minimax(stage_game[step.seat], policy, opponent, step)
        values[1 - step.seat] = -values[step.seat]
    else:
        counts = step.action_counts[: step.players]
        select_equilibrium(stage_game, counts, int(selection), step.seat, policy, values)


class NashQ(StageGameLearner):
    id = "nash_q"
    title = "Nash-Q"
    summary = "Learns everyone's joint-action values and plays a Nash equilibrium of them."
    needs = (Need.ACTIONS, Need.REWARDS)
    reads = ("alpha", "selection")
    tables = staticmethod(tables)
    learn = staticmethod(learn)
    card = Card(
        rule=(JOINT_RULE, r"\mathrm{Val}_j(\Gamma_s) = \sum_a Q_j(s, a) \prod_k \pi_k(a_k)"),
        pseudocode=stage_game_steps("a Nash equilibrium", "every player $j$"),
        source="Hu and Wellman (2003).",
        departures="The rules for choosing among equilibria are ours. With three players it "
        "chooses among the pure ones, and seeks a mixed one if there are none or it is asked to.",
        theory=Theory("no", "in special cases", "yes", "Zero-sum games are one of those cases."),
    )

    selection: Annotated[
        Literal["welfare", "own", "first", "mixed"],
        Setting(
            "",
            "Equilibrium",
            "Which equilibrium it plays when there are several. Players who choose "
            "differently may miss each other.",
            "choice",
            choices=SELECTIONS,
        ),
    ] = "welfare"

    @classmethod
    def objection(cls, game: Game) -> str | None:
        return bimatrix.objection(*game.action_counts) if game.players == 2 else None
