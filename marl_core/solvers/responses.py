"""What a player can get against given strategies: best responses and dominance."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from marl_core.checks import Refusal, whole_number
from marl_core.games import Game, stage_game
from marl_core.solvers.zero_sum import minimax
from marl_core.step import Floats

TIE = 1e-9  # of a player's spread of payoffs


def action_values(game: Game, player: int, profile: Sequence[ArrayLike]) -> Floats:
    """The expected payoff of each of a player's actions against the others in `profile`.

    Strategies may carry leading axes, such as time; the result then does too.
    """
    player = whole_number("player", player, 0, game.players - 1)
    try:
        strategies = [np.asarray(strategy, dtype=float) for strategy in profile]
    except (TypeError, ValueError, OverflowError):
        raise Refusal("the profile must hold a list of probabilities for each player") from None
    if tuple(strategy.shape[-1] if strategy.ndim else 0 for strategy in strategies) != (
        game.action_counts
    ):
        raise Refusal(f"the profile needs one strategy a player, of lengths {game.action_counts}")
    operands: list[Any] = [stage_game(game).payoffs[player], list(range(game.players))]
    for other, strategy in enumerate(strategies):
        if other != player:
            operands += [strategy, [..., other]]
    values: Floats = np.einsum(*operands, [..., player])
    return values


def expected_payoffs(game: Game, profile: Sequence[ArrayLike]) -> Floats:
    """Each player's expected payoff, along the first axis."""
    return np.array(
        [
            (action_values(game, player, profile) * np.asarray(strategy)).sum(axis=-1)
            for player, strategy in enumerate(profile)
        ]
    )


def deviation_gains(game: Game, profile: Sequence[ArrayLike]) -> Floats:
    """What each player would gain by a best response. All are 0 at a Nash equilibrium."""
    best = [action_values(game, player, profile).max(axis=-1) for player in range(game.players)]
    gains: Floats = np.maximum(best - expected_payoffs(game, profile), 0.0)
    return gains


def best_responses(game: Game, player: int, profile: Sequence[ArrayLike]) -> list[int]:
    """The actions that do best against the others' strategies in `profile`."""
    values = action_values(game, player, profile)
    return [int(a) for a in np.flatnonzero(values >= values.max() - TIE * np.ptp(values))]


def best_response_cells(game: Game) -> NDArray[np.bool_]:
    """`[player, a1, ..., an]`: is that player's action a best response to the others'?"""
    payoffs = stage_game(game).payoffs
    return np.array([own == own.max(axis=seat, keepdims=True) for seat, own in enumerate(payoffs)])


def dominated_actions(game: Game, iterated: bool = False) -> list[list[int]]:
    """For each player, the actions that some mixed strategy always beats strictly.

    If `iterated`, dominated actions are removed and the question is asked again.
    """
    payoffs = stage_game(game).payoffs
    left = [list(range(count)) for count in game.action_counts]
    while True:
        kept = [
            [actions[row] for row in _undominated(np.moveaxis(own[np.ix_(*left)], seat, 0))]
            for seat, (own, actions) in enumerate(zip(payoffs, left, strict=True))
        ]
        if kept == left or not iterated:
            return [
                [action for action in range(count) if action not in actions]
                for count, actions in zip(game.action_counts, kept, strict=True)
            ]
        left = kept


def _undominated(own_first: Floats) -> list[int]:
    rows = own_first.reshape(len(own_first), -1)
    # Each column gets its own scale, which leaves dominance as it is.
    rows = (rows - rows.min(axis=0)) / np.maximum(np.ptp(rows, axis=0), 1e-300)
    return [index for index, row in enumerate(rows) if minimax(rows - row).value <= 1e-12]
