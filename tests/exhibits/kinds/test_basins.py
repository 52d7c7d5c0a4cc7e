"""Many starts, against the same runs made one at a time."""

import re

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from marl_core import Experiment, Refusal, games, simulate, simulate_many, studies
from marl_core import learners as L
from marl_core.studies.start_grids import forgets_start, start_grid
from marl_exhibits import load
from marl_exhibits.kinds import Basins
from marl_exhibits.result import computed
from marl_exhibits.scenes.traces import Trace, usual_lines, usually_drawn
from marl_exhibits.tasks import Results

STAG = games.stag_hunt()
QUICK = L.PHC(delta=0.001, alpha=0.05)
HUNT = Experiment(STAG, [QUICK] * 2, 4000, 3)


def test_each_row_is_the_run_alone():
    table = studies.basins(HUNT, grid=6)
    assert len(table) == 36 and np.allclose(np.unique(table["start1"]), np.arange(1, 12, 2) / 12)
    for row in table.itertuples():
        pair = [
            QUICK.but(start=(start, round(1 - start, 12))) for start in (row.start1, row.start2)
        ]
        alone = simulate(STAG, pair, 4000, 3)
        assert (row.end1, row.end2) == tuple(policies[-1, 0] for policies in alone.policies)


@pytest.mark.parametrize(
    "learner", [QUICK, L.PHC(delta=0.3, alpha=0.9), L.QLearning(), L.FictitiousPlay()], ids=repr
)
def test_the_lines_of_many_runs_are_those_of_each_run_alone(learner):
    experiment = Experiment(games.matching_pennies(), [learner, QUICK], 2000)
    starts, drawn = start_grid(experiment, 3), usually_drawn(experiment)
    runs = simulate_many([starts.started(experiment, index) for index in range(3)])
    assert np.array_equal(usual_lines(runs), [np.hstack(Trace(run, drawn).lines) for run in runs])


def test_under_a_held_slider_the_runs_are_as_long_as_their_own_slider_says():
    before = load("/playground?view=starts&game=stag_hunt&p1=iga&p2=iga")
    released = Basins(experiment=before.experiment.with_setting("all.payoff.1", 0))
    held = released.dragged_from(before)
    assert released.each.steps != before.each.steps
    assert held.each == released.each.but(steps=before.steps_control().value)
    for steps in (1000, 1_000_000):  # the held slider is that of the steps
        moved = before.but(longest=steps).with_automatic_values(["longest"])
        assert moved.dragged_from(before).each.steps == steps


def test_a_triangle_is_cut_into_equal_cells():
    experiment = Experiment(games.climbing(), [QUICK, L.Fixed([1, 0, 0])], 10)
    starts = start_grid(experiment, 5, "p1")
    assert np.allclose(np.abs(np.linalg.det(starts.cells)), 1 / 25) and len(starts.cells) == 25
    table = studies.basins(experiment, 5, "p1")
    assert table["start1_A"].mean() == pytest.approx(1 / 3) and (table["start2_A"] == 1).all()


@pytest.mark.parametrize(
    ("experiment", "options", "cause"),
    [
        (HUNT, {"grid": 1000}, "grid"),
        (HUNT, {"vary": "p3"}, "vary"),
        (Experiment(games.soccer(), [L.QLearning()] * 2), {}, "two actions"),
        (Experiment(STAG, [L.Cycle()] * 2), {}, "start"),
    ],
)
def test_what_has_no_grid_is_refused(experiment, options, cause):
    with pytest.raises(Refusal, match=cause):
        studies.basins(experiment, **options)


def test_shares_colours_and_clicks_describe_the_finished_runs():
    exhibit, ends = Basins(experiment=HUNT), studies.basins(HUNT)
    [(task, parts)] = computed(exhibit.work()).items()
    whole = Results({task: parts}).table(task)
    for count in (400, 50):
        shown = exhibit.display(Results({task: [whole[:count]]}))
        stags = ends["end1"][whole["index"][:count]] > 0.9
        told = int(re.search(r"(\d+)% end near \(Stag, Stag\)", shown.sentence)[1])
        assert abs(told - 100 * stags.mean()) <= 0.5 and 0 < told < 50
        assert shown.sentence.startswith("The runs do not all end" if told < 100 else "All runs")
        assert ("50 finished of 400" in shown.sentence) == (count == 50)
        groups = shown.scene["layout"]["row"][0]["groups"]
        assert {frozenset(group["starts"]) for group in groups} == {
            frozenset(stags.index[stags]),
            frozenset(stags.index[~stags]),
        }
    opened = shown.pick({"start": 399, "panel": "start"}).experiment
    assert [learner.start[0] for learner in opened.learners] == [0.975, 0.975] and opened.seed == 3


def test_runs_that_have_hardly_moved_have_not_ended():
    creeping = Experiment(games.chicken(), [L.IGA(eta=1e-5)] * 2, 1000)
    assert "none has come to rest" in Basins(experiment=creeping).run().sentence


@pytest.mark.parametrize("seed", range(3))
def test_one_early_turn_is_not_called_moving_back_and_forth(seed):
    """In the climbing game, most runs go to C, and from there slowly to B."""
    climbing, cycling = (
        load(f"/playground?view=starts&game={game}&p1=phc&p2=phc&longest=200000&seed={seed}")
        for game in ("climbing", "matching_pennies")
    )
    assert "have changed direction" in climbing.run().sentence
    assert "move back and forth" in cycling.run().sentence


@pytest.mark.parametrize(
    ("game", "learner", "settles"),
    [
        (games.shapley(), L.FictitiousPlay(), False),
        (games.matching_pennies(), L.IGA(eta=0.002), False),
        (games.matching_pennies(), L.WoLFIGA(eta=0.001), True),
        (games.chicken(), L.IGA(eta=1e-4), True),
    ],
)
def test_more_steps_are_advised_only_where_they_settle_the_runs(game, learner, settles):
    short = Experiment(game, [learner] * 2, 2000)
    assert ("More steps may settle" in Basins(experiment=short).run().sentence) == settles
    start = [0.8, 0.2] if game.action_counts == (2, 2) else [0.7, 0.2, 0.1]
    long = simulate(game, [learner.but(start=start), learner.but(start=start[::-1])], 500_000)
    late = (long.frequencies if learner.about_frequencies else long.policies)[0][400:]
    assert (np.ptp(late, axis=0).max() < 0.01) == settles


@pytest.mark.parametrize(
    ("kind", "forgets"), [(L.QLearning, True), (L.JAL, True), (L.PHC, False), (L.CJAL, False)]
)
def test_a_greedy_learner_is_said_to_forget_its_start(kind, forgets):
    experiment = Experiment(STAG, [kind()] * 2, 100)
    assert all(forgets_start(experiment.but(seed=seed), 0) == forgets for seed in range(5))
    assert ("forgets its start" in Basins(experiment=experiment).run().sentence) == forgets


@pytest.mark.parametrize("seed", range(3))
def test_basins_agree_with_the_replicator_equation(seed):
    def replicator(_, flat):
        x, y = flat.reshape(2, -1)
        return np.ravel([x * (1 - x) * (y - 0.75), y * (1 - y) * (x - 0.75)])

    def agreement(learner):
        table = studies.basins(Experiment(STAG, [learner] * 2, 50_000, seed), grid=8)
        starts = table[["start1", "start2"]].to_numpy().T.ravel()
        to_stag = solve_ivp(replicator, (0, 100), starts, rtol=1e-8).y[:64, -1] > 0.5
        assert 0 < to_stag.sum() < 16
        return np.mean((table["end1"] > 0.5) == to_stag)

    assert agreement(L.Cross()) >= 0.9
    assert agreement(L.NashQ()) < 0.5


def test_the_sentence_says_how_far_the_equation_agrees():
    result = Basins(experiment=Experiment(STAG, [L.Cross()] * 2, 30_000)).run()
    told = int(re.search(r"From (\d+)% of the starts", result.sentence)[1])
    assert abs(told - 100 * (result.table["from_equation"] <= 0.1).mean()) <= 0.5 and told > 90


def test_groups_on_either_side_of_one_equilibrium_are_one_basin():
    link = "/playground?view=starts&game=matching_pennies&game.noise=2&steps=20000"
    assert load(link).run().display.sentence.count("end near 0.5 Heads + 0.5 Tails each") == 1
