import threading
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from helpers import always
from pytest import approx

from marl_core import Experiment, Simulation, games, outcomes, simulate, studies
from marl_core import learners as L

# The dilemma as ranks: (Defect, Defect) is the equilibrium, and (3, 3) is best for the group.
DILEMMA = games.MatrixGame([[[3, 1], [4, 2]], [[3, 4], [1, 2]]])
SHORT = {"learners": [L.JAL(), L.WoLFPHC()], "steps": 500}


@pytest.mark.parametrize(
    ("actions", "holds", "welfare", "fairness"),
    [
        ((0, 0), {"pareto", "welfare_optimal", "fairness_optimal"}, 6, 9),
        ((1, 1), {"nash"}, 4, 4),
        ((1, 0), {"pareto"}, 5, 4),
    ],
)
def test_criteria_on_known_plays(actions, holds, welfare, fairness):
    run = simulate(DILEMMA, [L.Fixed(always(action)) for action in actions], 1000)
    first, _ = studies.Judge(DILEMMA)(run)
    assert {name for name, value in first.items() if value is True} == holds | {"converged"}
    assert (first["welfare_share"], first["fairness_share"]) == approx((welfare / 6, fairness / 9))
    assert first["reward_share"] == DILEMMA.payoffs[0][actions] / 4


@pytest.mark.parametrize(("when", "converged"), [(0.7, True), (0.9, False)])
def test_only_the_last_fifth_is_judged(when, converged):
    verdicts = studies.Judge(DILEMMA)(simulate(DILEMMA, [L.Switcher(when=when), L.Fixed()], 1000))
    assert [verdict["converged"] for verdict in verdicts] == [converged, True]


@pytest.mark.parametrize(("players", "rows"), [(2, 78 * 4 * 2), (3, 500 * 2 * 3)])
def test_a_row_can_be_played_again(players, rows):
    design = studies.MixedGroups(players, seed=5, **SHORT)
    table = design.study().run()
    assert len(table) == rows
    row = table.iloc[101]
    experiment = design.experiment(row["sweep"], row["game"], row["play"])
    again = studies.Judge(experiment.game)(Simulation(experiment, 250).finish())[row["seat"]]
    assert experiment.learners[row["seat"]].title == row["learner"]
    assert again["reward"] == row["reward"]


def test_results_do_not_depend_on_the_executor():
    from distributed import Client

    with ThreadPoolExecutor(1) as one:
        expected = studies.mixed_groups(**SHORT, executor=one)
    pd.testing.assert_frame_equal(studies.mixed_groups(**SHORT), expected)
    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as dask:
        table = studies.mixed_groups(**SHORT, executor=dask.get_executor())
    pd.testing.assert_frame_equal(table, expected)


def test_leaders_are_read_from_the_numbers():
    table = studies.mixed_groups(learners=[L.Fixed(), L.JAL()], steps=2000)
    assert studies.leaders(table)["reward_share"] == ["JAL"]
    twins = studies.mixed_groups(learners=[L.Fixed(), L.Fixed()], steps=100)
    assert len(studies.leaders(twins)["converged"]) == 2


def test_closing_a_study_cancels_the_rest():
    begun, go_on = [], threading.Event()

    def task(index):
        begun.append(index)
        assert index == 0 or go_on.wait(60)
        return [{"index": index}]

    with ThreadPoolExecutor(1) as one:
        parts = studies.Study("", task, 100).parts(one)
        while next(parts) is None:
            pass
        parts.close()
        go_on.set()
    assert len(begun) <= 2


def test_closing_a_study_ends_the_run_that_is_under_way():
    endless = Simulation(Experiment(games.soccer(), [L.MinimaxQ()] * 2, 10**9))
    with ThreadPoolExecutor(1) as one:
        parts = studies.Study("", lambda _: endless.finish(), 1).parts(one)
        while not endless.steps_done:
            assert next(parts) is None
        parts.close()
    assert not endless.finished


def test_ctrl_c_keeps_the_finished_rows():
    def task(index):
        if index == 3:
            raise KeyboardInterrupt
        return [{"index": index}]

    with pytest.raises(studies.Stopped) as stop:
        studies.Study("", task, 10).run()
    assert stop.value.table["index"].tolist() == [0, 1, 2]


def test_a_point_of_a_sweep_is_the_run_with_those_settings():
    experiment = Experiment(games.matching_pennies(), [L.WoLFPHC(start=(0.9, 0.1))] * 2, 5000)
    table = studies.sweep(experiment, {"all.ratio": [1, 4], "p1.delta": [0.01, 0.001]}, seeds=2)
    assert len(table) == 8
    last = experiment.with_setting("all.ratio", 4).with_setting("p1.delta", 0.001).but(seed=1)
    assert table["gap"].iloc[-1] == outcomes.gap(Simulation(last, 500).finish())
