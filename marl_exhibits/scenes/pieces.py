"""How each grid game looks, and where its pieces stand in a state."""

from typing import Any, cast

from marl_core.games import Foraging, Game, GridGame, Gridworld, MultiPacman, Soccer
from marl_core.games.grid_soccer import GOAL_COLUMNS, GOAL_ROWS
from marl_core.games.grids import Cell
from marl_exhibits.scenes.palette import SHAPES, player_color
from marl_exhibits.scenes.scene import Panel

GONE = (float("nan"), float("nan"))


def cells_of(game: Game, state: int, scored: bool = False) -> list[Any]:
    """The players first. If a goal was just `scored`, the carrier stands in the net."""
    if isinstance(game, Soccer):
        a, b, ball = game.position(state)
        players = [a, b]
        if scored:
            players[ball] = (players[ball][0], GOAL_COLUMNS[ball])
        return [*players, players[ball]]
    if isinstance(game, Foraging):
        robots, items = game.position(state)
        return [*robots, *(cell or GONE for cell in items)]
    if isinstance(game, MultiPacman):
        pacmen, ghost = game.position(state)
        return [*pacmen, ghost]
    assert isinstance(game, Gridworld)
    return list(game.position(state))


def movable(game: Game) -> list[str]:
    if isinstance(game, Foraging):
        return [*game.player_names, *(f"Item {n + 1}" for n in range(len(game.items)))]
    return [*game.player_names, *["Ghost"] * isinstance(game, MultiPacman)]


def moved(game: Game, state: int, piece: int, cell: Cell) -> int:
    """The state with one piece put elsewhere. Refuses a cell where it cannot be."""
    cells = [None if own is GONE else own for own in cells_of(game, state)]
    cells[piece] = cell
    first, second, *rest = placed = cast(list[Cell], cells)
    if isinstance(game, Soccer):
        return game.state(first, second, game.position(state)[2])
    if isinstance(game, Foraging):
        return game.state(placed[: game.players], placed[game.players :])
    if isinstance(game, MultiPacman):
        return game.state((first, second), rest[0])
    assert isinstance(game, Gridworld)
    return game.state(first, second)


def _players(kind: str, labels: Any) -> list[dict[str, Any]]:
    return [
        {"kind": kind, "label": str(label), "color": player_color(seat), "shape": SHAPES[seat]}
        for seat, label in enumerate(labels)
    ]


def _goal(cell: Cell, color: str, label: str, rows: int = 1) -> dict[str, Any]:
    return {"row": cell[0], "column": cell[1], "rows": rows, "color": color, "label": label}


def empty_board(game: Game, title: str) -> Panel:
    assert isinstance(game, GridGame)
    board: Panel = {"type": "board", "title": title, "goals": [], "barriers": []}
    board |= {"rows": game.rows, "columns": game.columns, "players": game.players}
    if isinstance(game, Soccer):
        goals = [
            _goal((GOAL_ROWS[0], column), player_color(seat), f"{'AB'[seat]} scores here", rows=2)
            for seat, column in enumerate(GOAL_COLUMNS)
        ]
        pieces = [*_players("player", "AB"), {"kind": "ball"}]
        return board | {"pitch": True, "goals": goals, "pieces": pieces}
    if isinstance(game, Foraging):
        items = [{"kind": "item", "label": str(level)} for level in game.items]
        return board | {"pieces": _players("robot", game.robots) + items, "aspect": 1.15}
    if isinstance(game, MultiPacman):
        return board | {"pieces": [*_players("pacman", "12"), {"kind": "ghost"}], "aspect": 1.15}
    assert isinstance(game, Gridworld)
    if game.has_barriers:
        board |= {"goals": [_goal(game.goals[0], "truth", "Goal")]}
        board |= {"barriers": game.position(game.display_state)}
    else:
        board["goals"] = [
            _goal(cell, player_color(seat), f"{'AB'[seat]}'s goal")
            for seat, cell in enumerate(game.goals)
        ]
    return board | {"pieces": _players("player", "AB"), "aspect": 1.15}


def legend(game: Game) -> list[dict[str, Any]]:
    entries: list[dict[str, Any]] = [{"label": "arrows: chance of each move", "color": "ink"}]
    if fifth := game.action_names[0][4:]:
        ring = {"shape": "circle", "color": "ink", "hollow": True}
        entries.append({"label": f"ring: chance to {fifth[0]}", **ring})
    if isinstance(game, Foraging):
        entries.append({"label": "item (numbers are levels)", "shape": "circle", "color": "ghost"})
    if isinstance(game, Gridworld) and game.has_barriers:
        entries.append(
            {"label": "barrier: passed half the time", "color": "ink", "dashed": True, "width": 4}
        )
    return entries
