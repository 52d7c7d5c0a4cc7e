"""An experiment as the parameters of a link, by stable ids and with every setting.

`game=chicken&p1=phc&p1.alpha.start=0.01&...&steps=1000&seed=0&v=1`. The version comes last,
so a link that was cut short is noticed.
"""

import json
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from marl_core import Experiment, games, learners
from marl_core.experiment import FORMAT_VERSION
from marl_core.games import Game
from marl_core.learners import Learner

Value = TypeVar("Value")

MAX_LINK = 60_000  # characters; servers refuse much more


def read_value(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def write_value(value: Any) -> str:
    if isinstance(value, str) and read_value(value) == value:
        return value
    return json.dumps(_tidy(value), separators=(",", ":"), ensure_ascii=False)


def _tidy(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_tidy(part) for part in value]
    return (
        int(value) if isinstance(value, float) and value % 1 == 0 and abs(value) < 1e15 else value
    )


def _flatten(name: str, value: Any) -> dict[str, str]:
    if not isinstance(value, dict):
        return {name: write_value(value)}
    flat: dict[str, str] = {}
    for part, inner in value.items():
        flat |= _flatten(name if part == "id" else f"{name}.{part}", inner)
    return flat


def to_params(experiment: Experiment | None, options: Mapping[str, Any]) -> dict[str, str]:
    params = {name: write_value(value) for name, value in options.items() if value is not None}
    if experiment:
        params |= _flatten("game", experiment.game.to_dict())
        for seat, learner in enumerate(experiment.learners):
            params |= _flatten(f"p{seat + 1}", learner.to_dict())
        params |= {"steps": str(experiment.steps), "seed": str(experiment.seed)}
    return params | {"v": str(FORMAT_VERSION)}


class Reader:
    """Takes from a link what it can. `problems` names each part that had to be left out."""

    def __init__(self, params: Mapping[str, str]) -> None:
        self.problems: list[str] = []
        self.unread = dict(params)
        version = self.unread.pop("v", None)
        if sum(len(name) + len(value) for name, value in params.items()) > MAX_LINK:
            self.problems.append(f"the link is longer than the limit of {MAX_LINK:,} characters")
            self.unread = {}
        elif version is None and any("." in name for name in params):
            self.problems.append("the link seems to be cut short, so its last settings are missing")
        elif version not in (None, str(FORMAT_VERSION)):
            self.problems.append(f"the link has format version {version}, not {FORMAT_VERSION}")

    def attempt(self, part: str, make: Callable[..., Value], *values: Any) -> Value | None:
        try:
            return make(*values)
        except (ValueError, TypeError) as error:
            self.problems.append(f"the link's {part} was left out: {error}")
            return None

    def _take(self, name: str) -> dict[str, Any]:
        """Everything under a name: "p1.alpha.start" becomes ["alpha"]["start"]."""
        found: dict[str, Any] = {}
        for key in [key for key in self.unread if key.partition(".")[0] == name]:
            setting, _, part = key.partition(".")[2].partition(".")
            value = read_value(self.unread.pop(key))
            if part:
                earlier = found.get(setting)
                value = (earlier if isinstance(earlier, dict) else {}) | {part: value}
            found[setting or "id"] = value
        return found

    def _game(self, default: Game) -> Game:
        given = self._take("game")
        if not given:
            return default
        if game := self.attempt("game", games.from_dict, given):
            return game
        for damaged in [name for name in given if name != "id"]:
            try:
                game = games.from_dict({k: v for k, v in given.items() if k != damaged})
            except ValueError:
                continue
            self.problems[-1] = self.problems[-1].replace("game", f"game.{damaged}", 1)
            return game
        return default

    def _learner(self, game: Game, seat: int, usual: Learner) -> Learner:
        name = f"p{seat + 1}"
        given = self._take(name)

        def seated(description: dict[str, Any]) -> Learner:
            return learners.from_dict(description).resolved(game, seat)

        if "id" not in given or not (learner := self.attempt(name, seated, {"id": given["id"]})):
            return usual
        for setting, value in given.items():
            changed = learner.to_dict() | {setting: value}
            learner = self.attempt(f"{name}.{setting}", seated, changed) or learner
        return learner

    def experiment(self, default: Experiment, usual: Callable[[Game], Experiment]) -> Experiment:
        """`usual` says how the page would play a game, and refuses one that it does not show."""
        game = self._game(default.game)
        base = default if game == default.game else self.attempt("game", usual, game) or default
        seated = [self._learner(base.game, *own) for own in enumerate(base.learners)]
        experiment = base.but(learners=seated)
        for name in [name for name in ("steps", "seed") if name in self.unread]:
            change = {name: read_value(self.unread.pop(name))}
            experiment = (
                self.attempt(name, lambda c, e: e.but(**c), change, experiment) or experiment
            )
        return experiment
