"""One experiment, one description: what controls edit, links carry and caches are keyed by."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from marl_core import games, learners
from marl_core.checks import whole_number
from marl_core.games import Game
from marl_core.learners import Learner
from marl_core.limits import MAX_PLAYERS, MAX_SEED, MAX_STEPS

FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True)
class Experiment:
    """A game, a learner in each seat, a length and a seed.

    Every default is filled in on creation, so a stored experiment keeps its meaning when
    defaults change.
    """

    game: Game
    learners: Sequence[Learner]
    steps: int = 1_000_000
    seed: int = 0

    def __post_init__(self) -> None:
        checked = {
            "learners": _seated(self.game, self.learners),
            "steps": whole_number("steps", self.steps, 1, MAX_STEPS),
            "seed": whole_number("seed", self.seed, 0, MAX_SEED),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def but(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)

    def with_learner(self, seat: int, learner: Learner) -> Self:
        return self.but(learners=(*self.learners[:seat], learner, *self.learners[seat + 1 :]))

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for `json.dumps`."""
        return {
            "version": FORMAT_VERSION,
            "game": self.game.to_dict(),
            "learners": [learner.to_dict() for learner in self.learners],
            "steps": self.steps,
            "seed": self.seed,
        }

    @classmethod
    def from_dict(cls, description: Mapping[str, Any]) -> Self:
        try:
            if (version := description["version"]) != FORMAT_VERSION:
                raise ValueError(
                    f"the experiment has format version {version!r}, "
                    f"but this release reads version {FORMAT_VERSION}"
                )
            game = games.from_dict(description["game"])
            seated = [learners.from_dict(learner) for learner in description["learners"]]
            return cls(game, seated, description["steps"], description["seed"])
        except KeyError as missing:
            raise ValueError(f"the experiment lacks its {missing}") from None
        except TypeError as error:
            raise ValueError(f"this is not the description of an experiment: {error}") from None


def _seated(game: Game, players: Iterable[Learner]) -> tuple[Learner, ...]:
    if not isinstance(game, Game):
        raise ValueError(f"game must be a game, such as games.chicken(), not {game!r:.60}")
    if game.players > MAX_PLAYERS:
        raise ValueError(f"learners play games of 2 or 3 players, and this has {game.players}")
    players = list(players) if isinstance(players, list | tuple) else [players]
    for learner in players:
        if not isinstance(learner, Learner):
            raise ValueError(f"each seat needs a learner, such as learners.PHC(), not {learner!r}")
    if len(players) != game.players:
        raise ValueError(f"{game.name} needs {game.players} learners, but got {len(players)}")
    return tuple(learner.resolved(game, seat) for seat, learner in enumerate(players))
