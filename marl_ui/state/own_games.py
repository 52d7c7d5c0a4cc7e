"""The user's own game stays in a menu after another is chosen."""

from collections.abc import Collection

from marl_core import Refusal, games
from marl_core.games import Game
from marl_ui.state import storage


def own_game(menu: str, current: Game, ours: Collection[Game]) -> Game | None:
    """The current game if it is none of ours, or else the last one that was not."""
    key = f"game:{menu}"
    if current not in ours:
        storage.tab().put(key, current.to_dict())
        return current
    try:
        return games.without_memory(games.from_dict(storage.tab().get(key)))
    except Refusal:
        return None
