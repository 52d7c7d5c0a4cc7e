"""Small linear systems, solved in place. LAPACK's call would cost more than the arithmetic."""

from marl_core.compiling import helper
from marl_core.step import Floats


@helper
def eliminate(system: Floats, size: int, smallest_pivot: float) -> bool:
    """Gaussian elimination on [A | b] in the top left `size` rows; b becomes the solution.

    Returns False if A is singular.
    """
    for column in range(size):
        best = column
        for row in range(column + 1, size):
            if abs(system[row, column]) > abs(system[best, column]):
                best = row
        if not abs(system[best, column]) > smallest_pivot:
            return False
        inverse = 1.0 / system[best, column]
        for j in range(column, size + 1):
            system[best, j], system[column, j] = system[column, j], system[best, j] * inverse
        for row in range(column + 1, size):
            factor = system[row, column]
            for j in range(column, size + 1):
                system[row, j] -= factor * system[column, j]
    for column in range(size - 1, 0, -1):
        for row in range(column):
            system[row, size] -= system[row, column] * system[column, size]
    return True
