"""What every learner declares: its settings, its needs, its tables and its kernels."""

import enum
import functools
import sys
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, ValidationError

from marl_core.checks import Refusal, shown
from marl_core.games import Game, Soccer
from marl_core.learners.cards import Card, Line, Update
from marl_core.learners.settings import Rate, Setting, uniform
from marl_core.step import Floats, blank_step


class Need(enum.Enum):
    """What a learner needs beyond its own state, action and reward."""

    ACTIONS = "the others' actions"
    REWARDS = "the others' rewards"
    POLICIES = "the others' current policies"
    PAYOFFS = "its own payoff table"
    EQUILIBRIUM = "an equilibrium, known in advance"
    SIGNAL = "a random signal that all players see"
    TWO_PLAYERS = "exactly two players"
    TWO_ACTIONS = "two actions for each player"
    SAME_ACTIONS = "the same number of actions for each player"
    ONE_STATE = "a game with a single state"
    REPEATED = "a repeated matrix game"
    ZERO_SUM = "a zero-sum game of two players"
    SOCCER = "a soccer pitch"


_MET_BY: dict[Need, Callable[[Game], bool]] = {
    Need.TWO_PLAYERS: lambda game: game.players == 2,
    Need.TWO_ACTIONS: lambda game: set(game.action_counts) == {2},
    Need.SAME_ACTIONS: lambda game: len(set(game.action_counts)) == 1,
    Need.ONE_STATE: lambda game: game.state_count == 1,
    Need.REPEATED: lambda game: not game.episodic,
    Need.ZERO_SUM: lambda game: game.zero_sum,
    Need.SOCCER: lambda game: isinstance(game, Soccer),
}


@functools.lru_cache(maxsize=1024)
def _layout(tables: Callable[..., Any], counts: tuple[int, ...], seat: int) -> dict[str, slice]:
    parts = tables(range(sys.maxsize), blank_step(counts, seat))
    return {name: slice(part.start, part.stop) for name, part in parts._asdict().items()}


class Learner(BaseModel):
    """A learning rule with its settings. It is a frozen value: a run holds the tables.

    A learner's memory has one row for each state. `tables` cuts a row into named parts,
    and the first part is always the policy, exploration aside.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    id: ClassVar[str]  # stable: links and files carry it
    title: ClassVar[str]
    summary: ClassVar[str]
    card: ClassVar[Card]
    needs: ClassVar[tuple[Need, ...]] = ()
    jumps: ClassVar[bool] = False  # its policy can flip between samples, so pictures show means
    judges_winning: ClassVar[bool] = False
    reads: ClassVar[tuple[str, ...]] = ()  # the settings that its kernels unpack, in order
    tables: ClassVar[Any]  # tables(row, step)
    learn: ClassVar[Any]  # learn(memory, settings, step)
    act: ClassVar[Any] = None  # act(memory, settings, step); without it the policy is sampled

    def __init__(self, /, **settings: Any) -> None:
        try:
            super().__init__(**settings)
        except ValidationError as error:
            raise Refusal(self._explain(error)) from None

    @classmethod
    def _explain(cls, error: ValidationError) -> str:
        first = error.errors()[0]
        name = ".".join(part for part in first["loc"] if isinstance(part, str))
        if first["type"] == "extra_forbidden":
            return f"{cls.title} has no setting {shown(name)}; it has {', '.join(cls.model_fields)}"
        reason = first["msg"].removeprefix("Value error, ").removeprefix("Input ")
        return f"{cls.title}, {name}: {reason} (got {shown(first['input'])})"

    @classmethod
    @functools.cache
    def settings(cls) -> dict[str, Setting]:
        return {
            name: setting
            for name, field in cls.model_fields.items()
            for setting in field.metadata
            if isinstance(setting, Setting)
        }

    @classmethod
    def objection(cls, game: Game) -> str | None:
        """Why this learner is undefined in a game, or None if it can play."""
        unmet = [need.value for need in cls.needs if need in _MET_BY and not _MET_BY[need](game)]
        return f"{cls.title} needs {' and '.join(unmet)}" if unmet else None

    def but(self, /, **changes: Any) -> Self:
        """A validated copy with some settings changed."""
        return type(self)(**{**dict(self), **changes})

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        """Values for settings left at None. They follow from a game's traits, not its name."""
        return {}

    def resolved(self, game: Game, seat: int) -> Self:
        """This learner with every setting filled in and checked against its seat."""
        if objection := self.objection(game):
            raise Refusal(f"{objection}, so it cannot play {game.name}")
        count = game.action_counts[seat]
        policies = [name for name, setting in self.settings().items() if setting.kind == "policy"]
        defaults = dict.fromkeys(policies, uniform(count)) | self.defaults(game, seat)
        unset = {name: defaults[name] for name, value in self if value is None}
        learner = self.but(**unset) if unset else self
        for name in policies:
            if (given := np.shape(getattr(learner, name))[-1]) != count:
                raise Refusal(
                    f"{self.title}, {name}: has {given} probabilities, "
                    f"but {game.player_names[seat]} has {count} actions"
                )
        return learner

    def layout(self, game: Game, seat: int) -> dict[str, slice]:
        """Where each table lies in a row, found by letting `tables` cut up a range."""
        return _layout(self.tables, game.action_counts, seat)

    def row_width(self, game: Game, seat: int) -> int:
        return max(int(cells.stop) for cells in self.layout(game, seat).values())

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        """What tables hold before the first step, in one state or in each; the rest is 0."""
        return {"policy": dict(self)["start"]}

    def state_values(self, tables: dict[str, Floats], game: Game, seat: int) -> Floats | None:
        """What it believes each state is worth, given its tables; None if it keeps no values."""
        return None

    def worked(self, update: Update) -> list[Line]:
        """Its rule with one step's numbers in it, all read from what really ran."""
        return []

    def schedules(self) -> list[tuple[float, float, bool]]:
        """Exploration, then each of `reads`, as the loop's `rate_at` takes them."""
        values = {"explore": 0.0, **dict(self)}
        for name, setting in self.settings().items():
            if setting.kind == "choice":
                values[name] = list(setting.choices).index(values[name])
        return [
            (value.start, 1 / (value.half_life or np.inf), value.decay == "geometric")
            if isinstance(value, Rate)
            else (float(value), 0.0, False)
            for value in (values[name] for name in ("explore", *self.reads))
        ]

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, **self.model_dump(mode="json")}
