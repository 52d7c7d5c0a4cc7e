"""What two of the players can get: by any lottery, in equilibrium, and at best."""

import math
from typing import Any

import numpy as np

from marl_core import outcomes, solvers
from marl_core.games import MatrixGame, joint_action_names
from marl_core.step import Floats
from marl_exhibits.scenes.palette import player_color
from marl_exhibits.scenes.scene import Scene, scene

Look = dict[str, Any]  # shared by a shape and its entry in the legend

MARGIN = 0.12  # around the outcomes, as a share of their spread: room for their names
FEW_POINTS = 12  # more are named only under the pointer

LOTTERY: Look = {"label": "any lottery", "color": "other", "area": True}
CORRELATED: Look = {"label": "correlated equilibria", "color": "joint", "area": True}
FRONT: Look = {"label": "Pareto front", "color": "p3", "width": 4}
SETS: Look = {"label": "sets of Nash equilibria", "color": "truth", "area": True}
OUTCOME: Look = {"label": "outcome", "color": "ink", "shape": "circle"}
SUM: Look = {"label": "largest sum", "color": "ghost", "shape": "square", "hollow": True}
PRODUCT: Look = {"label": "largest product", "color": "ghost", "shape": "diamond", "hollow": True}
NASH: Look = {"label": "Nash equilibrium", "color": "truth", "shape": "star"}


class _Axis:
    """One player's payoffs, as shares of a side of the picture."""

    def __init__(self, game: MatrixGame, seat: int) -> None:
        self.title, self.color = f"{game.player_names[seat]}'s payoff", player_color(seat)
        low, high = game.reward_ranges[seat]
        if high - low <= 1e-13 * abs(high):
            reach = abs(high) / 2 or 1.0
            low, high = low - reach, high + reach
        self.low, self.high = low - MARGIN * (high - low), high + MARGIN * (high - low)
        rough = (self.high - self.low) / 8
        power = 10.0 ** math.floor(math.log10(rough))
        self.spacing = power * next((factor for factor in (1, 2, 5) if power * factor >= rough), 10)

    def share(self, payoff: float) -> float:
        return float((payoff - self.low) / (self.high - self.low))

    def text(self, payoff: float, finer: int = 0) -> str:
        """With the digits that tell one tick from the next, and `finer` more."""
        power = math.floor(math.log10(self.spacing) + 1e-9)
        rounded = round(float(payoff), finer - power) + 0.0  # adding 0 turns -0 into 0
        if rounded and not 1e-4 <= max(abs(self.low), abs(self.high)) < 1e9:
            words = np.format_float_scientific(rounded, trim="-", exp_digits=1).replace("+", "")
        else:
            words = f"{rounded:,.{max(finer - power, 0)}f}"
            if finer and "." in words:
                words = words.rstrip("0").rstrip(".")
        return words.replace("-", "−") if rounded else "0"

    def drawn(self) -> dict[str, Any]:
        first, last = math.ceil(self.low / self.spacing), math.floor(self.high / self.spacing)
        payoffs = [count * self.spacing for count in range(first, last + 1)]
        ticks = [{"at": self.share(payoff), "label": self.text(payoff)} for payoff in payoffs]
        return {"title": self.title, "color": self.color, "ticks": ticks}


def _equilibrium_boxes(game: MatrixGame, seats: list[int]) -> list[Floats]:
    """In a set X x Y each payoff depends only on the other's policy, so the payoffs fill a box."""
    sets = solvers.equilibrium_sets(outcomes.equilibria(game)) if game.players == 2 else []
    spreads = np.array([game.reward_spread(seat) for seat in seats])
    boxes = []
    for rows, columns in sets:
        paid = [solvers.expected_payoffs(game, (x, y))[seats] for x in rows for y in columns]
        if (np.ptp(paid, axis=0) > 1e-6 * spreads).any():
            (left, low), (right, high) = np.min(paid, axis=0), np.max(paid, axis=0)
            boxes.append(np.array([(left, low), (right, low), (right, high), (left, high)]))
    return boxes


def _at_most(lines: int, names: list[str]) -> list[str]:
    if len(names) <= lines:
        return names
    return [*names[: lines - 1], f"and {len(names) - lines + 1} more"]


def payoff_region(game: MatrixGame, pair: tuple[int, int]) -> Scene:
    """The first seat of the pair runs across, the second up."""
    seats = list(pair)
    across, up = (_Axis(game, seat) for seat in seats)
    pure = game.payoffs[seats].reshape(2, -1).T

    def shares(points: Any) -> list[list[float]]:
        return [[across.share(x), up.share(y)] for x, y in points]

    def mark(point: Any, look: Look, hint: list[str] | None = None) -> dict[str, Any]:
        paid = f"pays {across.text(point[0], finer=2)} and {up.text(point[1], finer=2)}"
        return look | {"at": shares([point])[0], "hint": hint or [look["label"]], "paid": paid}

    named: dict[tuple[float, ...], list[str]] = {}
    for point, name in zip(pure, joint_action_names(game), strict=True):
        named.setdefault(tuple(point), []).append(name)
    few = len(named) <= FEW_POINTS
    dots = [
        mark(point, OUTCOME, _at_most(8, names)) | {"names": _at_most(3, names) if few else []}
        for point, names in named.items()
    ]
    nash = [solvers.expected_payoffs(game, one)[seats] for one in outcomes.equilibria(game)]
    boxes = _equilibrium_boxes(game, seats)
    panel = {
        "type": "region",
        "axes": [across.drawn(), up.drawn()],
        "areas": [
            LOTTERY | {"corners": shares(solvers.payoff_hull(game, pair))},
            CORRELATED | {"corners": shares(solvers.correlated_payoffs(game, pair)), "width": 2},
        ],
        "front": FRONT | {"corners": shares(solvers.pareto_front(game, pair))},
        "sets": [SETS | {"corners": shares(box), "width": 5} for box in boxes],
        "marks": [
            *dots,
            mark(solvers.welfare_optimum(game).ravel() @ pure, SUM),
            mark(solvers.fairness_optimum(game).ravel() @ pure, PRODUCT),
            *(mark(point, NASH) for point in nash),
        ],
    }
    outcome = OUTCOME if few else OUTCOME | {"label": "outcome (point at it for its name)"}
    legend = [outcome, LOTTERY, FRONT, SUM, PRODUCT, NASH, *([SETS] if boxes else []), CORRELATED]
    return scene(panel, legend=legend, tallest=0.9)
