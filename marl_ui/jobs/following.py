"""A session's jobs on the page: progress, the place in the queue, and a way to stop."""

import time
from collections.abc import Hashable
from typing import Any

import streamlit as st

from marl_ui.jobs import Item, Job, Work, recall
from marl_ui.text import problem


def _stop_all(jobs: dict[str, Job[Any]]) -> None:
    for slot, job in list(jobs.items()):
        if job.active:
            job.stop()
            del jobs[slot]


@st.cache_resource(scope="session", on_release=_stop_all, show_spinner=False)
def _own_jobs() -> dict[str, Job[Any]]:
    """One for each slot. Streamlit releases them when the tab is closed."""
    return {}


def cancel_all() -> None:
    _stop_all(_own_jobs())


def follow(
    slot: str, key: Hashable, work: Work[Item], label: str, patience: float = 0.0, ask: str = ""
) -> list[Item]:
    """The results so far. The page runs again as more arrive.

    Work in a slot replaces the work that was there. With `ask`, it waits for that button.
    """
    jobs, key = _own_jobs(), (slot.partition(":")[0], key)

    def again() -> None:
        if slot in jobs:
            jobs[slot].key = None  # so that the same work counts as new

    with st.container():
        job = jobs.get(slot)
        if job is None or job.key != key:
            asks = ask and not recall(key) and not (job and job.key is None)
            if job:
                jobs.pop(slot).stop()
            button = st.empty()
            if asks and not button.button(ask, type="primary"):
                return []
            button.empty()
            job = jobs[slot] = Job(key, work)
            job.start(patience)
        active, items = job.active, list(job.items)
        if active:
            _progress(job, label, len(items), time.monotonic())
        elif job.state == "stopped":
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(f"Stopped at {job.share:.0%}.", width="content")
                st.button("Start again", key=f"again:{slot}", on_click=again)
        elif job.error:
            problem(job.error)
    return items


@st.fragment(run_every=0.4)
def _progress(job: Job[Any], label: str, shown: int, shown_at: float) -> None:
    # The more results there are, the dearer a redraw, and the less one more changes.
    due = shown == 0 or time.monotonic() - shown_at > max(1, shown / 20)
    if not job.active or (due and len(job.items) > shown):
        st.rerun()
    waits = job.place
    words = f"Waiting for a free core: number {waits} in the queue" if waits else label
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(min(job.share, 1.0), f"{words} · {job.share:.0%}")
        st.button("Stop", key=f"stop:{id(job)}", on_click=job.stop, icon=":material/stop:")
