"""The work behind a drag: what is followed, and that nothing is changed."""

import threading
from unittest.mock import Mock

import pytest

from marl_core import Refusal
from marl_core.studies import Study
from marl_exhibits import load
from marl_exhibits.pages import page_of
from marl_exhibits.tasks import StudyOf
from marl_ui.jobs import previews
from marl_ui.jobs.job_queue import JOB_QUEUE
from marl_ui.state import dry_run, storage
from marl_ui.state.screen import PageScreen


@pytest.mark.parametrize(
    ("link", "is_followed"),
    [
        ("/", True),
        ("/gradient", True),
        ("/playground?view=insides", True),
        ("/playground?view=starts", True),
        ("/playground?view=sweep", True),
        ("/playground?view=sweep&across=all.ratio&down=all.alpha", False),
        ("/soccer?view=sweep", False),
        ("/soccer", False),
        ("/gridworlds", False),
        ("/mixed-groups", False),
    ],
)
def test_grids_and_long_studies_wait_for_release(link, is_followed):
    assert previews.can_follow(load(link).work()) == is_followed


def test_further_seeds_are_left_out_when_they_are_too_many_steps(monkeypatch):
    monkeypatch.setattr(previews, "BRIEF", 6000)
    few, many, long = (
        load(f"/playground?{query}").work()
        for query in ("steps=1000&seeds=5", "steps=2000&seeds=5", "steps=7001")
    )
    load("/playground?steps=1000").run()  # so that no job waits for the compiler
    assert set(previews.at_once(few)) == {*few[0], *few[1]}
    assert list(previews.at_once(many)) == many[0]
    assert not previews.at_once(long)
    assert not JOB_QUEUE.knows(long[0][0])


@pytest.mark.parametrize("view", ["starts", "sweep"])
def test_a_study_with_too_many_steps_is_not_begun_under_the_thumb(view):
    usual = load(f"/playground?game=stag_hunt&view={view}")
    [[task]] = usual.work()
    assert 0 < task.effort <= previews.BRIEF
    long = usual.but(experiment=usual.experiment.but(steps=20_000_000))
    [[task]] = stages = (long.but(longest=1_000_000) if view == "starts" else long).work()
    waited = Mock()
    assert not previews.at_once(stages, waited)
    assert not waited.called and not JOB_QUEUE.knows(task)


def test_runs_outside_lanes_count_as_more_effort():
    in_lanes, with_noise = (
        load(f"/playground?game=stag_hunt&view=starts&longest=50000{more}")
        for more in ("", "&game.noise=0.5")
    )
    assert in_lanes.work()[0][0].effort <= previews.BRIEF < with_noise.work()[0][0].effort


def test_a_study_that_is_not_finished_in_time_gives_no_picture():
    ended = threading.Event()

    def rows(number):
        ended.wait(60 * number)
        return [{"number": number}]

    task = StudyOf(Study, ("Two parts", rows, 2), patience=previews.LEAST_PATIENCE, effort=1)
    assert not previews.at_once([[task]])
    ended.set()


def test_a_release_does_not_wait_for_the_picture_under_the_thumb():
    [task], *_ = stages = load("/playground?steps=5000000&seed=4417").work()
    with pytest.raises(InterruptedError):
        previews.at_once(stages, while_waiting=Mock(side_effect=InterruptedError))
    assert list(JOB_QUEUE.watch("page", task).watchers) == ["page"]
    JOB_QUEUE.cancel("page", [task])


def test_a_tried_change_leaves_the_screen_and_the_storage_as_they_were(monkeypatch):
    area, exhibit = storage.Area(), load("/playground")
    monkeypatch.setattr(storage, "tab", lambda: area)
    screen = PageScreen(page_of(exhibit))
    screen.receive(exhibit)
    stored = dict(area.written)

    def change():
        screen.change(seeds=5)

    assert dry_run.outcome_of(change) == exhibit.but(seeds=5)
    with pytest.raises(Refusal):
        dry_run.outcome_of(lambda: screen.change(seeds=3))
    assert (screen.exhibit, area.written) == (exhibit, stored)
    change()
    assert screen.exhibit.seeds == 5
    assert area.written != stored
