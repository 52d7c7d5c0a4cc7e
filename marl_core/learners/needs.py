"""What a learner may ask to see, and what it may ask of a game."""

import enum
from collections.abc import Callable

from marl_core.games import Game, Soccer


class Need(enum.Enum):
    """What a learner needs beyond its own state, action and reward."""

    ACTIONS = "the others' actions"
    REWARDS = "the others' rewards"
    POLICIES = "the others' current policies"
    PAYOFFS = "its own payoff table"
    EQUILIBRIUM = "an equilibrium, known in advance"
    SIGNAL = "a random signal that all players see"
    TWO_PLAYERS = "exactly two players"
    TWO_ACTIONS = "two actions for each player"
    SAME_ACTIONS = "the same number of actions for each player"
    ONE_STATE = "a game with a single state"
    REPEATED = "a repeated matrix game"
    ZERO_SUM = "a zero-sum game of two players"
    SOCCER = "a soccer pitch"


MET_BY: dict[Need, Callable[[Game], bool]] = {
    Need.TWO_PLAYERS: lambda game: game.players == 2,
    Need.TWO_ACTIONS: lambda game: set(game.action_counts) == {2},
    Need.SAME_ACTIONS: lambda game: len(set(game.action_counts)) == 1,
    Need.ONE_STATE: lambda game: game.state_count == 1,
    Need.REPEATED: lambda game: game.repeated,
    Need.ZERO_SUM: lambda game: game.zero_sum,
    Need.SOCCER: lambda game: isinstance(game, Soccer),
}
