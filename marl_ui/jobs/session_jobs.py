"""A session's jobs on the page: progress, the place in the queue, and a way to stop."""

import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from marl_exhibits.tasks import Results, Stages, Task
from marl_exhibits.text.numbers import percent
from marl_ui.jobs.job import Job
from marl_ui.jobs.job_queue import JOB_QUEUE
from marl_ui.jobs.turns import TURNS
from marl_ui.state import dragging, problems
from marl_ui.state.session import rerun, session_value, stop_if_newer_request


@dataclass
class _SessionJobs:
    wanted: dict[str, set[Task[Any]]] = field(default_factory=dict)  # by each view, when last seen
    stopped: dict[Task[Any], tuple[list[Any], float]] = field(default_factory=dict)
    is_asked: bool = False
    on_screen: list[Task[Any]] = field(default_factory=list)  # in this run of the script


@st.cache_resource(scope="session", on_release=JOB_QUEUE.leave, show_spinner=False)
def _watcher() -> object:
    """Streamlit releases it at every loss of the connection."""
    return object()


def move_unseen_to_background() -> None:
    """At the end of a run: what it did not follow is no longer on the screen."""
    session = session_value(_SessionJobs)
    JOB_QUEUE.keep_on_screen(_watcher(), session.on_screen)
    session.on_screen = []


def plan(tasks: list[Task[Any]]) -> None:
    """Have them computed ahead, in order, but for those that the user has stopped."""
    JOB_QUEUE.plan(
        _watcher(), [task for task in tasks if task not in session_value(_SessionJobs).stopped]
    )


def has_failed(task: Task[Any]) -> bool:
    return JOB_QUEUE.has_failed(task)


def is_stopped(task: Task[Any]) -> bool:
    return task in session_value(_SessionJobs).stopped


def still_planned() -> set[Task[Any]]:
    return JOB_QUEUE.still_planned(_watcher()) | set(session_value(_SessionJobs).stopped)


def _replace(view: str, tasks: set[Task[Any]]) -> None:
    """Other work for the same view means that its inputs have changed."""
    session = session_value(_SessionJobs)
    outdated = session.wanted.get(view, set()) - tasks
    session.wanted[view] = tasks
    JOB_QUEUE.cancel(_watcher(), outdated)
    for task in outdated:
        session.stopped.pop(task, None)


def _start(tasks: set[Task[Any]]) -> None:
    session = session_value(_SessionJobs)
    session.is_asked = True
    for task in tasks:
        session.stopped.pop(task, None)


def _stop(jobs: list[Job]) -> None:
    active = [job for job in jobs if job.is_active]
    session_value(_SessionJobs).stopped |= {
        job.task: (list(job.items), _share(jobs)) for job in active
    }
    JOB_QUEUE.cancel(_watcher(), [job.task for job in active])


def _share(jobs: list[Job]) -> float:
    return min(sum(job.share for job in jobs) / len(jobs), 1.0)


def follow(view: str, stages: Stages, start_label: str = "") -> Results:
    """The results so far. The page runs again as more arrive.

    With a `start_label`, work that nobody has begun waits for that button.
    """
    session, results = session_value(_SessionJobs), Results()
    tasks = {task for stage in stages for task in stage}
    _replace(view, tasks)
    is_begun = any(task in session.stopped or JOB_QUEUE.knows(task) for task in tasks)
    with st.container():
        if start_label and not (session.is_asked or is_begun):
            st.button(start_label, type="primary", on_click=_start, args=(tasks,))
            return results
        session.is_asked = False
        for stage in stages:
            stopped = {task: session.stopped[task] for task in stage if task in session.stopped}
            jobs = [JOB_QUEUE.watch(_watcher(), task) for task in stage if task not in stopped]
            session.on_screen += [job.task for job in jobs]
            JOB_QUEUE.run_now(jobs, while_waiting=stop_if_newer_request)
            is_active = any(job.is_active for job in jobs)  # read first, so no result is missed
            results |= {job.task: list(job.items) for job in jobs}
            results |= {task: items for task, (items, _) in stopped.items()}
            if error := next((job.error for job in jobs if job.error), ""):
                problems.warn(error)
            elif is_active:
                results.is_under_way = True
                _progress(jobs, sum(len(results[job.task]) for job in jobs), time.monotonic())
            elif stopped:
                with st.container(horizontal=True, vertical_alignment="center"):
                    share = max(share for _, share in stopped.values())
                    label = next(iter(stopped)).label
                    st.caption(f"Stopped at {percent(share)} · {label}", width="content")
                    st.button("Start again", on_click=_start, args=(tasks,))
            else:
                continue
            break
    return results


@st.fragment(run_every=0.4)
def _progress(jobs: list[Job], shown: int, shown_at: float) -> None:
    active = [
        job for job in jobs if job.is_active and job.task not in session_value(_SessionJobs).stopped
    ]
    # The more results there are, the longer a redraw takes, and the less one more matters.
    # The first few may not be enough for a picture. Other people's pages come before a redraw.
    pause = max(min(shown / 10, 1), shown / 20) + max(TURNS.recent_pages() - 1, 0)
    due = shown == 0 or time.monotonic() - shown_at > pause
    has_news = not active or (due and sum(len(job.items) for job in jobs) > shown)
    if has_news and not dragging.is_held():  # or the old picture would appear during the drag
        rerun()
    for job in active:  # a connection that has come back watches the job again
        JOB_QUEUE.watch(_watcher(), job.task)
    place, label = min(map(JOB_QUEUE.place, active), default=0), (active or jobs)[0].task.label
    words = f"Waiting for a free core: number {place} in the queue" if place else label
    with st.container(horizontal=True, vertical_alignment="center", key="progress"):
        st.progress(_share(jobs), f"{words} · {_share(jobs):.0%}")
        st.button("Stop", key="stop", on_click=_stop, args=(jobs,), icon=":material/stop:")
