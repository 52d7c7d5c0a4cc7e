"""A payoff table laid out as on a slide, with or without names and a title."""

import itertools
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from marl_core.games.cells import Cell, Row, ambiguous, check_width, payoffs_in
from marl_core.games.matrix import MatrixGame

_THOUSANDS = re.compile(r"[-+]?\d{1,3}(,\d{3})+(\.\d+)?")


class Grid(NamedTuple):
    heading: Row
    rows: list[Row]


def read_grids(rows: list[Row], separator: str) -> MatrixGame:
    sizes = Counter(len(cell.numbers) for row in rows for cell in row if len(cell.numbers) > 1)
    size = sizes.most_common(1)[0][0] if sizes else 1
    grids = _find_grids(rows, size)
    cells = [cell for grid in grids for row in grid.rows for cell in row if cell.numbers]
    if size > 3:
        raise next(c for c in cells if len(c.numbers) > 3).complaint("a cell holds 1 to 3 payoffs")
    with_commas = [cell for cell in cells if "," in cell.text]
    if 2 * len(with_commas) < len(cells) and all(_THOUSANDS.fullmatch(c.text) for c in with_commas):
        for cell in with_commas:
            raise ambiguous(cell)
    if separator == ";" and all(re.fullmatch(r"[-+]?\d+,\d+", c.text) for c in with_commas):
        for cell in with_commas:  # files with semicolons often have decimal commas
            raise ambiguous(cell)

    body = [row for grid in grids for row in grid.rows]
    labelled = all(_is_label(row[0], size, bool(grids[0].heading)) for row in body)
    if labelled and separator == " ":
        for row in body:
            _join_label(row, size)
    width = max(Counter(map(len, body)).items(), key=lambda pair: pair[::-1])[0]
    for row in body:
        check_width(row, width)
    for grid in grids:
        if len(grid.rows) != len(grids[0].rows):
            raise grid.rows[-1][0].complaint("each of player 3's tables needs the same rows")
    if len(body) == 1 and not grids[0].heading:
        raise body[0][0].complaint("this is the only row: put each row on a line of its own")

    table = np.array(
        [[[payoffs_in(cell, size) for cell in row[labelled:]] for row in g.rows] for g in grids]
    )
    names = [
        [row[0].name * labelled for row in grids[0].rows],
        _column_names(grids[0].heading, width - labelled, separator),
        [grid.heading[0].name if len(grid.heading) == width and labelled else "" for grid in grids],
    ]
    if size == 3:
        return MatrixGame(table.transpose(3, 1, 2, 0), names)
    payoffs = table[0].transpose(2, 0, 1)
    return MatrixGame(payoffs if size == 2 else [payoffs[0], 0 - payoffs[0]], names[:2])


def _is_label(cell: Cell, size: int, has_heading: bool) -> bool:
    """Actions may be numbered, where that cannot be taken for a payoff."""
    return not cell.numbers or (has_heading and len(cell.numbers) == 1 < size)


def _join_label(row: Row, size: int) -> None:
    while len(row) > 2 and _is_label(row[1], size, has_heading=True):
        row[:2] = [row[0]._replace(text=f"{row[0].text} {row[1].text}")]


def _find_grids(rows: list[Row], size: int) -> list[Grid]:
    """Leave out titles and footnotes, and start a new grid at each of a third player's."""

    def count(row: Row) -> int:
        return sum(len(cell.numbers) >= min(size, 2) for cell in row)

    full = next(index for index, row in enumerate(rows) if count(row) == max(map(count, rows)))
    first = full
    while first > 0 and count(rows[first - 1]) and not _is_title(rows[first - 1], rows[full]):
        first -= 1
    below = rows[first + 1 : first + 2]
    if size == 1 and below and not rows[first][0].text and not below[0][0].numbers:
        first += 1  # numbered columns, beside an empty corner
    last = max(i for i, row in enumerate(rows) if count(row) or len(row) == len(rows[full]) > 1)

    grids = [Grid(rows[first - 1] if first else [], [])]
    headed = not all(map(count, rows[first : last + 1]))
    pieces = [0]  # how many rows stand between empty lines
    for before, row in itertools.pairwise([rows[first], *rows[first : last + 1]]):
        if row[0].line > before[0].line + 1:
            pieces.append(0)
        pieces[-1] += 1
        if size == 3 and not count(row):
            grids.append(Grid(row, []))
        elif size == 3 and not headed and row[0].line > before[0].line + 1:
            grids.append(Grid([], [row]))
        else:
            grids[-1].rows.append(row)
    if size == 1 and len(pieces) == 2 and pieces[0] == pieces[1] > 1:
        raise (
            grids[0]
            .rows[pieces[0]][0]
            .complaint(
                "is this a second player's table? Write both payoffs in each cell, as (1, 2), "
                "or for one zero-sum table remove the empty line"
            )
        )
    return [grid for grid in grids if grid.rows]


def _is_title(row: Row, full: Row) -> bool:
    """Such as "Game 1", above a table whose rows have no names."""
    return bool(row[0].text and not row[0].numbers and full[0].numbers and len(row) != len(full))


def _column_names(heading: Row, count: int, separator: str) -> list[str]:
    if len(heading) in (count, count + 1):
        return [cell.name for cell in heading[-count:]]
    if separator != " " and len(heading) > 2 and not heading[0].text:
        raise heading[-1].complaint(f"{len(heading) - 1} columns are named, but rows have {count}")
    return [""] * count
