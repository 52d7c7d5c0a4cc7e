"""Maximise c.x subject to A x <= b and x >= 0, where b >= 0.

A problem is one array, [[A, b], [c, 0]]. Minimax, correlated equilibria and dominance all
take this form. The simplex method runs in floats and its answer is checked against the
problem; one that fails is solved again, in exact fractions or, if large, by HiGHS.
"""

from fractions import Fraction
from typing import Any

import numba
import numpy as np

from marl_core.checks import Refusal
from marl_core.compiling import compiled, helper
from marl_core.step import Floats, Ints

TOLERANCE = 1e-9
SMALLEST_PIVOT = 1e-11
QUICK_EXACT_PROBLEM, LARGEST_EXACT_PROBLEM = 500, 10_000  # entries; fractions grow long


@helper
def pivot(tableau: Any, row: int, column: int) -> None:
    inverse = 1 / tableau[row, column]
    tableau[row, column] = 1
    for j in range(tableau.shape[1]):
        tableau[row, j] *= inverse
    for i in range(tableau.shape[0]):
        factor = tableau[i, column]
        if i != row and factor != 0:
            tableau[i, column] = 0
            for j in range(tableau.shape[1]):
                tableau[i, j] -= factor * tableau[row, j]


@helper
def _simplex(tableau: Any, names: Ints, answer: Floats, zero: float, most_pivots: int) -> None:
    """Write x, then the constraints' prices y, into `answer`. Works on floats or fractions."""
    rows, columns = tableau.shape[0] - 1, tableau.shape[1] - 1
    for name in range(columns + rows):
        names[name] = name  # the variables of the columns, then those of the rows
    for pivots in range(most_pivots):
        cautious = pivots > 10 * (rows + columns)  # Bland's rule is slow but cannot cycle
        column, steepest = -1, zero
        for j in range(columns):
            slope = tableau[rows, j]
            if slope > zero and (
                column < 0 or (names[j] < names[column] if cautious else slope > steepest)
            ):
                column, steepest = j, slope
        if column < 0:
            break
        # Of the rows that block the step first, give or take rounding, take the largest pivot.
        row, reach = -1, np.inf
        for i in range(rows):
            if tableau[i, column] > zero:
                reach = min(reach, (max(tableau[i, columns], 0) + zero) / tableau[i, column])
        for i in range(rows):
            entry = tableau[i, column]
            if (
                entry > zero
                and tableau[i, columns] <= reach * entry
                and (
                    row < 0
                    or (
                        names[columns + i] < names[columns + row]
                        if cautious
                        else entry > tableau[row, column]
                    )
                )
            ):
                row = i
        if row < 0:
            break
        pivot(tableau, row, column)
        names[column], names[columns + row] = names[columns + row], names[column]

    for i in range(rows):
        name = names[columns + i]
        answer[name] = max(tableau[i, columns], 0) if name < columns else 0
    for j in range(columns):
        answer[names[j]] = max(-tableau[rows, j], 0) if names[j] >= columns else 0


@helper
def _is_optimal(problem: Floats, answer: Floats, tolerance: float) -> bool:
    """x and y are both feasible and equally good, which proves them optimal."""
    rows, columns = problem.shape[0] - 1, problem.shape[1] - 1
    proven, gap = True, 0.0
    for i in range(rows):
        used = 0.0
        for j in range(columns):
            used += problem[i, j] * answer[j]
        proven &= used <= problem[i, columns] + tolerance
        gap += problem[i, columns] * answer[columns + i]
    for j in range(columns):
        cost = 0.0
        for i in range(rows):
            cost += problem[i, j] * answer[columns + i]
        proven &= cost >= problem[rows, j] - tolerance
        gap -= problem[rows, j] * answer[j]
    return proven and abs(gap) <= tolerance


def solve_again(problem: Floats, answer: Floats) -> None:
    if problem.size > QUICK_EXACT_PROBLEM and _solve_by_highs(problem, answer):
        return
    if problem.size > LARGEST_EXACT_PROBLEM:
        raise Refusal("these payoffs span too many magnitudes to solve")
    exact = np.vectorize(Fraction, otypes=[object])(problem)
    _simplex(exact, np.empty(len(answer), np.int64), answer, 0, 10**9)


def _solve_by_highs(problem: Floats, answer: Floats) -> bool:
    from scipy.optimize import linprog  # slow to import, and seldom needed

    strict = {"primal_feasibility_tolerance": TOLERANCE, "dual_feasibility_tolerance": TOLERANCE}
    program = -problem[-1, :-1], problem[:-1, :-1], problem[:-1, -1]
    for method in ("highs-ds", "highs-ipm"):
        result = linprog(*program, method=method, options=strict | {"presolve": False})
        if result.success:
            answer[:] = np.concatenate([result.x, -result.ineqlin.marginals]).clip(0)
            return True
    return False


@compiled
def maximise(problem: Floats, tolerance: float) -> Floats:
    """The best x, followed by the price y of each constraint. The problem must be bounded."""
    size = problem.shape[0] + problem.shape[1] - 2
    answer = np.empty(size)
    _simplex(problem.copy(), np.empty(size, np.int64), answer, SMALLEST_PIVOT, 12 * size)
    if not _is_optimal(problem, answer, tolerance):
        with numba.objmode():
            solve_again(problem, answer)
    return answer
