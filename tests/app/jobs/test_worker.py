"""Long tasks in a second process: the same results, and nothing left running."""

import contextlib
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client

import psutil
import pytest

from marl_core import Refusal, studies
from marl_exhibits import load
from marl_exhibits.scenes.parts import parted
from marl_exhibits.tasks import Results, StudyOf
from marl_ui.jobs import job
from marl_ui.jobs.worker import Worker

LONG = 120
ENDLESS = "/mixed-groups?rounds=10000000&sweeps=25"


@contextlib.contextmanager
def started():
    worker = Worker()
    with pytest.MonkeyPatch.context() as patch:  # or it would wait for the other tests
        patch.setattr(os, "sched_setscheduler", lambda *_: None, raising=False)
        worker.start()
    yield worker
    worker._process.stdin.close()  # as the end of the server does
    worker._process.wait(LONG)


@pytest.fixture(scope="module")
def worker():
    with started() as worker:
        yield worker


def shown(exhibit, run):
    tasks = [task for stage in exhibit.work() for task in stage]
    found = {task: [item for item in run(task) if not isinstance(item, float)] for task in tasks}
    display = exhibit.display(Results(found))
    return display.sentence, display.notes, display.scene and parted(display.scene, "")


@pytest.mark.parametrize(
    "link",
    [
        "/soccer?steps=3000&game.discount=0.8",
        "/gridworlds?steps=3000",
        "/gridworlds?game=multi_pacman&p1=linear_q&p2=linear_jal&steps=3000",
        "/mixed-groups?rounds=100",
        "/playground?game=stag_hunt&view=sweep&across=all.ratio&down=all.alpha&steps=100",
    ],
)
def test_the_picture_is_the_same_as_without_the_worker(worker, link):
    exhibit = load(link)
    with ThreadPoolExecutor(2) as threads:
        expected = shown(exhibit, lambda task: task.run(threads))
    assert expected[0] and shown(exhibit, worker.run) == expected


@pytest.mark.parametrize(
    ("link", "is_long"),
    [
        ("/", False),
        ("/soccer?steps=1000000", False),
        ("/playground?view=starts", False),
        ("/soccer?steps=20000000", True),
        ("/mixed-groups", True),
    ],
)
def test_only_long_tasks_go_there(link, is_long):
    assert {task.is_long for stage in load(link).work() for task in stage} == {is_long}


def test_a_refusal_keeps_its_words(worker):
    with pytest.raises(Refusal, match="a study may have"):
        list(worker.run(StudyOf(studies.Study, ("Too many", str, 10**12))))


def test_a_task_that_is_closed_uses_no_more_time(worker):
    process, [task] = psutil.Process(worker._process.pid), load(ENDLESS).work()[1]
    work, before = worker.run(task), process.cpu_times().user
    while process.cpu_times().user < before + 2:
        next(work)
    work.close()
    limit = time.monotonic() + LONG
    while process.cpu_percent(0.5):
        assert time.monotonic() < limit
    assert worker.is_ready


def test_it_takes_no_task_without_its_key(worker):
    with pytest.raises(AuthenticationError):
        Client(worker._address, authkey=b"wrong")
    assert list(worker.run(StudyOf(studies.Study, ("Nothing", str, 0)))) == []


def test_if_it_is_killed_its_jobs_fail_and_the_server_does_the_next(monkeypatch):
    quick = StudyOf(studies.MixedGroups.study, (studies.MixedGroups(steps=10),), patience=0.5)
    with started() as worker:
        monkeypatch.setattr(job, "WORKER", worker)
        lost = job.Job(load(ENDLESS).work()[1][0], None)
        lost.advance(time.monotonic() + 0.1)
        worker._process.kill()
        worker._process.wait()
        lost.advance(time.monotonic() + LONG)
        assert lost.state == "failed"
        later = job.Job(quick, ThreadPoolExecutor(1))
        later.advance(time.monotonic() + LONG)
        assert later.state == "finished"


BUSY_SERVER = """
import os
from marl_exhibits import load
from marl_ui.jobs.worker import WORKER

os.sched_setscheduler = lambda *_: None
WORKER.start()
for share in WORKER.run(load("/mixed-groups?sweeps=25").work()[1][0]):
    if isinstance(share, float) and share > 0:
        print(flush=True)
"""


def test_it_ends_quietly_with_a_server_that_is_killed():
    pipes = dict.fromkeys(["stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", BUSY_SERVER], **pipes) as server:
        server.stdout.readline()
        assert len(psutil.Process(server.pid).children()) == 1
        server.kill()
        assert server.communicate(timeout=LONG)[1] == b""  # the worker holds this pipe too
