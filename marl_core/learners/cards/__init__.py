"""What a learner says about itself: its reference card, and one update with numbers in it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, SupportsFloat

from marl_core.step import Floats


class Theory(NamedTuple):
    """A row of the seminar's closing table."""

    rational: str
    convergent: str
    mixed: str
    remark: str = ""  # where a finite run may say otherwise


class Update(NamedTuple):
    """What one learner saw and did in one step. Tables are those of the step's state."""

    seat: int
    action: int
    joint: int
    reward: float
    discount: float  # 0 if the step ended the game
    rates: dict[str, float]  # its settings at this step
    error: float  # target minus old Q-value, as it reported
    winning: bool
    before: dict[str, Floats]
    after: dict[str, Floats]
    variables: dict[str, Any]  # of `learn` at its end, unless the learner is a tuned one


class Line(NamedTuple):
    words: str
    latex: str


@dataclass(frozen=True)
class Card:
    rule: tuple[str, ...] = ()  # LaTeX
    pseudocode: tuple[str, ...] = ()  # Markdown
    source: str = ""
    departures: str = ""
    theory: Theory | None = None  # what is known of it, if anything
    worked: Callable[[Update], list[Line]] = lambda _: []


def number(value: SupportsFloat) -> str:
    digits, _, exponent = f"{float(value):z.5g}".partition("e")
    return rf"{digits} \cdot 10^{{{int(exponent)}}}" if exponent else digits


def term(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def vector(values: Iterable[float]) -> str:
    return "(" + r",\ ".join(map(number, values)) + ")"


def change(symbol: str, update: Update, table: str) -> str:
    return rf"{symbol}:\ {vector(update.before[table])} \to {vector(update.after[table])}"
