"""Choosing and editing a matrix game."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from marl_core import games
from marl_core.games import Game, LastActionGame, MatrixGame, cells, stage_game
from marl_core.games.numbers import write_number
from marl_ui import presets
from marl_ui.bench import Bench
from marl_ui.widgets import control, menu, slide

Use = Callable[[MatrixGame], object]


def play_game(bench: Bench[Any], game: Game) -> None:
    bench.set(presets.carried_over(bench.experiment, presets.playground(game)))


def matrix_game_menu(bench: Bench[Any], label: str = "Game") -> None:
    """The user's own game stays in the menu after another is chosen."""
    stage = stage_game(bench.experiment.game)
    id = stage.to_dict()["id"]
    if id == "matrix":
        st.session_state["own game"] = stage
    offered = {id: make() for id, make in games.CLASSICS.items()}
    if "own game" in st.session_state:
        offered["matrix"] = st.session_state["own game"]
    names = {id: game.name for id, game in offered.items()}
    if names.get("matrix") in list(names.values())[:-1]:
        names["matrix"] += " (yours)"
    menu(bench, label, id, names, lambda new: play_game(bench, offered[new]))


def memory_switch(bench: Bench[Any]) -> None:
    game = bench.experiment.game
    stage = stage_game(game)
    control(
        bench,
        st.toggle,
        "Last joint action as the state",
        game is not stage,
        lambda on: play_game(bench, LastActionGame(stage) if on else stage),
        help="The players remember the last round, and so can reward and punish.",
    )
    if game is not stage:
        slide(
            bench,
            "γ · Discount",
            game.discount,
            [0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99],
            lambda discount: bench.change(game=LastActionGame(stage, discount)),
        )


def resized(game: MatrixGame, counts: tuple[int, ...]) -> MatrixGame:
    """The same payoffs as far as they go, and 0 beyond."""
    old = game.payoffs.reshape(game.players, *game.action_counts[:2], -1)
    new = np.zeros((len(counts), *counts[:2], (*counts, 1)[2]))
    shared = tuple(map(slice, np.minimum(old.shape, new.shape)))
    new[shared] = old[shared]
    names = [
        [*own, *[""] * count][:count]
        for own, count in zip((*game.action_names, ()), counts, strict=False)
    ]
    return MatrixGame(new.reshape(len(counts), *counts), names)


def payoff_editor(bench: Bench[Any], use: Use, third: tuple[int, ...] = ()) -> None:
    """A box for each name and each cell. `third` is the third player's action, if there is one."""

    def current() -> MatrixGame:
        return stage_game(bench.experiment.game)

    def pay(row: int, column: int, text: str) -> None:
        game = current()
        payoffs = game.payoffs.copy()
        try:
            np.moveaxis(payoffs, 0, -1)[(row, column, *third)] = cells.payoffs_in(
                cells.cell(0, 0, text), game.players
            )
        except ValueError as error:
            where = f"{game.action_names[0][row]}, {game.action_names[1][column]}"
            raise ValueError(f"the cell ({where}):{str(error).partition(':')[2]}") from None
        use(MatrixGame(payoffs, game.action_names))

    def rename(seat: int, action: int, name: str) -> None:
        names = [list(own) for own in current().action_names]
        names[seat][action] = name
        use(MatrixGame(current().payoffs, names))

    def box(label: str, text: str, change: Callable[..., None], *place: int) -> None:
        edit = functools.partial(change, *place)
        control(bench, st.text_input, label, text, edit, label_visibility="collapsed")

    game = current()
    rows, columns = game.action_names[:2]
    editor = st.container(key="editor")
    for row in range(-1, len(rows)):
        label, *boxes = editor.columns(len(columns) + 1, gap="xxsmall", wrap=False)
        if row >= 0:
            with label:
                box(f"Name of row {row + 1}", rows[row], rename, 0, row)
        for column, place in enumerate(boxes):
            with place:
                if row < 0:
                    box(f"Name of column {column + 1}", columns[column], rename, 1, column)
                else:
                    text = ", ".join(
                        map(write_number, np.moveaxis(game.payoffs, 0, -1)[(row, column, *third)])
                    )
                    box(f"Payoffs in row {row + 1}, column {column + 1}", text, pay, row, column)
