"""The corners of `bimatrix`, in exact fractions, for payoffs that floats cannot resolve.

They are the vertices of {x >= 0: every reply earns at most 1}, found by pivoting along its
edges. The lexicographic rule keeps the walk short where the game is degenerate.
"""

from fractions import Fraction

import numpy as np

from marl_core.solvers.linear_programs import pivot
from marl_core.step import Floats


def exact_corners(theirs: Floats) -> dict[tuple[int, int], list[float]]:
    """Each corner strategy, keyed by the bit masks of its support and its best replies."""
    own, others = theirs.shape
    typed = np.array([[Fraction(repr(payoff)) for payoff in row] for row in theirs.T.tolist()])
    positive = typed - typed.min() + 1
    tie_breakers = np.eye(others, dtype=int).astype(object)
    start = np.hstack([positive, np.ones((others, 1), object), tie_breakers]) * Fraction(1)

    # Variables below `own` are chances; the others are the replies' shortfalls.
    waiting = [(start, list(range(own)), list(range(own, own + others)))]
    seen = {frozenset(range(own))}
    corners = {}
    while waiting:
        tableau, zeros, basis = waiting.pop()
        values = dict(zip(basis, tableau[:, own], strict=True))
        weights = [values.get(action, 0) for action in range(own)]
        if total := sum(weights):
            support = sum(1 << action for action in range(own) if weights[action])
            replies = sum(1 << reply for reply in range(others) if not values.get(own + reply))
            corners[support, replies] = [float(weight / total) for weight in weights]
        for column in range(own):
            blocking = [row for row in range(others) if tableau[row, column] > 0]
            for rank in range(own, tableau.shape[1]):
                room = {row: tableau[row, rank] / tableau[row, column] for row in blocking}
                least = min(room.values())
                blocking = [row for row in blocking if room[row] == least]
                if len(blocking) == 1:
                    break
            (row,) = blocking
            next_zeros, next_basis = zeros.copy(), basis.copy()
            next_zeros[column], next_basis[row] = basis[row], zeros[column]
            if frozenset(next_zeros) not in seen:
                seen.add(frozenset(next_zeros))
                next_tableau = tableau.copy()
                pivot(next_tableau, row, column)
                waiting.append((next_tableau, next_zeros, next_basis))
    return corners


def exact_equilibria(payoffs: Floats) -> Floats:
    xs, ys = exact_corners(payoffs[1]), exact_corners(payoffs[0].T)
    return np.array(
        [
            x + y
            for (x_support, replies_to_x), x in xs.items()
            for (y_support, replies_to_y), y in ys.items()
            if not (x_support & ~replies_to_y or y_support & ~replies_to_x)
        ]
    )
