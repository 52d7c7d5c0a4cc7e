"""How a grid game looks, and where its pieces stand in a state."""

from typing import Any

from marl_core import Refusal
from marl_core.games import Game, Goal, GridGame, Piece
from marl_core.games.grids import Cell
from marl_exhibits.scenes.palette import SHAPES, player_color
from marl_exhibits.scenes.scene import Panel

GONE = (float("nan"), float("nan"))


def _grid(game: Game) -> GridGame:
    if not isinstance(game, GridGame):
        raise Refusal(f"{game.name} is not played on a grid")
    return game


def cells_of(game: Game, state: int, scored: bool = False) -> list[Any]:
    """The players first. If a goal was just `scored`, the carrier stands in the net."""
    return [cell or GONE for cell in _grid(game).cells(state, ended=scored)]


def movable(game: Game) -> list[str]:
    return [piece.name for piece in _grid(game).movable]


def moved(game: Game, state: int, piece: int, cell: Cell) -> int:
    """The state with one piece put elsewhere. Refuses a cell where it cannot be."""
    return _grid(game).moved(state, piece, cell)


def _piece(piece: Piece, index: int, players: int) -> dict[str, Any]:
    drawn: dict[str, Any] = {"kind": piece.kind}
    if piece.label:
        drawn["label"] = piece.label
    if index < players:
        drawn |= {"color": player_color(index), "shape": SHAPES[index]}
    return drawn


def _goal(goal: Goal) -> dict[str, Any]:
    row, column = goal.cell
    color = "truth" if goal.seat is None else player_color(goal.seat)
    return {"row": row, "column": column, "rows": goal.rows, "color": color, "label": goal.name}


def empty_board(game: Game, title: str) -> Panel:
    grid = _grid(game)
    board: Panel = {
        "type": "board",
        "title": title,
        "goals": [_goal(goal) for goal in grid.goals],
        "barriers": grid.barriers or [],
        "rows": grid.rows,
        "columns": grid.columns,
        "players": grid.players,
        "pieces": [_piece(piece, index, grid.players) for index, piece in enumerate(grid.pieces)],
    }
    return board | ({"pitch": True} if grid.pitch else {"aspect": 1.15})


def legend(game: Game) -> list[dict[str, Any]]:
    grid = _grid(game)
    entries: list[dict[str, Any]] = [{"label": "arrows: chance of each move", "color": "ink"}]
    if fifth := grid.action_names[0][4:]:
        ring = {"shape": "circle", "color": "ink", "hollow": True}
        entries.append({"label": f"ring: chance to {fifth[0]}", **ring})
    if any(piece.kind == "item" for piece in grid.pieces):
        entries.append({"label": "item (numbers are levels)", "shape": "circle", "color": "ghost"})
    if grid.barriers:
        entries.append(
            {"label": "barrier: passed half the time", "color": "ink", "dashed": True, "width": 4}
        )
    return entries
