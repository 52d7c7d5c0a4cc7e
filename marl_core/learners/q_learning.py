"""Independent Q-learning: treat the other players as part of the world."""

from typing import Any, NamedTuple

from marl_core.compiling import helper, kernel
from marl_core.games import Game
from marl_core.learners.base import Learner
from marl_core.learners.cards import Card, Line, Theory, Update, number, term
from marl_core.learners.policies import largest, make_greedy, take
from marl_core.learners.settings import Alpha, Explore, InitialQ, Rate, Start
from marl_core.step import Floats, Step

Q_RULE = (
    r"Q_i(s, a_i) \leftarrow Q_i(s, a_i) + "
    r"\alpha\,[\,r_i + \gamma \max_{a_i'} Q_i(s', a_i') - Q_i(s, a_i)\,]"
)

# Littman multiplies alpha by 0.9999954 at each step, which leaves 0.01 after a million.
LITTMAN_ALPHA = Rate(1.0, half_life=150_684, decay="geometric")


class Tables(NamedTuple):
    policy: Floats
    q: Floats


@helper
def tables(row: Floats, step: Step) -> Tables:
    policy, row = take(row, step.action_count)
    q, row = take(row, step.action_count)
    return Tables(policy, q)


@helper
def update_q(
    q: Floats, entry: int, reward: float, next_value: float, alpha: float, step: Step
) -> float:
    """Q <- Q + alpha [r + gamma V(s') - Q]. Returns the term in brackets."""
    target = reward if step.done else reward + step.discount * next_value
    error = target - q[entry]
    q[entry] += alpha * error
    return float(error)


@kernel
def learn(memory: Floats, settings: Floats, step: Step) -> None:
    (alpha,) = settings
    policy, q = tables(memory[step.state], step)
    next_value = largest(tables(memory[step.next_state], step).q)
    step.error = update_q(q, step.action, step.reward, next_value, alpha, step)
    make_greedy(policy, q)


def is_large(game: Game) -> bool:
    """Too large to be covered by a little exploring on the side."""
    return game.situations > 10_000


def searching(game: Game) -> Rate:
    """Exploration that starts out wholly random and falls later the more there is to see."""
    half_life = min(max(float(f"{6 * game.situations:.2g}"), 20_000), 25_000_000)
    return Rate(1.0, half_life, "geometric")


class ValueLearner(Learner):
    """The settings of every learner that keeps Q-values."""

    alpha: Alpha = None
    explore: Explore = None
    initial_q: InitialQ = None
    start: Start = None

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        if game.episodic and game.zero_sum:  # Littman's settings
            return {
                "alpha": LITTMAN_ALPHA,
                "explore": 0.2,
                "initial_q": game.reward_ranges[seat][1],
            }
        if game.episodic:
            return {"alpha": 0.1, "explore": searching(game), "initial_q": 0.0}
        if game.state_count > 1:
            return {"alpha": Rate(0.1, 100_000), "explore": 0.05, "initial_q": 0.0}
        return {"alpha": Rate(0.01, 1_000_000), "explore": 0.05, "initial_q": 0.0}

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        return {"policy": self.start, "q": self.initial_q}

    def state_values(self, tables: dict[str, Floats], game: Game, seat: int) -> Floats:
        values: Floats = tables["q"].max(axis=1)
        return values

    def updated_entry(self, update: Update) -> tuple[str, int]:
        """The symbol of the Q-value that a step changes, and its place in the table."""
        return "Q(s, a_i)", update.action

    def worked(self, update: Update) -> list[Line]:
        symbol, entry = self.updated_entry(update)
        old, new = update.before["q"][entry], update.after["q"][entry]
        later = "0"
        if update.discount:
            next_value = (update.error + old - update.reward) / update.discount
            later = rf"{number(update.discount)} \cdot {term(round(next_value, 12))}"
        return [
            Line(
                "The Q-value of what it just did moves towards the target.",
                rf"{symbol} &\leftarrow {symbol} + \alpha\,[\,r + \gamma V(s') - {symbol}\,] \\"
                rf"&= {number(old)} + {number(update.rates['alpha'])} \cdot "
                rf"[\,{number(update.reward)} + {later} - {term(old)}\,] = {number(new)}",
            )
        ]


class QLearning(ValueLearner):
    id = "q_learning"
    title = "Q-learning"
    summary = "Learns a value for each of its own actions and plays the best one."
    jumps = True
    reads = ("alpha",)
    tables = staticmethod(tables)
    learn = staticmethod(learn)
    card = Card(
        rule=(Q_RULE,),
        pseudocode=(
            "See the state $s$.",
            r"With chance $\epsilon$ act at random; otherwise take $\arg\max_{a_i} Q_i(s, a_i)$.",
            "See the reward $r_i$ and the next state $s'$.",
            "Update $Q_i(s, a_i)$.",
        ),
        source="Watkins (1989), used by each player as if it were alone.",
        departures="Actions whose values tie share the probability equally.",
        theory=Theory("yes", "no", "no"),
    )
