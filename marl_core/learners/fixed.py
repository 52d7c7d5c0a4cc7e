"""A player that never learns."""

from typing import Annotated, Any, ClassVar, NamedTuple, Self

import numpy as np
from pydantic import BeforeValidator

from marl_core.checks import Refusal
from marl_core.compiling import helper, kernel
from marl_core.games import Game
from marl_core.learners.base import Learner
from marl_core.learners.cards import Card
from marl_core.learners.settings import Setting, probabilities
from marl_core.step import Floats, Step


class Tables(NamedTuple):
    policy: Floats


@helper
def tables(row: Floats, step: Step) -> Tables:
    return Tables(row[: step.action_count])


@kernel
def learn_nothing(_memory: Floats, _settings: Floats, _step: Step) -> None:
    pass


class Scripted(Learner):
    """A player with no table but its policy."""

    tables = staticmethod(tables)
    learn: ClassVar[Any] = staticmethod(learn_nothing)


def _one_policy_or_many(values: Any) -> Any:
    if isinstance(values, list | tuple | np.ndarray) and len(values) and np.ndim(values[0]):
        return tuple(map(probabilities, values))
    return probabilities(values)


class Fixed(Scripted):
    """`policy` is one row for all states or a row for each. Without one it plays at random."""

    id = "fixed"
    title = "Fixed policy"
    summary = "Never learns. With equal chances it is the random player."
    card = Card(
        (), (r"Draw an action from $\pi(s)$.",), "A stationary opponent, to test rationality."
    )

    policy: Annotated[
        Annotated[tuple[Any, ...], BeforeValidator(_one_policy_or_many)] | None,
        Setting("π", "Policy", "The chance of each action, for ever.", "policy"),
    ] = None

    def __init__(self, /, policy: Any = None, **settings: Any) -> None:
        super().__init__(**settings | {"policy": policy})

    def resolved(self, game: Game, seat: int) -> Self:
        rows = [row for row in self.policy or () if isinstance(row, tuple)]
        if rows and (len(rows) != game.state_count or len(set(map(len, rows))) > 1):
            raise Refusal(
                f"{self.title}, policy: needs {game.state_count} rows of equal length, "
                f"one for each state of {game.name} (got {len(rows)} rows)"
            )
        return super().resolved(game, seat)

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        return {"policy": self.policy}
