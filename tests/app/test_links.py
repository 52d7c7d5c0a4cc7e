import json
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from helpers import GAMES_OF_EVERY_KIND, PAIRINGS
from hypothesis import given, settings
from hypothesis import strategies as st

from marl_core import Experiment, Simulation, games
from marl_core import learners as L
from marl_ui import links, presets, snippets

STORED = Path(__file__).parent / "stored"
GOOD = Experiment(games.chicken(), [L.WoLFPHC(ratio=3), L.QLearning(alpha=0.5)], 1234, seed=9)


def opened(params):
    reader = links.Reader(params)
    return reader.experiment(presets.playground(), presets.anywhere), reader.problems


def test_what_was_stored_in_format_1_opens_whole():
    stage = games.MatrixGame(
        [[[1, 2.5], [4, 3]], [[2, 4], [1, -3]]], [["Up", "=Down"], ["L & R", "7"]], "Mine"
    )
    shared = {"explore": 0.05, "initial_q": 0}
    wolf = L.WoLFPHC(
        start=(0.9, 0.1),
        ratio=3,
        alpha=L.Rate(0.5, 100, "geometric"),
        delta=L.Rate(0.001, 10_000),
        **shared,
    )
    ce_q = L.CorrelatedQ(signal=False, objective="egalitarian", alpha=1, start=(0.5, 0.5), **shared)
    expected = Experiment(games.LastActionGame(stage, 0.8), [wolf, ce_q], 5000, 7)
    assert Experiment.from_json((STORED / "version_1.json").read_bytes()) == expected
    assert opened(dict(parse_qsl((STORED / "version_1.link").read_text().strip()))) == (
        expected,
        [],
    )


@pytest.mark.parametrize(("id", "kind"), PAIRINGS)
def test_a_link_and_the_copied_python_reproduce_the_run(id, kind):
    game = GAMES_OF_EVERY_KIND[kind]
    experiment = Experiment(game, [L.REGISTRY[id]()] * game.players, 300, seed=4)
    assert opened(links.to_params(experiment, {})) == (experiment, [])
    exec(snippets.as_python(experiment), program := {})
    assert program["run"].experiment == experiment
    assert np.array_equal(program["run"].policies[0], Simulation(experiment).finish().policies[0])


@pytest.mark.parametrize("name", ["true", "12", '"); import os; ("', "a\n'b'\\", "<b>&=#"])
def test_names_stay_text_in_links_and_python(name):
    game = games.MatrixGame(games.chicken().payoffs, [[name, "x"]] * 2, name)
    experiment = GOOD.but(game=game, steps=10)
    assert opened(links.to_params(experiment, {})) == (experiment, [])
    exec(snippets.as_python(experiment), program := {})
    assert program["game"] == game


@pytest.mark.parametrize(
    ("damage", "cause", "expected"),
    [
        ({"p1.ratio": "-3"}, "p1.ratio", GOOD.with_setting("p1.ratio", 2)),
        ({"p2.alpha.start": "fast"}, "p2.alpha", GOOD.with_learner(1, L.QLearning())),
        ({"p1.start": "[1,1,1]"}, "sum to 1", GOOD),
        ({"p1.colour": "red"}, "no setting 'colour'", GOOD),
        ({"p2": "alphago"}, "no learner 'alphago'", GOOD.with_learner(1, L.Fixed())),
        ({"p2": "hand_built"}, "soccer pitch", GOOD.with_learner(1, L.Fixed())),
        ({"steps": "1e99"}, "steps", GOOD.but(steps=1_000_000)),
        ({"game.size": "3"}, "game.size", GOOD),
        ({"v": "2"}, "version 2", GOOD),
        ({"v": None}, "cut short", GOOD),
        ({"pad": "x" * 70_000}, "longer than the limit", presets.playground()),
    ],
)
def test_a_damaged_link_names_the_cause_and_keeps_the_rest(damage, cause, expected):
    params = {name: text for name, text in (links.to_params(GOOD, {}) | damage).items() if text}
    experiment, [problem] = opened(params)
    assert cause in problem and experiment == expected


ORIGINALS = [links.to_params(own, {}) for own in (GOOD, presets.gridworld(games.foraging()))]
ORIGINALS.append(dict(parse_qsl((STORED / "version_1.link").read_text())))
VALUES = st.recursive(
    st.one_of(st.none(), st.booleans(), st.integers(), st.floats(), st.text(max_size=4)),
    lambda inner: st.one_of(
        st.lists(inner, max_size=3), st.dictionaries(st.sampled_from(["id", "start", "x"]), inner)
    ),
    max_leaves=6,
)


@settings(max_examples=1500)
@given(st.sampled_from(ORIGINALS), st.data())
def test_any_link_gives_an_experiment(params, data):
    names = st.sampled_from([*params, "p1.alpha", "p1.alpha.start.x", "game.id", "p1.", "p2.self"])
    damage = data.draw(st.dictionaries(names, VALUES.map(json.dumps), max_size=3))
    experiment, _ = opened(params | damage)
    assert opened(links.to_params(experiment, {})) == (experiment, [])
