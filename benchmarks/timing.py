import statistics
import time
from collections.abc import Callable, Iterable


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median of a few calls."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(headings: Iterable[str]) -> None:
    headings = list(headings)
    row(*headings)
    print("|" + "---|" * len(headings))
