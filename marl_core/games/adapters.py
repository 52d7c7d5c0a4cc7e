"""Our games for other libraries, which are imported only when they are asked for."""

from typing import Any

from marl_core.checks import Refusal, shown, whole_number
from marl_core.games.base import Game
from marl_core.limits import MAX_PLAYERS, MAX_STEPS

USUAL_MAX_STEPS = 1000


def to_pettingzoo(game: Game, max_steps: int | None = None) -> Any:
    """A `ParallelEnv`. It truncates after `max_steps`: the game's time limit, or else 1,000."""
    if not isinstance(game, Game):
        raise Refusal(f"game must be a game, such as games.chicken(), not {shown(game)}")
    whole_number("the number of players", game.players, 2, MAX_PLAYERS)
    if max_steps is None:
        max_steps = game.time_limit or USUAL_MAX_STEPS
    try:
        from marl_core.games.environment import GameEnv
    except ModuleNotFoundError as error:
        advice = 'to_pettingzoo needs PettingZoo: pip install "marl-lab[pettingzoo]"'
        raise ModuleNotFoundError(advice, name=error.name) from error
    return GameEnv(game, whole_number("max_steps", max_steps, 1, MAX_STEPS))
