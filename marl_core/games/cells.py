"""Cutting pasted or saved text into rows of cells, and reading the payoffs in one."""

import csv
import re
from typing import NamedTuple

from marl_core.checks import Refusal
from marl_core.games.numbers import read_number

_BRACKETED = re.compile(r"\([^()\n]*\)")
_SPACED_CELL = re.compile(r"\([^()]*\)|[^\s,]+(?:, ?[^\s,]+)*")
_RULER = re.compile(r"[-|:+= ]*|sep=.")  # Markdown's line under the header; Excel's hint
_TWO_READINGS = re.compile(r"-0,\d+|[-+]?[\d.]+(,0\d+)+(\.\d+)?")  # -0,5 or 1,000


class Cell(NamedTuple):
    line: int
    column: int
    text: str
    numbers: tuple[float, ...]  # empty unless the whole cell is numbers

    @property
    def name(self) -> str:
        return self.text.removeprefix("'")

    def complaint(self, reason: str) -> Refusal:
        return Refusal(f"line {self.line}, cell {self.column}: {reason}")


Row = list[Cell]


def cell(line: int, column: int, text: str) -> Cell:
    words = re.findall(r"[^\s,;]+", text.strip().strip("()[]"))
    numbers = [number for number in map(read_number, words) if number is not None]
    return Cell(line, column, text.strip(), tuple(numbers) if len(numbers) == len(words) else ())


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return _SPACED_CELL.findall(line)
    if separator in ",;":  # brackets hold a cell together as quotes do
        line = _BRACKETED.sub(lambda group: group[0].replace(separator, "\0"), line)
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [text.replace("\0", separator) for text in cells]


def separator_of(lines: list[str]) -> str:
    """The one that cuts the most lines into several cells with numbers among them."""

    def fit(separator: str) -> int:
        rows = ([cell(0, 0, text) for text in _split(line, separator)] for line in lines[:200])
        least = 2 if separator == " " else 1  # spaces also stand inside names
        return sum(len(row) > 1 and sum(bool(c.numbers) for c in row) >= least for row in rows)

    fits = {separator: fit(separator) for separator in "\t|; ,"}
    # Commas also stand inside cells, so any other separator that fits half as well wins.
    return next(mark for mark, count in fits.items() if 2 * count >= max(fits.values()))


def rows_of(text: str) -> tuple[list[Row], str]:
    """The rows that are not empty, without empty columns, and their separator."""
    lines = ["" if _RULER.fullmatch(line) else line for line in text.splitlines()]
    try:
        separator = separator_of(lines)
        texts = [_split(line, separator) for line in lines]
    except csv.Error as error:
        raise Refusal(f"this is not a table: {error}") from None
    rows = []
    for line, row in enumerate(texts, 1):
        while row and not row[-1].strip():
            row.pop()
        if row:
            rows.append([cell(line, column, text) for column, text in enumerate(row, 1)])
    # A title may stand in a column that the table leaves empty.
    used = {c.column for row in rows if any(c.numbers for c in row) for c in row if c.text}
    rows = [[c for c in row if c.text or c.column in used] for row in rows]
    return rows, separator


def payoffs_in(cell: Cell, count: int) -> tuple[float, ...]:
    if _TWO_READINGS.fullmatch(cell.text):
        raise ambiguous(cell)
    if len(cell.numbers) != count:
        wanted = "a number" if count == 1 else f"{count} payoffs"
        found = repr(cell.text[:30]) if cell.text else "nothing"
        raise cell.complaint(f"expected {wanted}, but found {found}")
    if count == 1 and cell.text.startswith("("):
        raise cell.complaint(
            f"{cell.text[:30]!r} may mean a loss: write it with a sign, unbracketed"
        )
    return cell.numbers


def ambiguous(cell: Cell) -> Refusal:
    return cell.complaint(
        f"{cell.text[:30]!r} could be one number or two. Write a pair of payoffs in brackets, "
        "as (1, 5), and one number with a point and no commas, as 1.5"
    )


def check_width(row: Row, width: int) -> None:
    if len(row) > width:
        raise row[width].complaint(f"this cell is one too many; other rows have {width}")
    if len(row) < width:
        missing = row[-1]._replace(column=row[-1].column + 1)
        raise missing.complaint(f"a payoff is missing; other rows have {width} cells")
