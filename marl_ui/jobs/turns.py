"""Whose turn it is on a busy server: pages in order of arrival, and then pictures under a drag.

Many pages at once would all be slow, because they pass the interpreter lock back and forth.
"""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from marl_core.studies.runner import CORES

PAGES_AT_ONCE = max(CORES, 2)
DRAGS_AT_ONCE = max(CORES // 2, 1)  # one drag can keep two cores busy
LONGEST_TURN = 0.5  # seconds; work that takes longer goes on, but nobody waits for it


@dataclass(eq=False)
class _Turn:
    is_page: bool
    began: float | None = None


class Turns:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._changed = threading.Condition()
        self._turns: list[_Turn] = []
        self._pages_asked_at: deque[float] = deque(maxlen=20)

    def page(self) -> contextlib.AbstractContextManager[None]:
        self._pages_asked_at.append(self._clock())
        return self._take(_Turn(is_page=True), while_waiting=str)

    def drag(self, while_waiting: Callable[[], object]) -> contextlib.AbstractContextManager[None]:
        """`while_waiting` may raise, to leave the queue."""
        return self._take(_Turn(is_page=False), while_waiting)

    def recent_pages(self) -> int:
        """How many were asked for in the last second."""
        return sum(self._clock() - asked < 1 for asked in list(self._pages_asked_at))

    def _is_due(self, turn: _Turn) -> bool:
        now, place = self._clock(), self._turns.index(turn)
        counted = [
            (index, other)
            for index, other in enumerate(self._turns)
            if other.began is None or now - other.began < LONGEST_TURN
        ]
        if turn.is_page:
            return sum(other.is_page and index < place for index, other in counted) < PAGES_AT_ONCE
        return sum(other.is_page or index < place for index, other in counted) < DRAGS_AT_ONCE

    @contextlib.contextmanager
    def _take(self, turn: _Turn, while_waiting: Callable[[], object]) -> Iterator[None]:
        with self._changed:
            self._turns.append(turn)
        try:
            while turn.began is None:
                while_waiting()
                with self._changed:
                    if self._changed.wait_for(lambda: self._is_due(turn), 0.1):
                        turn.began = self._clock()
            yield
        finally:
            with self._changed:
                self._turns.remove(turn)
                self._changed.notify_all()


TURNS = Turns()
