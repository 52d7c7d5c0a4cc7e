"""A study is a list of independent tasks. Any `concurrent.futures.Executor` can run it."""

from __future__ import annotations

import itertools
import os
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from tqdm import tqdm

from marl_core.limits import MAX_RUNS

if TYPE_CHECKING:
    import pandas as pd

Rows = list[dict[str, Any]]

CORES = os.cpu_count() or 1
IN_FLIGHT = 1024  # tasks handed out at once: enough for a cluster, and memory stays flat


class Stopped(KeyboardInterrupt):
    """Ctrl-C ended a study. `table` holds the rows that were finished."""

    def __init__(self, table: pd.DataFrame) -> None:
        super().__init__(f"stopped with {len(table):,} rows finished")
        self.table = table


def seed_for(*numbers: int) -> int:
    """A seed of its own for each play, whoever runs it and in whatever order."""
    return int(np.random.SeedSequence(numbers).generate_state(1)[0])


def as_table(rows: Rows) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows)


def joined(parts: list[pd.DataFrame]) -> pd.DataFrame:
    import pandas as pd

    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


@dataclass(frozen=True)
class Study:
    title: str
    task: Callable[[int], Rows]  # from the number of a task to its rows; it must pickle
    count: int

    def __post_init__(self) -> None:
        if self.count > MAX_RUNS:
            raise ValueError(f"a study may have {MAX_RUNS:,} tasks, and this has {self.count:,}")

    def parts(
        self, executor: Executor, in_flight: int = IN_FLIGHT
    ) -> Generator[pd.DataFrame, None, None]:
        """Each task's table, in order. Closing the generator cancels what has not begun."""
        futures = (executor.submit(self.task, index) for index in range(self.count))
        waiting = deque(itertools.islice(futures, in_flight))
        try:
            while waiting:
                rows = waiting[0].result()
                waiting.popleft()
                waiting.extend(itertools.islice(futures, 1))
                yield as_table(rows)
        finally:
            for future in waiting:
                future.cancel()

    def run(self, executor: Executor | None = None) -> pd.DataFrame:
        """The whole table. A terminal shows progress, and Ctrl-C raises `Stopped`."""
        done: list[pd.DataFrame] = []
        with (
            ThreadPoolExecutor(CORES) as threads,
            closing(self.parts(executor or threads)) as parts,
        ):
            try:
                for part in tqdm(parts, self.title, self.count, leave=False, disable=None):
                    done.append(part)
            except KeyboardInterrupt:
                raise Stopped(joined(done)) from None
        return joined(done)
