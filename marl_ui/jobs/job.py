"""One task under way. It can be left after any slice of its work, and taken up by any thread."""

import logging
import time
from collections.abc import Hashable
from concurrent.futures import Executor
from typing import Any, Literal

from marl_core import Refusal
from marl_exhibits.tasks import Task
from marl_ui.jobs.worker import WORKER


def size_of(value: Any) -> int:
    if hasattr(value, "memory_usage"):
        return int(value.memory_usage(deep=True).sum()) + 8_000
    if isinstance(value, list | tuple | dict):
        return 100 + sum(map(size_of, value.values() if isinstance(value, dict) else value))
    return int(getattr(value, "nbytes", 0)) + 100


class Job:
    def __init__(self, task: Task[Any], threads: Executor) -> None:
        self.task = task
        is_in_worker = task.is_long and WORKER.is_ready
        self._work = WORKER.run(task) if is_in_worker else task.run(threads)
        self._keeps_thread_busy = task.keeps_thread_busy and not is_in_worker
        self.items: list[Any] = []
        self.share, self.error = 0.0, ""
        self.state: Literal["active", "finished", "failed", "dropped"] = "active"
        self.nbytes = 0  # what keeping it costs
        self.page_waits_until = time.monotonic() + task.patience  # pages work on it themselves
        # The rest is the queue's, under its lock.
        self.is_busy = False
        self.watchers: dict[Hashable, bool] = {}  # for each, whether it is on their screen
        self.since = 0.0  # when it last came onto a screen, or left the last one

    @property
    def is_active(self) -> bool:
        return self.state == "active"

    @property
    def is_watched(self) -> bool:
        return any(self.watchers.values())

    def advance(self, until: float) -> None:
        if not self.is_active:
            return
        self.nbytes = self.task.nbytes
        began, worked = time.monotonic(), time.thread_time()
        try:
            while self.is_active and time.monotonic() < until:
                if isinstance(result := next(self._work), float):
                    self.share = result
                else:
                    self.items.append(result)
        except StopIteration:
            self.finish(self.items)
        except Refusal as refusal:
            self.error, self.state = str(refusal), "failed"
        except Exception:
            logging.getLogger(__name__).exception("A job failed")
            self.error, self.state = "something went wrong in the lab", "failed"
        if began < self.page_waits_until and self._keeps_thread_busy:
            # Time spent waiting for a core is not the job's, or a crowd would queue light work.
            self.page_waits_until += time.monotonic() - began - (time.thread_time() - worked)

    def finish(self, items: list[Any]) -> None:
        self.items, self.share, self.nbytes, self.state = items, 1.0, size_of(items), "finished"

    def close(self) -> None:
        self._work.close()
