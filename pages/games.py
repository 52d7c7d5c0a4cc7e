"""Edit, paste or upload a game, and see it solved."""

import functools
from typing import Literal

import streamlit as st

from marl_core import Experiment, games
from marl_ui import figures, game_controls, html_tables, presets, shell, takeaway, widgets
from marl_ui.bench import Bench, Options, open_in
from marl_ui.text import plain
from marl_ui.views import game_analysis

VIEWS = {"solve": "Solve", "edit": "Edit", "paste": "Paste or upload"}


class View(Options):
    view: Literal["solve", "edit", "paste"] = "solve"
    third: int = 0  # the third player's action whose table is being edited
    pair: Literal["1 and 2", "1 and 3", "2 and 3"] = "1 and 2"


def chicken() -> Experiment:
    return presets.playground(games.chicken())


bench = Bench("games", View, chicken, presets.playground)
use = functools.partial(game_controls.play_game, bench)
game = games.stage_game(bench.experiment.game)


def resize(seat: int, count: int) -> None:
    counts = list(games.stage_game(bench.experiment.game).action_counts)
    counts[seat : seat + 1] = [count] if count else []
    use(game_controls.resized(game, tuple(counts)))


def load(key: str) -> None:
    if given := st.session_state[key]:
        use(games.parse(given if isinstance(given, str) else given.getvalue()))


head = shell.heading("Games")
with head:
    view = widgets.view_switch(bench, VIEWS)
    if st.button(
        "Play it", type="primary", icon=":material/play_arrow:", help="Open it in the playground."
    ):
        open_in("playground", bench.experiment)
    takeaway.share(bench, takeaway.Shown())
bench.report()
left, right = st.columns([3, 2] if max(game.action_counts) > 4 else 2, gap="large")

with left:
    if view == "edit":
        with st.container(horizontal=True):
            for seat, count in enumerate((*game.action_counts, 0)[:3]):
                counts = {n: str(n or "no third player") for n in range(seat < 2, 9)}
                widgets.menu(
                    bench,
                    f"Player {seat + 1}'s actions",
                    count,
                    counts,
                    functools.partial(resize, seat),
                )
        third = dict(enumerate(map(plain, game.action_names[-1])))
        chosen = (
            (widgets.option(bench, "When Player 3 plays", "third", third),)
            if game.players == 3
            else ()
        )
        game_controls.payoff_editor(bench, use, chosen)
    elif view == "paste":
        st.text_area(
            "Paste a table from a slide or a spreadsheet",
            placeholder="1,2  2,4\n4,1  3,3",
            help="One row on each line. A single number in each cell makes a zero-sum game.",
            key="pasted",
            on_change=bench.attempt,
            args=(load, "pasted"),
        )
        st.button("Read the table", on_click=bench.attempt, args=(load, "pasted"))
        types = ["csv", "tsv", "txt", "nfg"]
        st.file_uploader(
            "Or upload a file", types, key="file", on_change=bench.attempt, args=(load, "file")
        )
    else:
        game_controls.matrix_game_menu(bench)
    st.html(html_tables.payoffs(game, large=max(game.action_counts) < 4))
    st.caption("Best responses are underlined, and pure equilibria framed. Player 1 picks the row.")
    game_analysis.describe(game)
    with st.container(horizontal=True):
        takeaway.download("CSV", lambda: games.to_csv(game), "game.csv")
        takeaway.download("Gambit .nfg", lambda: games.to_nfg(game), "game.nfg")

with right:
    pairs = {"1 and 2": (0, 1), "1 and 3": (0, 2), "2 and 3": (1, 2)}
    names = {pair: pair for pair in pairs}
    pair = (
        widgets.option(bench, "Payoffs of Players", "pair", names)
        if game.players == 3
        else "1 and 2"
    )
    figures.payoff_region(game, pairs[pair])
