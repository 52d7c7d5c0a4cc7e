"""What the games on a grid share. Cells are (row, column) from the top left."""

from marl_core.checks import whole_number
from marl_core.compiling import helper
from marl_core.games.base import Game

Cell = tuple[int, int]

COMPASS = ("N", "S", "E", "W")
HEADINGS = ((-1, 0), (1, 0), (0, 1), (0, -1), (0, 0))  # a fifth action stays put


@helper
def neighbour(cell: int, action: int, size: int) -> int:
    """Where a move leads on a square grid whose cells are numbered by row. Walls block."""
    down = int(action == 1) - int(action == 0)
    right = int(action == 2) - int(action == 3)
    row, column = cell // size + down, cell % size + right
    return row * size + column if 0 <= row < size and 0 <= column < size else cell


class GridGame(Game):
    episodic = True
    rows: int
    columns: int

    def on_grid(self, piece: str, cell: Cell) -> Cell:
        try:
            row, column = cell
        except (TypeError, ValueError):
            raise ValueError(f"the cell of {piece} must be (row, column), not {cell!r}") from None
        return (
            whole_number(f"the row of {piece}", row, 0, self.rows - 1),
            whole_number(f"the column of {piece}", column, 0, self.columns - 1),
        )

    def apart(self, pieces: dict[str, Cell]) -> list[Cell]:
        """The checked cells of pieces that cannot share one."""
        taken: dict[Cell, str] = {}
        for piece, given in pieces.items():
            if (cell := self.on_grid(piece, given)) in taken:
                raise ValueError(f"{taken[cell]} and {piece} cannot both be in the cell {cell}")
            taken[cell] = piece
        return list(taken)

    def number(self, cell: Cell) -> int:
        return cell[0] * self.columns + cell[1]

    def checked_state(self, state: int) -> int:
        return whole_number("state", state, 0, self.state_count - 1)
