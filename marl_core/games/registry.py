"""Games by the stable ids that links and files use."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from marl_core.checks import Refusal, named_parts, shown
from marl_core.games import classics
from marl_core.games.base import Game
from marl_core.games.grid_soccer import soccer
from marl_core.games.level_foraging import foraging
from marl_core.games.matrix import LastActionGame, MatrixGame
from marl_core.games.no_sde import nosde
from marl_core.games.pacman import multi_pacman
from marl_core.games.race import gridworld
from marl_core.games.stochastic import StochasticGame

CLASSICS: dict[str, Callable[[], MatrixGame]] = {
    "matching_pennies": classics.matching_pennies,
    "rock_paper_scissors": classics.rock_paper_scissors,
    "coordination": classics.coordination,
    "three_player_matching_pennies": classics.three_player_matching_pennies,
    "prisoners_dilemma": classics.prisoners_dilemma,
    "chicken": classics.chicken,
    "stag_hunt": classics.stag_hunt,
    "shapley": classics.shapley,
    "climbing": classics.climbing,
    "penalty": classics.penalty,
}
GAMES: dict[str, Callable[..., Any]] = {
    **CLASSICS,
    "matrix": MatrixGame,
    "stochastic": StochasticGame,
    "nosde": nosde,
    "soccer": soccer,
    "gridworld": gridworld,
    "multi_pacman": multi_pacman,
    "foraging": foraging,
}
LOADED: dict[str, Game] = {}  # from the files given to `marl-lab --load`


def from_dict(description: Mapping[str, Any]) -> Game:
    """The game that `game.to_dict()` describes."""
    options = named_parts("a game", description)
    id = options.pop("id", None)
    if not isinstance(id, str) or id not in GAMES:
        for loaded in list(LOADED.values()):  # a class of its own is known only while it is loaded
            if loaded.to_dict() == dict(description):
                return loaded
        raise Refusal(f"there is no game {shown(id)}; the games are {', '.join(GAMES)}")
    if options.pop("last_action", False):
        memory = {"discount": options.pop("discount")} if "discount" in options else {}
        return LastActionGame(_build(id, options), **memory)
    game: Game = _build(id, options)
    return game


def _build(id: str, options: dict[str, Any]) -> Any:
    try:
        inspect.signature(GAMES[id]).bind(**options)
    except TypeError as error:
        raise Refusal(f"the options of the game {id} do not fit it: {error}") from None
    return GAMES[id](**options)
