"""Payoff tables as slides and spreadsheets have them.

A grid has one cell for each pair of actions: a payoff for each player, or a single payoff
if the game is zero-sum. A third player has one grid for each action. A list has one row
for each joint action, under headings that say "payoff".
"""

import csv
import io
import itertools

import numpy as np

from marl_core.checks import Refusal
from marl_core.games.cells import rows_of
from marl_core.games.matrix import MatrixGame
from marl_core.games.numbers import as_text, write_number
from marl_core.games.table_grids import read_grids
from marl_core.games.table_lists import PAYOFF_HEADING, read_list


def read_table(text: str) -> MatrixGame:
    rows, separator = rows_of(text)
    if not any(cell.numbers for row in rows for cell in row):
        if len(rows) > 1:
            raise rows[-1][-1].complaint(f"{rows[-1][-1].text[:30]!r} is not a payoff")
        raise Refusal('the table has no payoffs: write a row like "1,2  2,4" on each line')
    for cell in (cell for row in rows for cell in row):
        if cell.text.lower() in ("total", "totals", "sum", "average", "mean"):
            raise cell.complaint(
                f"remove the {cell.text!r} cells, or rename the action if it is one"
            )
    for index, row in enumerate(rows):
        paid = sum(bool(PAYOFF_HEADING.search(cell.text)) for cell in row)
        if paid > 1 and separator != " " and row[0].text:
            if len(row) != 2 * paid:
                raise row[-1].complaint("a list needs one action and one payoff column a player")
            return read_list(row, rows[index + 1 :])
    return read_grids(rows, separator)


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
