"""Joint-action learning with game theory (JAL-GT).

The Q-values of a state form a matrix game, its stage game. A solver turns that into a
policy and a value. Minimax-Q, Nash-Q and CE-Q are this learner with three solvers.
"""

from typing import Any

from marl_core.compiling import helper
from marl_core.games import Game
from marl_core.learners.q_learning import ValueLearner, update_q
from marl_core.step import Floats, Step


@helper
def update_stage_game(
    q: Floats, next_values: Floats, rewards: Floats, alpha: float, step: Step
) -> bool:
    """Q_j(s, a) <- Q_j(s, a) + alpha [r_j + gamma Val_j(s') - Q_j(s, a)] for each j.

    `q` holds one table for each of `rewards`. Returns whether any entry changed: if none
    did, the last solution stands.
    """
    changed = False
    for j in range(len(rewards)):
        entry = j * step.joint_count + step.joint
        before = q[entry]
        error = update_q(q, entry, rewards[j], next_values[j], alpha, step)
        changed |= q[entry] != before
        if j == step.seat or len(rewards) == 1:
            step.error = error
    return changed


class JointActionLearner(ValueLearner):
    jumps = True

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        defaults = super().defaults(game, seat)
        if game.episodic:
            return defaults
        # A joint action fixes the reward and the next state: there is no noise to average.
        return defaults | {"alpha": 1.0}


class StageGameLearner(JointActionLearner):
    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        return super().initial_tables(game, seat) | {"values": self.initial_q}

    def state_values(self, tables: dict[str, Floats], game: Game, seat: int) -> Floats:
        return tables["values"][:, min(seat, tables["values"].shape[1] - 1)]
