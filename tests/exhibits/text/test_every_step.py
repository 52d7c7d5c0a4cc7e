"""Sentences about all steps of a run, against the same run recorded at every step."""

import re

import numpy as np
import pytest

from marl_core import Experiment, Simulation, equations, games, outcomes
from marl_core import learners as L
from marl_core.outcomes import every_step
from marl_exhibits import kinds, presets
from marl_exhibits.result import computed
from marl_exhibits.scenes.traces import Trace
from marl_exhibits.tasks import RunOf

STEPS = 45_000
GAMES = [games.stag_hunt(), games.rock_paper_scissors(), games.three_player_matching_pennies()]
KINDS = [L.BoltzmannQ, L.Cross, L.GradientAscent, L.WoLFPHC, L.QLearning, L.JAL]


def usual(game, kind):
    return presets.lined_up(presets.playground(game), [kind] * game.players).but(steps=STEPS)


def in_full(experiment):
    return Simulation(experiment, samples=experiment.steps).finish()


@pytest.mark.parametrize("drawn", ["policy", "played"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
@pytest.mark.parametrize("held", [every_step.HELD_AT_ONCE, 20_000], ids=["whole", "in pieces"])
def test_distances_are_those_of_every_step(monkeypatch, held, game, kind, drawn):
    monkeypatch.setattr(every_step, "HELD_AT_ONCE", held)
    experiment = usual(game, kind)
    task, full = RunOf(experiment, between=drawn), Trace(in_full(experiment), drawn)
    [run] = computed([[task]]).of(task)
    assert np.array_equal(run.snapshots[0], Simulation(experiment).finish().snapshots[0])
    reached, error = Trace(run, drawn).late_with_peaks, 0 if drawn == "policy" else 0.003
    for end in (np.min, np.max):
        assert end(reached, axis=0) == pytest.approx(end(full.late, axis=0), abs=error)
    assert bool(run.deviation) == equations.has_equation(experiment)
    if run.deviation:
        gaps = np.abs(np.hstack(full.points) - np.hstack(full.predicted.at_samples)).max(axis=1)
        assert run.deviation.most == pytest.approx(gaps.max(), abs=0.002)
        assert run.deviation.left_at == next(iter(np.flatnonzero(gaps >= 0.05)), None)


def test_boltzmann_q_leaves_the_textbook_equation_before_the_first_sample():
    experiment = usual(games.stag_hunt(), L.BoltzmannQ).but(steps=500_000)
    assert (
        "differs by up to 0.22 from the textbook"
        in kinds.Paths(experiment=experiment).run().sentence
    )


def test_a_policy_that_flips_between_samples_is_not_called_settled():
    seated, missed = [L.QLearning(alpha=0.25, explore=0.02)] * 2, 0
    for seed in range(10):
        experiment = Experiment(games.prisoners_dilemma(), seated, 200_000, seed)
        sentence = kinds.Paths(experiment=experiment).run().sentence
        flips = outcomes.swing(full := in_full(experiment), 0) + outcomes.swing(full, 1) > 0
        assert ("have settled" in sentence) == (not flips)
        missed += "too short to draw" in sentence
    assert missed


@pytest.mark.parametrize("game", presets.SPIRAL_GAMES)
def test_the_front_page_counts_its_players_and_gives_their_distances(game):
    experiment = presets.spirals(games.CLASSICS[game]())
    spirals = kinds.Spirals(experiment=experiment.but(steps=100_000))
    assert spirals.opening.startswith({2: "Two ", 3: "Three "}[experiment.game.players])
    gaps = [outcomes.gap(in_full(task.experiment)) for task in spirals.work()[0]]
    assert re.findall(r"\d\.\d\d", spirals.run().sentence) == [f"{gap:.2f}" for gap in gaps]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("ratio", "helps"), [(2, False), (3, True)])
def test_three_players_need_the_ratio_that_the_front_page_names(ratio, helps, seed):
    experiment = presets.spirals(games.three_player_matching_pennies()).but(seed=seed)
    spirals = kinds.Spirals(experiment=experiment.with_setting("all.ratio", ratio))
    assert "with a ratio of 3. A ratio of 2 is too small" in spirals.opening
    assert ("helps little" not in spirals.run().sentence) == helps
