import threading

import numpy as np

from marl_ui import jobs
from marl_ui.jobs import Job


class Gate:
    """Work that goes on until it is told to finish, and says when it begins and ends."""

    def __init__(self):
        self.begun, self.opened, self.ended = (threading.Event() for _ in range(3))
        self.job = Job(object(), self.work())

    def work(self):
        self.begun.set()
        try:
            while not self.opened.wait(0.01):
                yield 0.5
            yield "result"
        finally:
            self.ended.set()


def test_jobs_queue_in_order_and_light_work_passes_them():
    gates = [Gate() for _ in range(jobs.SLOTS + 2)]
    try:
        for gate in gates:
            gate.job.start(patience=0)
        assert all(gate.begun.wait(60) for gate in gates[:-2])
        assert [gate.job.place for gate in gates[-3:]] == [0, 1, 2]

        light = Job(object(), (item for item in ["light"]))
        light.start(patience=60)
        assert (light.state, light.items) == ("finished", ["light"])

        gates[-2].job.stop()
        assert gates[-1].job.place == 1
        gates[0].job.stop()
        assert gates[0].ended.wait(60) and gates[-1].begun.wait(60)
        assert not gates[-2].begun.is_set() and not jobs.recall(gates[0].job.key)
    finally:
        for gate in gates:
            gate.job.stop()


def test_finished_work_is_shared_and_not_done_again():
    first = Job(key := object(), (item for item in ["once"]))
    first.start(patience=60)
    second = Job(key, (item for item in ["twice"]))
    second.start(patience=60)
    assert second.items == ["once"]


def test_the_cache_is_bounded_by_bytes():
    keys, size = [object() for _ in range(6)], jobs.CACHE_BYTES // 5
    for key in keys:
        Job(key, (np.zeros(size, np.uint8) for _ in range(1))).start(patience=60)
    assert [bool(jobs.recall(key)) for key in keys] == [False] * 2 + [True] * 4


def test_a_failure_becomes_a_message():
    job = Job(object(), (int(text) for text in ["x"]))
    job.start(patience=60)
    assert job.state == "failed" and "'x'" in job.error
