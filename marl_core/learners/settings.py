"""The kinds of setting that a learner can have. Sliders and links are made from these."""

import functools
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from marl_core.checks import Refusal, shown
from marl_core.limits import MAX_PAYOFF

SUM_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Rate:
    """A rate that has halved after `half_life` steps; without one it is constant.

    Hyperbolic decay is start / (1 + t / half_life). Geometric decay, Littman's, goes on
    halving every `half_life` steps.
    """

    start: Annotated[float, Field(ge=0, le=1, allow_inf_nan=False)]
    half_life: Annotated[float, Field(ge=1, allow_inf_nan=False)] | None = None
    decay: Literal["hyperbolic", "geometric"] = "hyperbolic"

    def __post_init__(self) -> None:
        for name, check in _rate_checks().items():
            given = getattr(self, name)
            try:
                object.__setattr__(self, name, check.validate_python(given))
            except ValidationError as error:
                reason = error.errors()[0]["msg"].removeprefix("Input ")
                raise Refusal(f"Rate, {name}: {reason} (got {shown(given)})") from None


@functools.cache
def _rate_checks() -> dict[str, TypeAdapter[Any]]:
    return {name: TypeAdapter(hint) for name, hint in Rate.__annotations__.items()}


@dataclass(frozen=True)
class Setting:
    """How a setting is shown. `low` and `high` bound its slider, not its legal values."""

    symbol: str
    name: str
    help: str
    kind: Literal["rate", "number", "policy", "choice", "switch"] = "number"
    low: float = 0.0
    high: float = 1.0
    scale: Literal["log", "linear", "free"] = "log"
    per_payoff: bool = False  # the slider's range is divided by the spread of the payoffs
    choices: Mapping[str, str] = field(default_factory=dict, hash=False)  # id: label

    @property
    def label(self) -> str:
        return f"{self.symbol} · {self.name}" if self.symbol else self.name


def _as_rate(value: Any) -> Any:
    return {"start": value} if isinstance(value, Real | str) else value


def probabilities(values: Any) -> tuple[float, ...]:
    try:
        policy = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        policy = np.zeros(())
    if policy.ndim != 1:
        raise Refusal("must be a list of probabilities, one for each action")
    if not ((policy >= 0) & (policy <= 1 + SUM_TOLERANCE)).all():
        raise Refusal("probabilities must be numbers from 0 to 1")
    if not math.isclose(policy.sum(), 1, abs_tol=SUM_TOLERANCE):
        raise Refusal(f"probabilities must sum to 1, but these sum to {policy.sum():g}")
    return tuple(policy.tolist())


def uniform(count: int) -> tuple[float, ...]:
    return (1 / count,) * count


Schedule = Annotated[Rate, BeforeValidator(_as_rate)]  # a plain number is a constant rate
Policy = Annotated[tuple[float, ...], BeforeValidator(probabilities)]

# None, as a value, leaves the choice to the learner's `defaults` for the game.
Start = Annotated[
    Policy | None,
    Setting("π₀", "Start policy", "How it plays in a state until it learns there.", "policy"),
]
Explore = Annotated[
    Schedule | None,
    Setting("ε", "Exploration", "The chance of a random action instead.", "rate", 0.001),
]
Alpha = Annotated[
    Schedule | None,
    Setting("α", "Learning rate", "How far a Q-value moves towards its target.", "rate", 1e-4),
]
InitialQ = Annotated[
    Annotated[float, Field(ge=-MAX_PAYOFF, le=MAX_PAYOFF)] | None,
    Setting("Q₀", "Initial Q-value", "A high value makes untried actions tempting.", scale="free"),
]
