"""The app with `--load`, while the loaded files are edited."""

import subprocess
import sys
from pathlib import Path

import pytest

from marl_core import games, learners
from marl_exhibits import kinds
from marl_ui import own_files
from marl_ui.paths import LOAD_VARIABLE
from tests.app.driving import choose, exhibit_of, experiment_of, finished, follow, widget, words

MINE = '''
from marl_core.learners import Learner, rate, table

class Mine(Learner):
    """Takes *all* <b>news</b> alike."""

    compiled = False
    alpha = rate(0.1, "Rate")
    beta = rate(0.2, "Spare *rate*")
    q = table("actions")

    def learn(self, step):
        self.q[step.state, step.action] += self.alpha * step.reward
'''
SLIPPING = MINE.replace("step.action]", "step.action + 7]")
GAME = """
from marl_core import games
duel = games.MatrixGame([[[1, 0], [0, 2]], [[0, 1], [7, 0]]], name="Duel")
"""
GAME_CLASS = """
from marl_core.games import Game

class Gift(Game):
    name, zero_sum = "Gift", False
    action_names = (("Keep", "Give"),) * 2
    reward_ranges = ((0, 1),) * 2

    @staticmethod
    def move(rules, step):
        step.rewards[0] = step.rewards[1] = 1.0

    def to_dict(self):
        return {"id": "gift"}
"""
LINK = "/playground?game=chicken&p1=mine&p2=mine&p1.alpha=0.5&steps=300&v=2"


@pytest.fixture
def save(tmp_path, monkeypatch):
    monkeypatch.setenv(LOAD_VARIABLE, str(tmp_path))
    files = own_files.files_at(str(tmp_path))

    def saved(source, name="mine"):
        (tmp_path / f"{name}.py").write_text(source)
        return files.current()

    saved(MINE)
    yield saved
    files.close()


def warnings(app):
    return " ".join(own.value for own in app.warning)


def test_an_edit_keeps_what_was_tuned_and_brings_new_defaults(save):
    app = follow(LINK)
    assert "runs as plain Python" in " ".join(own.value for own in app.caption)
    assert widget(app, "select_slider", r"Spare \*rate\*")
    save(MINE.replace('0.1, "Rate"', '0.3, "Pace"'))
    first, second = experiment_of(finished(app)).learners
    assert type(first) is learners.REGISTRY["mine"]
    assert (first.alpha.start, second.alpha.start, warnings(app)) == (0.5, 0.3, "")
    save(MINE.replace("beta", "gamma"))
    assert "no longer has the setting beta" in warnings(finished(app))


def test_a_broken_file_is_named_and_its_learner_comes_back_once_it_is_mended(save):
    app = follow(LINK)
    save(MINE.replace("step):", "step)"))
    assert "mine.py, line 12: SyntaxError" in warnings(finished(app))
    assert "Mine is no longer loaded" in warnings(app)
    assert "mine" not in [own.id for own in experiment_of(app).learners]
    assert "its file is not loaded" in warnings(follow(LINK))
    save(MINE)
    assert experiment_of(finished(app)).learners[0].alpha.start == 0.5
    assert not app.warning


def test_a_slip_shows_its_line_as_code(save):
    app = follow(LINK)
    save(SLIPPING)
    assert warnings(finished(app)).startswith("mine.py, line 13")
    assert "\n\n    self.q[step.state, step.action + 7]" in warnings(app)


def test_files_import_each_other_and_an_edit_reaches_both(save):
    save("RATE = 0.25", "numbers_of_mine")
    save("from numbers_of_mine import RATE" + MINE.replace("0.1", "RATE"))
    assert save("RATE = 0.75", "numbers_of_mine").learners["mine"]().alpha.start == 0.75
    assert save("1 / 0", "numbers_of_mine").problems == [
        "numbers_of_mine.py, line 1: ZeroDivisionError: division by zero\n    1 / 0"
    ]


def test_names_that_are_taken_are_said(save):
    assert "rename one" in save(MINE, "twin").problems[0]
    assert "has a module random" in save(MINE, "random").problems[0]


def test_a_game_on_the_screen_follows_its_file(save):
    save(GAME, "duels")
    experiment = experiment_of(follow(LINK)).but(game=games.LOADED["duels.duel"])
    app = follow(kinds.Paths(experiment=experiment).to_link())
    save(GAME.replace("7", "9"), "duels")
    assert experiment_of(finished(app)).game.payoffs.max() == 9


def test_a_game_class_opens_from_a_link_and_is_new_after_an_edit(save):
    game = save(GAME_CLASS, "gifts").games["gifts.Gift"]
    app = choose(follow(LINK), "selectbox", "Game", "loaded:gifts.Gift")
    assert experiment_of(follow(exhibit_of(app).to_link())).game == game
    edited = save(GAME_CLASS.replace("= 1.0", "= 0.5"), "gifts").games["gifts.Gift"]
    assert experiment_of(finished(app)).game == edited != game and not app.warning
    names = {}
    exec(exhibit_of(app).to_python(), names)
    assert names["table"]["reward"].max() == 0.5


@pytest.mark.parametrize("view", ["insides", "update"])
def test_its_insides_and_updates_are_shown(save, view):
    app = follow(f"{LINK}&view={view}")
    assert exhibit_of(app).kind == view and not app.warning


def test_a_slip_costs_the_closing_table_only_its_row(save):
    save(SLIPPING.replace("Mine", "Wrong"), "wrong")
    table = kinds.ClosingTable(rows=["phc", "mine", "wrong"], rounds=500)
    result = table.run()
    assert set(result.table["learner"]) == {"phc", "mine"}
    assert "Not measured. wrong.py, line 13" in result.to_html()


@pytest.mark.parametrize("source", [SLIPPING, MINE.replace("self.alpha", "self.alfa")])
def test_a_slip_costs_mixed_groups_only_its_learner(save, source):
    save(source)
    result = kinds.GroupScores(group=["phc", "mine"], rounds=10).run()
    assert set(result.table["learner"]) == set(result.table["opponent"]) == {"PHC"}
    assert "Mine is left out. mine.py, line 13" in result.sentence


def test_a_slow_learner_shortens_a_study_until_it_leaves(save):
    usual = kinds.GroupScores()
    slow = usual.regrouped(["phc", "mine"])
    assert slow.rounds < usual.rounds == slow.regrouped(["phc"]).rounds


def test_a_card_keeps_its_words_as_text(save):
    app = choose(follow("/algorithms?view=card&v=2"), "selectbox", "Learner", "mine")
    assert r"Takes \*all\* \<b\>news" in words(app) and r"Spare \*rate\*" in words(app)


@pytest.mark.parametrize("name", ["mine", "learners", "my-own"])
def test_its_python_runs_beside_the_file(save, tmp_path, monkeypatch, name):
    save("")
    save(MINE, name)
    program = exhibit_of(follow(LINK)).to_python()
    assert str(tmp_path) not in program
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
