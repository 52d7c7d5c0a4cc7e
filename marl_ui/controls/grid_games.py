"""Choosing a grid world, and what its tables will cost."""

import functools
from typing import Any

import streamlit as st

from marl_core import Experiment, games
from marl_core.games import Foraging, Game, Gridworld
from marl_core.limits import MAX_BYTES
from marl_core.simulation import check_memory, table_entries
from marl_ui import html_tables, presets, widgets
from marl_ui.bench import Bench
from marl_ui.text import short

WORLDS = {
    world.name: world
    for world in (games.gridworld(), games.gridworld(1), games.multi_pacman(), games.foraging())
}
SIZES = range(4, 11)


def _with(game: Game, **options: Any) -> Game:
    return games.from_dict(game.to_dict() | options)


def check_fits(experiment: Experiment) -> None:
    """Refuse a size past the memory limit, and name the largest that fits."""
    try:
        check_memory(experiment)
    except ValueError as error:
        for size in reversed(SIZES):
            smaller = experiment.but(game=_with(experiment.game, size=size))
            if 8 * sum(table_entries(smaller)) < 0.99 * MAX_BYTES:
                raise ValueError(
                    f"{error}. The largest grid that fits is {size} x {size}"
                ) from None
        raise ValueError(f"{error}. No grid fits: take fewer pieces, or Q-learning") from None


def world_controls(bench: Bench[Any]) -> None:
    game = bench.experiment.game

    def rebuild(**options: Any) -> None:
        usual = presets.gridworld(_with(bench.experiment.game, **options))
        bench.set(presets.carried_over(bench.experiment, usual))
        bench.show(state=None)

    def choose(name: str) -> None:
        bench.set(presets.gridworld(WORLDS[name]))
        bench.show(state=None)

    def relevel(kind: str, text: str) -> None:
        if not all(word.isdecimal() for word in text.replace(",", " ").split()):
            raise ValueError(f"levels are whole numbers, one for each of the {kind}: not {text!r}")
        rebuild(**{kind: [int(word) for word in text.replace(",", " ").split()]})

    widgets.menu(bench, "Game", game.name, {name: name for name in WORLDS}, choose)
    if not isinstance(game, Gridworld):
        names = {float(size): f"{size} × {size}" for size in SIZES}
        widgets.slide(
            bench, "Grid", game.to_dict()["size"], SIZES, lambda n: rebuild(size=n), names
        )
    if isinstance(game, Foraging):
        hints = {
            "robots": "Two or three robots, as 1, 1, 2.",
            "items": "One or two items, as 2, 1.",
        }
        with st.container(horizontal=True, wrap=False):
            for kind, hint in hints.items():
                levels = ", ".join(map(str, getattr(game, kind)))
                change = functools.partial(relevel, kind)
                widgets.control(
                    bench, st.text_input, f"{kind.title()}' levels", levels, change, help=hint
                )


def table_sizes(experiment: Experiment) -> None:
    game = experiment.game
    rows, cells = [], []
    for seat, (learner, entries) in enumerate(
        zip(experiment.learners, table_entries(experiment), strict=True)
    ):
        q = learner.layout(game, seat).get("q", slice(0, 0))
        rows.append(learner.title)
        sizes = (
            short(game.state_count * (q.stop - q.start)),
            short(entries),
            f"{8 * entries / 1e6:.2g}" if entries < 1e7 else f"{8 * entries / 1e6:.0f}",
        )
        cells.append(map(html_tables.cell, sizes))
    caption = f"{game.state_count:,} states × {game.situations // game.state_count} joint actions"
    st.html(
        html_tables.side_by_side(
            [html_tables.table(caption, rows, ["Q-values", "in all", "MB"], cells)]
        )
    )
