"""The pages, without a browser."""

import sys
import time

import pytest
import streamlit as st
from helpers import random_game
from streamlit.testing.v1 import AppTest

from marl_core import Experiment, Simulation, games, learners
from marl_ui import gradient_cases, lessons, links, presets
from marl_ui.text import plain


@pytest.fixture(autouse=True)
def restored_main(monkeypatch):
    """AppTest leaves its script as `__main__`, which a later test's worker processes would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


def script(page):
    import streamlit as st

    from app import PAGES
    from marl_ui import shell

    pages = [st.Page(shell.page_file(name), default=name == page) for name in PAGES]
    shell.run(st.navigation(pages))


def finished(app):
    """Run until no job is left, as the page's own polling would."""
    app.run()
    while app.get("progress"):
        time.sleep(0.2)
        app.run()
    assert not app.exception
    return app


def visit(page, experiment=None, **options):
    st.cache_resource.clear()  # each AppTest has a registry of components of its own
    app = AppTest.from_function(script, args=(page,), default_timeout=300)
    app.query_params.update(links.to_params(experiment, options))
    return finished(app)


def widget(app, kind, label):
    return next(own for own in getattr(app, kind) if label in own.label)


def words(app):
    return " ".join(own.value for own in app.markdown)


def experiment_of(app):
    return app.session_state[app.session_state["page"]].experiment


def test_the_front_page_reports_its_own_run():
    app = visit("spirals")
    before = words(app)
    finished(widget(app, "select_slider", "WoLF ratio").set_value(4.0).root)
    assert words(app) != before and experiment_of(app).learners[1].ratio == 4
    assert app.query_params["p2.ratio"] in ("4", ["4"])


@pytest.mark.parametrize("id", [id for id in learners.REGISTRY if id != "hand_built"])
@pytest.mark.parametrize("view", ["paths", "insides", "update", "sweep"])
def test_every_learner_in_every_view_of_the_playground(id, view):
    seated = [learners.REGISTRY[id](), learners.Fixed((0.7, 0.3))]
    app = visit("playground", Experiment(games.matching_pennies(), seated, 1000), view=view)
    assert not app.warning and widget(app, "selectbox", "Player 1").value == id


@pytest.mark.parametrize("shape", [(1, 1), (2, 3), (3, 3), (4, 2), (8, 8), (2, 2, 2), (3, 1, 4)])
@pytest.mark.parametrize("scale", [0, 1e-6, 1e6])
def test_games_of_every_shape_and_scale(shape, scale):
    game = random_game(shape, scale=scale)
    experiment = Experiment(game, [learners.JAL()] * game.players, 500)
    assert not visit("games", experiment, view="edit").warning
    for view in ("paths", "insides", "update"):
        assert not visit("playground", experiment, view=view, seeds=5).warning


@pytest.mark.parametrize("steps", [1, 2, 7])
def test_the_shortest_runs(steps):
    for page, usual in [
        ("spirals", presets.spirals),
        ("playground", presets.playground),
        ("soccer", presets.soccer),
        ("gradient", gradient_cases.usual),
    ]:
        assert not visit(page, usual().but(steps=steps)).warning


def test_a_change_of_view_runs_nothing_again(monkeypatch):
    app = visit("playground", presets.playground().but(steps=1000))
    monkeypatch.setattr(Simulation, "advance", lambda *_: pytest.fail("it ran again"))
    for view in ("insides", "paths"):
        assert not finished(widget(app, "button_group", "View").set_value(view).root).warning
    finished(widget(app, "button", "Pin").click().root)
    assert "pinned" in app.query_params


def test_pairings_that_make_no_sense_are_not_offered_and_the_page_says_why():
    app = visit(
        "playground", presets.playground(games.three_player_matching_pennies()).but(steps=10)
    )
    menu = widget(app, "selectbox", "Player 3")
    assert "Minimax-Q" not in menu.options and "Minimax-Q needs exactly two players" in menu.help


def test_another_game_brings_its_own_schedules():
    app = visit("playground", presets.playground().but(steps=10))
    finished(widget(app, "selectbox", "Game").set_value("three_player_matching_pennies").root)
    assert experiment_of(app) == presets.playground(games.three_player_matching_pennies())


@pytest.mark.parametrize("view", ["train", "positions", "challenger", "play", "littman", "seminar"])
def test_soccer(view):
    assert not visit("soccer", presets.soccer().but(steps=2000), view=view, rival="trained").warning


def test_the_lectures_position_is_explained():
    assert "must randomise" in words(
        visit("soccer", presets.soccer().but(steps=1), view="positions")
    )


@pytest.mark.parametrize("view", ["train", "positions", "curves", "first"])
@pytest.mark.parametrize(
    "game",
    [
        games.gridworld(),
        games.gridworld(1),
        games.multi_pacman(4),
        games.foraging(4, (1, 1, 2), (3,)),
        games.foraging(4, (1, 2), (1, 3)),
    ],
    ids=str,
)
def test_grid_worlds(game, view):
    assert not visit(
        "gridworlds", presets.gridworld(game).but(steps=2000), view=view, piece=2
    ).warning


def test_a_grid_past_the_memory_limit_is_refused_with_the_largest_that_fits():
    experiment = presets.gridworld(games.foraging(4, (1, 1, 1))).but(steps=10)
    app = visit("gridworlds", experiment)
    finished(widget(app, "select_slider", "Grid").set_value(10.0).root)
    assert "largest grid that fits is 5 x 5" in app.warning[0].value
    assert experiment_of(app) == experiment and widget(app, "select_slider", "Grid").value == 4


def test_the_gradient_presets_cover_every_case():
    shown = [
        words(visit("gradient", gradient_cases.usual(game), finite=0.1))
        for game in gradient_cases.PRESETS.values()
    ]
    assert all(any(case in text for text in shown) for case in gradient_cases.CASES.values())


def test_a_bad_table_leaves_the_last_good_game():
    app = visit("games", view="paste")
    finished(app.text_area[0].set_value("1,2  2,4\n4,1  3,3").root)
    finished(app.text_area[0].set_value("1,2  2,4\n4,1  x").root)
    assert "Line 2, cell 2" in app.warning[0].value
    assert experiment_of(app).game.payoffs[1].tolist() == [[2, 4], [1, 3]]


def test_editing_a_cell():
    app = visit("games", view="edit")
    finished(widget(app, "text_input", "row 2, column 1").set_value("1/2, -8").root)
    finished(widget(app, "text_input", "row 1, column 1").set_value("many").root)
    assert "(Swerve, Swerve)" in app.warning[0].value
    finished(widget(app, "selectbox", "Player 3").set_value(2).root)
    assert experiment_of(app).game.payoffs[:, :, 0, 0].tolist() == [[6, 0.5], [6, -8], [0, 0]]


@pytest.mark.parametrize(
    ("players", "view"), [(2, "overall"), (2, "pairs"), (2, "games"), (3, "pairs")]
)
def test_mixed_groups(players, view):
    app = visit("mixed_groups", players=players, view=view, group=["fictitious_play", "fixed"])
    assert not app.warning and "plays of 100,000 rounds" in app.caption[0].value
    assert view != "overall" or "Fictitious play" in words(app)


@pytest.mark.parametrize("id", learners.REGISTRY)
def test_each_card_shows_the_code_that_runs(id):
    app = visit("algorithms", learner=id)
    assert f"def {learners.REGISTRY[id].learn.__name__}(" in app.code[0].value


@pytest.mark.parametrize("id", lessons.catalogue()[0])
def test_every_part_of_a_lesson(id):
    for index, part in enumerate(lessons.catalogue()[0][id].parts):
        app = visit("lessons", lesson=id, part=index)
        if part.answers:
            assert not app.get("bidi_component") or part.demo.experiment.game.episodic
            finished(app.button[part.right].click().root)
            assert "Well predicted." in app.success[0].value
        elif part.demo:
            assert "Not yet" in app.info[0].value
        assert not app.warning


@pytest.mark.parametrize(
    "page", ["spirals", "playground", "soccer", "gradient", "games", "gridworlds"]
)
def test_a_link_for_another_page_gets_a_message(page):
    foreign = presets.gridworld() if page != "gridworlds" else presets.soccer()
    app = visit(page, foreign.but(steps=10), view="nonsense")
    assert "game was left out" in app.warning[0].value


def test_markdown_in_a_name_stays_text():
    assert (
        plain("*a* [b](c) <i> $x$ :red[d]")
        == "\\*a\\* \\[b\\](c) \\<i\\> \\$x\\$ :\u2060red\\[d\\]"
    )
