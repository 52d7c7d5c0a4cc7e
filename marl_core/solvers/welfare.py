"""Outcomes that are good for the group, whether or not they are stable."""

import numpy as np
from numpy.typing import NDArray

from marl_core.games import Game, stage_game
from marl_core.solvers.zero_sum import minimax
from marl_core.step import Floats


def _outcomes(game: Game) -> Floats:
    """(joint actions, players)"""
    return stage_game(game).payoffs.reshape(game.players, -1).T


def pareto_optimal(game: Game) -> NDArray[np.bool_]:
    """`[a1, ..., an]`: no other joint action is as good for all and better for one."""
    outcomes = _outcomes(game)
    beaten = [((outcomes >= own).all(1) & (outcomes > own).any(1)).any() for own in outcomes]
    return ~np.reshape(beaten, game.action_counts)


def pareto_shortfall(game: Game, payoffs: Floats) -> float:
    """How much some lottery over joint actions would give every player on top of `payoffs`."""
    return max(minimax(_outcomes(game) - payoffs).value, 0.0)


def _upper_hull(points: Floats) -> list[Floats]:
    hull: list[Floats] = []
    for point in np.unique(points, axis=0):
        while len(hull) > 1:
            (x1, y1), (x2, y2) = hull[-1] - hull[-2], point - hull[-2]
            if x1 * y2 < x2 * y1:  # the last corner stands above the line to this point
                break
            hull.pop()
        hull.append(point)
    return hull


def payoff_hull(game: Game, players: tuple[int, int] = (0, 1)) -> Floats:
    """The corners, in order, of all the payoffs that lotteries can give two players."""
    points = _outcomes(game)[:, list(players)]
    return np.vstack([_upper_hull(points), np.negative(_upper_hull(-points))])


def pareto_front(game: Game, players: tuple[int, int] = (0, 1)) -> Floats:
    """The corners, left to right, of the best payoffs that lotteries can give two players."""
    hull = np.array(_upper_hull(_outcomes(game)[:, list(players)]))
    return hull[np.flatnonzero(hull[:, 1] == hull[:, 1].max())[-1] :]


def welfare_optimum(game: Game) -> Floats:
    """The joint distribution with the largest sum of payoffs; ties share it."""
    welfare = stage_game(game).payoffs.sum(axis=0)
    best = welfare == welfare.max()
    shares: Floats = best / best.sum()
    return shares


def fairness_optimum(game: Game) -> Floats:
    """The joint distribution with the largest product of expected payoffs.

    A product of losses means nothing, so a player who can lose counts from its worst payoff.
    """
    from scipy.optimize import minimize  # slow to import

    candidates = pareto_optimal(game).ravel()
    outcomes = _outcomes(game)
    gains = (outcomes - np.minimum(outcomes.min(axis=0), 0))[candidates]
    gains = gains[:, gains.max(axis=0) > 0]
    gains = gains / gains.max(axis=0) + 1e-15

    # This is least where the weights sum to 1 and the product is largest.
    def loss(weights: Floats) -> tuple[float, Floats]:
        means, players = weights @ gains + 1e-300, gains.shape[1]
        return players * weights.sum() - np.log(means).sum(), players - gains @ (1 / means)

    start = np.full(len(gains), 1 / len(gains))
    bounds, precise = (
        [(1e-12, 1)] * len(gains),
        {"ftol": 0, "xtol": 0, "gtol": 1e-10, "maxfun": 5000},
    )
    # TNC calls no BLAS, whose threads would spin on the cores that a study needs.
    weights = minimize(loss, start, method="TNC", jac=True, bounds=bounds, options=precise).x
    joint_policy = np.zeros(len(outcomes))
    joint_policy[candidates] = np.where(weights > 1e-9, weights, 0)
    shares: Floats = joint_policy.reshape(game.action_counts) / joint_policy.sum()
    return shares
