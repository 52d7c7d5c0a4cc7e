"""Payoff tables as slides and spreadsheets have them.

A grid has one cell for each pair of actions: a payoff for each player, or a single payoff
if the game is zero-sum. A third player has one grid for each action. A list has one row
for each joint action, under headings that say "payoff".
"""

import csv
import io
import itertools
import math
import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from marl_core.games.cells import Cell, rows_of
from marl_core.games.matrix import MatrixGame
from marl_core.games.numbers import as_text, write_number

Row = list[Cell]

_PAYOFF_HEADING = re.compile("payoff|reward|utility", re.IGNORECASE)
_TWO_READINGS = re.compile(r"-0,\d+|[-+]?[\d.]+(,0\d+)+(\.\d+)?")  # -0,5 or 1,000


class Grid(NamedTuple):
    heading: Row
    rows: list[Row]


def read_table(text: str) -> MatrixGame:
    rows, separator = rows_of(text)
    if not any(cell.numbers for row in rows for cell in row):
        if len(rows) > 1:
            raise rows[-1][-1].complaint(f"{rows[-1][-1].text[:30]!r} is not a payoff")
        raise ValueError('the table has no payoffs: write a row like "1,2  2,4" on each line')
    for index, row in enumerate(rows):
        paid = [cell.column for cell in row if _PAYOFF_HEADING.search(cell.text)]
        if len(paid) > 1 and len(row) == 2 * len(paid) and separator != " ":
            return _read_list(row, rows[index + 1 :])
    return _read_grids(rows, separator)


def payoffs_in(cell: Cell, count: int) -> tuple[float, ...]:
    if _TWO_READINGS.fullmatch(cell.text):
        raise _ambiguous(cell)
    if len(cell.numbers) != count:
        wanted = "a number" if count == 1 else f"{count} payoffs"
        raise cell.complaint(f"expected {wanted}, but found {cell.text[:30] or 'nothing'!r}")
    return cell.numbers


def _ambiguous(cell: Cell) -> ValueError:
    return cell.complaint(
        f"{cell.text[:30]!r} could be one number or two. Write a pair of payoffs in brackets, "
        "as (1, 5), and one number with a point and no commas, as 1.5"
    )


def _check_width(row: Row, width: int) -> None:
    if len(row) != width:
        reason = "a payoff is missing" if len(row) < width else "there is one cell too many"
        column = row[0].column + min(len(row), width)
        raise row[0]._replace(column=column).complaint(f"{reason}; other rows have {width} cells")


def _read_list(heading: Row, rows: list[Row]) -> MatrixGame:
    paid = [bool(_PAYOFF_HEADING.search(cell.text)) for cell in heading]
    outcomes: dict[tuple[str, ...], list[float]] = {}
    for row in rows:
        _check_width(row, len(heading))
        joint = tuple(cell.name for cell, pays in zip(row, paid, strict=True) if not pays)
        if joint in outcomes:
            raise row[0].complaint(f"the actions {', '.join(joint)} are listed twice")
        outcomes[joint] = [payoffs_in(cell, 1)[0] for cell in itertools.compress(row, paid)]
    if not outcomes:
        raise heading[0].complaint("no payoffs follow this heading")
    names = [list(dict.fromkeys(own)) for own in zip(*outcomes, strict=True)]
    if len(outcomes) < math.prod(map(len, names)):
        missing = next(joint for joint in itertools.product(*names) if joint not in outcomes)
        raise ValueError(f"no row has the actions {', '.join(missing)}")
    payoffs = np.transpose([outcomes[joint] for joint in itertools.product(*names)])
    return MatrixGame(payoffs.reshape(len(names), *map(len, names)), names)


def _read_grids(rows: list[Row], separator: str) -> MatrixGame:
    sizes = Counter(len(cell.numbers) for row in rows for cell in row if len(cell.numbers) > 1)
    size = sizes.most_common(1)[0][0] if sizes else 1
    grids = _find_grids(rows, size)
    cells = [cell for grid in grids for row in grid.rows for cell in row if cell.numbers]
    if size > 3:
        raise next(c for c in cells if len(c.numbers) > 3).complaint("a cell holds 1 to 3 payoffs")
    with_commas = [cell for cell in cells if "," in cell.text]
    if separator == ";" and all(re.fullmatch(r"[-+]?\d+,\d+", c.text) for c in with_commas):
        for cell in with_commas:  # files with semicolons often have decimal commas
            raise _ambiguous(cell)

    body = [row for grid in grids for row in grid.rows]
    labelled = all(_is_label(row[0], size, bool(grids[0].heading)) for row in body)
    if labelled and separator == " ":
        for row in body:
            _join_label(row, size)
    width = max(Counter(map(len, body)).items(), key=lambda pair: pair[::-1])[0]
    for row in body:
        _check_width(row, width)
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


def to_csv(game: MatrixGame) -> str:
    """A grid for two players, a list for more."""
    names = [list(map(as_text, own)) for own in game.action_names]
    payoffs = np.moveaxis(game.payoffs, 0, -1)
    if game.players == 2:
        rows = [["", *names[1]]]
        for name, row in zip(names[0], payoffs, strict=True):
            rows.append([name, *(f"({', '.join(map(write_number, pair))})" for pair in row)])
    else:
        seats = range(1, game.players + 1)
        rows = [[f"{kind} {seat}" for kind in ("Action", "Payoff") for seat in seats]]
        outcomes = zip(itertools.product(*names), payoffs.reshape(-1, game.players), strict=True)
        rows += [[*joint, *map(write_number, paid)] for joint, paid in outcomes]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()
