"""Whose turn it is on a busy server. The clock is set by hand."""

import threading
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from marl_ui.jobs import turns as module
from marl_ui.jobs.turns import LONGEST_TURN, Turns

LONG = 60


@pytest.fixture
def clock():
    return SimpleNamespace(now=0.0)


@pytest.fixture
def turns(monkeypatch, clock):
    monkeypatch.setattr(module, "PAGES_AT_ONCE", 1)
    monkeypatch.setattr(module, "DRAGS_AT_ONCE", 1)
    return Turns(lambda: clock.now)


def queue(turns, kind, work):
    """Returns when the new thread has its place."""
    count = len(turns._turns)

    def take_turn():
        with turns.page() if kind == "page" else turns.drag(str):
            work()

    thread = threading.Thread(target=take_turn, daemon=True)
    thread.start()
    while thread.is_alive() and len(turns._turns) == count:
        thread.join(0.001)
    return thread


def test_pages_go_in_order_of_arrival_and_before_drags(turns):
    went = []
    with turns.page():
        threads = [
            queue(turns, name.split()[0], lambda name=name: went.append(name))
            for name in ("drag 1", "page 1", "drag 2", "page 2", "page 3")
        ]
        assert not went
    for thread in threads:
        thread.join(LONG)
    assert went == ["page 1", "page 2", "page 3", "drag 1", "drag 2"]


def test_a_page_does_not_wait_for_a_drag(turns):
    went = threading.Event()
    with turns.drag(str):
        queue(turns, "page", went.set)
        assert went.wait(LONG)


@pytest.mark.parametrize("kind", ["page", "drag"])
def test_nobody_waits_long_for_a_slow_page(turns, clock, kind):
    went = threading.Event()
    with turns.page():
        queue(turns, kind, went.set)
        assert not went.wait(0.2)
        clock.now = LONGEST_TURN
        assert went.wait(LONG)


@pytest.mark.parametrize("ahead", ["page", "drag"])
def test_a_drag_can_leave_the_queue(turns, ahead):
    gives_up, went = Mock(side_effect=[None] * 2 + [InterruptedError]), threading.Event()
    with turns.page() if ahead == "page" else turns.drag(str):
        with pytest.raises(InterruptedError), turns.drag(gives_up):
            pytest.fail("it was not its turn")
        queue(turns, "drag", went.set)
    assert went.wait(LONG)


def test_only_the_last_second_counts_as_recent(turns, clock):
    for clock.now in (0.0, 0.6, 0.9):
        with turns.page():
            pass
    clock.now = 1.5
    assert turns.recent_pages() == 2
