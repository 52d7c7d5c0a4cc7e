"""Edit, paste or upload a game, and see it solved."""

import functools

import streamlit as st

from marl_core import games
from marl_exhibits.kinds import Paths, SolvedGame
from marl_exhibits.kinds.solved_game import PAIRS
from marl_exhibits.words import plain
from marl_ui import layout, stage
from marl_ui.controls import matrix_games, widgets
from marl_ui.sharing.menu import download, share
from marl_ui.state import problems
from marl_ui.state.screen import open_exhibit, open_screen

TABS = {"solve": "Solve", "edit": "Edit", "paste": "Paste or upload"}

screen = open_screen(SolvedGame)
shown, game = screen.exhibit, games.without_memory(screen.exhibit.experiment.game)


def resize(seat: int, count: int) -> None:
    counts = list(screen.exhibit.game.action_counts)
    counts[seat : seat + 1] = [count] if count else []
    matrix_games.play_game(screen, matrix_games.resized(screen.exhibit.game, tuple(counts)))


def load(key: str) -> None:
    if given := st.session_state[key]:
        content = given if isinstance(given, str) else given.getvalue()
        matrix_games.play_game(screen, games.parse(content))


def json_editor(game: games.StochasticGame) -> None:
    def read(text: str) -> None:
        matrix_games.play_game(screen, games.parse(text))

    widgets.control(st.text_area, "The game, as JSON", games.to_json(game), read, height=320)


def editor() -> None:
    with st.container(horizontal=True):
        for seat, count in enumerate((*game.action_counts, 0)[:3]):
            counts = {n: str(n or "no third player") for n in range(1 if seat < 2 else 0, 9)}
            widgets.menu(
                f"Player {seat + 1}'s actions", count, counts, functools.partial(resize, seat)
            )
    if game.players == 3:
        names = dict(enumerate(map(plain, game.action_names[2])))
        widgets.buttons("When Player 3 plays", shown.third, names, screen.setter("third"))
    matrix_games.payoff_editor(screen, (shown.third,) if game.players == 3 else ())


def reader() -> None:
    st.text_area(
        "Paste a table from a slide or a spreadsheet",
        placeholder="1,2  2,4\n4,1  3,3",
        help="One row on each line. A single number in each cell makes a zero-sum game. "
        "A game with states is JSON: choose NoSDE and open *Edit* for an example.",
        key="pasted",
        on_change=problems.attempt,
        args=(load, "pasted"),
    )
    widgets.button("Read the table", load, "pasted")
    types = ["csv", "tsv", "txt", "nfg", "json", "npz"]
    st.file_uploader(
        "Or upload a file", types, key="file", on_change=problems.attempt, args=(load, "file")
    )


def tab() -> None:
    if shown.tab == "edit" and isinstance(game, games.StochasticGame):
        json_editor(game)
    elif shown.tab == "edit" and game.repeated:
        editor()
    elif shown.tab == "edit":
        st.caption("This game is a Python class: edit its file.")
    elif shown.tab == "paste":
        reader()
    else:
        matrix_games.game_menu(screen)


with (head := layout.heading("Games")):
    widgets.buttons("View", shown.tab, TABS, screen.setter("tab"), label_visibility="collapsed")
    widgets.button(
        "Play it",
        lambda: open_exhibit(Paths(experiment=screen.exhibit.experiment)),
        type="primary",
        icon=":material/play_arrow:",
        help="Open it in the playground.",
    )
problems.report()
matrix_games.keep_own(screen)
display = stage.show_page(screen, above_notes=tab)

with st.container(horizontal=True, vertical_alignment="bottom"):
    if isinstance(game, games.StochasticGame):
        download("JSON", functools.partial(games.to_json, game), "game.json")
    if game.repeated:
        download("CSV", lambda: games.to_csv(shown.game), "game.csv")
        download("Gambit .nfg", lambda: games.to_nfg(shown.game), "game.nfg")
    if game.repeated and game.players == 3:
        st.space("stretch")
        widgets.buttons(
            "Payoffs of Players", shown.pair, {own: own for own in PAIRS}, screen.setter("pair")
        )

with head:
    share(shown, display)
