"""Joint-action learning with game theory (JAL-GT).

The Q-values of a state form a matrix game, its stage game. A solver turns that into a
policy and a value. Minimax-Q, Nash-Q and CE-Q are this learner with three solvers.
"""

from typing import Any

from marl_core.compiling import helper
from marl_core.games import Game
from marl_core.learners.base import Need
from marl_core.learners.cards import Line, Update, change
from marl_core.learners.q_learning import ValueLearner, update_q
from marl_core.learners.settings import Rate
from marl_core.solvers.zero_sum import solve_minimax
from marl_core.step import Floats, Step

JOINT_RULE = (
    r"Q_j(s, a) \leftarrow Q_j(s, a) + "
    r"\alpha\,[\,r_j + \gamma\, \mathrm{Val}_j(\Gamma_{s'}) - Q_j(s, a)\,]"
)


def stage_game_steps(solution: str, whose: str) -> tuple[str, ...]:
    return (
        rf"See the state $s$, and find {solution} of the stage game $\Gamma_s$.",
        r"With chance $\epsilon$ act at random; otherwise play its own part of that solution.",
        "See the joint action $a$, the rewards and $s'$.",
        f"Update $Q_j(s, a)$ for {whose}.",
    )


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


@helper
def is_zero_sum(q: Floats, step: Step) -> bool:
    """Then every equilibrium has the minimax value, which is far quicker to find."""
    for joint in range(step.joint_count):
        if q[joint] != -q[step.joint_count + joint]:
            return False
    return bool(step.players == 2)


@helper
def solve_own_minimax(q: Floats, policy: Floats, opponent: Floats, step: Step) -> float:
    """`q` is the learner's own table. Writes both policies, and returns its value."""
    stage_game = q.reshape(step.action_counts[0], step.action_counts[1])
    own_rows = stage_game if step.seat == 0 else stage_game.T
    return solve_minimax(own_rows, policy, opponent, sharp=False)


class JointActionLearner(ValueLearner):
    jumps = True

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        defaults = super().defaults(game, seat)
        if game.episodic:
            return defaults if game.zero_sum else defaults | {"alpha": 0.3}
        # A joint action fixes the reward and the next state: there is no noise to average.
        return defaults | {"alpha": 1.0}

    def updated_entry(self, update: Update) -> tuple[str, int]:
        return "Q(s, a)", update.joint


class StageGameLearner(JointActionLearner):
    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        defaults = super().defaults(game, seat)
        if game.episodic and not game.zero_sum:
            # Noise in the Q-values makes a solver hop between equilibria, so the rate falls.
            return defaults | {"alpha": Rate(1.0, max(float(f"{4 * game.situations:.1g}"), 5_000))}
        # Tables that start at 0 stay each other's negative in a zero-sum game.
        return defaults | {"initial_q": 0.0} if Need.REWARDS in self.needs else defaults

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        return super().initial_tables(game, seat) | {"values": self.initial_q}

    def state_values(self, tables: dict[str, Floats], game: Game, seat: int) -> Floats:
        return tables["values"][:, min(seat, tables["values"].shape[1] - 1)]

    def updated_entry(self, update: Update) -> tuple[str, int]:
        tables = len(update.before["values"])  # one for each player, or its own alone
        first = min(update.seat, tables - 1) * len(update.before["q"]) // tables
        return "Q(s, a)", first + update.joint

    def worked(self, update: Update) -> list[Line]:
        solved = (
            change(r"\pi", update, "policy") + r"\\" + change(r"\mathrm{Val}", update, "values")
        )
        return [*super().worked(update), Line("Its solution of the stage game follows.", solved)]
