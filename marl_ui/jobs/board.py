"""Long work, shared fairly: a few jobs at a time, in order of arrival, and each can be stopped."""

import logging
import os
import sys
import threading
import time
from collections.abc import Generator, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import cachetools

from marl_core.studies.runner import CORES, Study, joined

Item = TypeVar("Item")
# Work yields its results as it has them, and between them the share that is done.
Work: TypeAlias = Generator[float | Item, None, None]

CACHE_BYTES = 250_000_000
SLOTS = max(CORES // 2, 2)


def size_of(value: Any) -> int:
    if hasattr(value, "memory_usage"):
        return int(value.memory_usage(deep=True).sum()) + 8_000
    if isinstance(value, list | tuple | dict):
        return 100 + sum(map(size_of, value.values() if isinstance(value, dict) else value))
    return int(getattr(value, "nbytes", 0)) + 100


def _give_way() -> None:
    """Let page views go first, where a thread can have a priority of its own."""
    if sys.platform == "linux":
        os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 19)


_lock = threading.Lock()
_results: cachetools.LRUCache[Hashable, list[Any]] = cachetools.LRUCache(CACHE_BYTES, size_of)
_queue: list["Job[Any]"] = []
_job_threads = ThreadPoolExecutor(SLOTS, "job", _give_way)
_task_threads = ThreadPoolExecutor(CORES, "task", _give_way)


def recall(key: Hashable) -> list[Any] | None:
    with _lock:
        return _results.get(key)


def remember(key: Hashable, items: list[Item]) -> list[Item]:
    if size_of(items) < CACHE_BYTES / 4:
        with _lock:
            _results[key] = items
    return items


class Job(Generic[Item]):
    """The same key must mean the same results, because finished ones are shared."""

    def __init__(self, key: Hashable, work: Work[Item]) -> None:
        known = recall(key)
        self.key, self._work = key, work
        self.items: list[Item] = [] if known is None else known
        self.share, self.error = 0.0, ""
        self.state: Literal["waiting", "running", "finished", "stopped", "failed"]
        self.state = "waiting" if known is None else "finished"

    @property
    def active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def place(self) -> int:
        """In the queue, from 1; 0 once it has left."""
        with _lock:
            return _queue.index(self) + 1 if self in _queue else 0

    def start(self, patience: float) -> None:
        """Work on the caller's thread for this many seconds, and queue whatever is left."""
        self._advance(until=time.monotonic() + patience)
        if self.active:
            with _lock:
                _queue.append(self)
            _job_threads.submit(self._take_turn)

    def stop(self) -> None:
        with _lock:
            if self.active:
                self.state = "stopped"
            if self in _queue:
                _queue.remove(self)
                self._work.close()

    def _take_turn(self) -> None:
        with _lock:
            if self not in _queue:
                return
            _queue.remove(self)
            self.state = "running"
        with closing(self._work):
            self._advance(until=float("inf"))

    def _advance(self, until: float) -> None:
        try:
            # Ctrl-C ends the main thread, which then waits for this one.
            while self.active and time.monotonic() < until and threading.main_thread().is_alive():
                result = next(self._work)
                if isinstance(result, float):
                    self.share = result
                else:
                    self.items.append(result)
        except StopIteration:
            remember(self.key, self.items)
            self.state = "finished"
        except ValueError as error:
            self.error, self.state = str(error), "failed"
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.error, self.state = "something went wrong in the lab", "failed"


def study_work(study: Study) -> Work[Any]:
    """Tables of the rows finished lately. Few tasks are out at once, so studies take turns."""
    lately, done, due = [], 0, 0.0
    with closing(study.parts(_task_threads, in_flight=CORES + 1)) as parts:
        for part in parts:
            if part is not None:
                lately.append(part)
                done += 1
            if lately and (time.monotonic() > due or done == study.count):
                yield joined(lately)
                lately, due = [], time.monotonic() + 0.3
            yield done / study.count
