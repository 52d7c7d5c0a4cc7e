"""One position of a grid game: what a player would do there, and what it thinks it is worth."""

import contextlib
from typing import Any

import numpy as np

from marl_core import Experiment, solvers
from marl_core.games import Game, GridGame, Soccer
from marl_core.learners import Perfect
from marl_core.training import Checkpoint
from marl_exhibits.scenes.palette import player_color
from marl_exhibits.scenes import pieces
from marl_exhibits.scenes.charts import heat_map, joint_map
from marl_exhibits.scenes.scene import Panel, Scene, column, row, scene
from marl_exhibits.words import listed

Tables = dict[str, Any]


def mix_of(policy: Any, names: tuple[str, ...]) -> str:
    return listed(
        f"{name} {chance:.0%}" for name, chance in zip(names, policy, strict=True) if chance > 0.02
    )


def _states(game: Game, state: int, piece: int) -> Any:
    """The state for each cell that the piece could be put in; -1 where it cannot."""
    assert isinstance(game, GridGame)
    states = np.full((game.rows, game.columns), -1)
    for row_index, column_index in np.ndindex(game.rows, game.columns):
        with contextlib.suppress(ValueError):
            cell = row_index, column_index
            states[cell] = pieces.moved(game, state, piece, cell)
    return states.ravel()


def _board(game: Game, title: str, state: int, piece: int, seat: int, tables: Tables) -> Panel:
    states = _states(game, state, piece)
    board = pieces.empty_board(game, title) | {"fieldColor": player_color(seat)}
    chances = np.zeros((game.players, game.action_counts[seat]))
    chances[seat] = tables["policy"][state]
    board |= {"cells": np.array([pieces.cells_of(game, state)], float), "chances": chances[None]}
    if piece == seat:
        elsewhere = (states >= 0) & (states != state)
        board["field"] = tables["policy"][states] * elsewhere[:, None]
    if "value" in tables:
        board["heat"] = np.where(states >= 0, tables["value"][states], np.nan)
        board["heatScale"] = game.reward_ranges[seat][1]
    if isinstance(game, Soccer):
        must_mix = solvers.solve_zero_sum(game).must_mix[states] & (states >= 0)
        board["flagged"] = np.flatnonzero(must_mix).tolist()
    return board


def _q_values(game: Game, state: int, seat: int, tables: Tables, title: str) -> list[Panel]:
    if "q" not in tables:
        return []
    q, joints = tables["q"][state].astype(float).round(2), game.situations // game.state_count
    look = {"color": player_color(seat), "range": (float(q.min()), float(q.max()))}
    if len(q) < joints:
        return [
            heat_map(
                "Its Q-values ignore the other",
                q,
                ["Q"],
                game.action_names[seat],
                aspect=0.35,
                **look,
            )
        ]
    own = q.reshape(-1, joints)
    return [joint_map(title, game, own[min(seat, len(own) - 1)], **look)]


def _why(game: Soccer, state: int, seat: int) -> str:
    exact = solvers.solve_zero_sum(game)
    own = exact.stage_games[state] if seat == 0 else -exact.stage_games[state].T
    value, sure = exact.values[state] * (1 - 2 * seat), own.min(axis=1).max()
    plays = mix_of(exact.policies[seat][state], game.action_names[seat])
    if exact.must_mix[state]:
        return (
            "Here one must randomise: each single move has a reply that holds it to "
            f"{sure + 0.0:.2f} "
            f"or less, while {plays} guarantees {value:.4f}."
        )
    return f"Here no dice are needed: {plays} guarantees {value:.4f}."


def position(
    experiment: Experiment,
    checkpoint: Checkpoint,
    state: int,
    piece: int,
    click: str | None = "cell",
) -> Scene:
    """Seen by the piece that is being moved, or by the first player if that piece is none."""
    game = experiment.game
    seat = piece if piece < game.players else 0
    tables, player = checkpoint.tables[seat], game.player_names[seat]
    title = f"{player}: {experiment.learners[seat].title} after {checkpoint.step:,} steps"
    learned = _board(game, title, state, piece, seat, tables) | {"click": click}
    q_values = _q_values(game, state, seat, tables, f"Its stage game: {player}'s Q-values")
    words = f"{player} plays {mix_of(tables['policy'][state], game.action_names[seat])}."
    shade = f"shade and number: {player}'s value with {pieces.movable(game)[piece]} in that cell"
    legend = [*pieces.legend(game), {"label": shade, "shape": "square", "color": "joint"}]
    if not isinstance(game, Soccer):
        return scene(row(learned | {"weight": 1.5}, *q_values), words, legend=legend)

    exact, sign = solvers.solve_zero_sum(game), 1 - 2 * seat
    truth = {"policy": exact.policies[seat], "value": sign * exact.values}
    truth["q"] = sign * exact.stage_games.reshape(game.state_count, -1)
    solved = _board(game, f"{player}: the exact solution", state, piece, seat, truth) | {
        "click": click
    }
    stage_games = q_values + _q_values(game, state, seat, truth, "The exact stage game")
    legend.append({"label": "must randomise", "shape": "diamond", "color": "ink"})
    layout = column(row(learned, solved, weight=1.5), row(*stage_games))
    if isinstance(experiment.learners[seat], Perfect):  # there is nothing to compare
        return scene(
            row(solved | {"weight": 1.3}, *stage_games),
            _why(game, state, seat),
            legend=legend,
            tallest=0.5,
        )
    return scene(layout, f"{words} {_why(game, state, seat)}", legend=legend, reserve=222)
