"""A second process, which does the long tasks.

All threads of a process share one interpreter lock, whatever their priority. So in the server's own
process, the Python code of a long study would make every page wait.
"""

import contextlib
import os
import secrets
import subprocess
import sys
import threading
from concurrent.futures import Executor, ThreadPoolExecutor
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener
from pathlib import Path
from typing import Any

from marl_core import Refusal, games, learners, simulate
from marl_core.studies.runner import CORES
from marl_exhibits.tasks import Item, Task, Work

KEY_BYTES = 32
POLL_SECONDS = 0.05


class Worker:
    """The server's side. Each task has a connection of its own, and closing it ends the task."""

    def __init__(self) -> None:
        self._key = secrets.token_bytes(KEY_BYTES)
        self._process: subprocess.Popen[bytes] | None = None
        self._address = ""

    @property
    def is_ready(self) -> bool:
        return bool(self._address and self._process and self._process.poll() is None)

    def start(self) -> None:
        """Returns when the process is ready, or has ended."""
        self._process = process = subprocess.Popen(
            [sys.executable, "-m", __name__],
            cwd=Path(__file__).parents[2],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
            process_group=0,  # Ctrl-C is for the server
        )
        assert process.stdin and process.stdout
        if sys.platform == "linux":  # with `nice`, it would still make pages a third slower
            with contextlib.suppress(OSError):  # some containers forbid it
                os.sched_setscheduler(process.pid, os.SCHED_IDLE, os.sched_param(0))
        with process.stdout:
            process.stdin.write(self._key)
            self._address = os.fsdecode(process.stdout.readline().strip())

    def run(self, task: Task[Item]) -> Work[Item]:
        """As `task.run`: the work goes on only while its next result is asked for."""
        with Client(self._address, authkey=self._key) as connection:
            connection.send(task)
            share = 0.0
            while True:
                while not connection.poll(POLL_SECONDS):
                    yield share  # so that the job can be stopped meanwhile
                if (result := connection.recv()) is None:
                    return
                if isinstance(result, Refusal):
                    raise result
                share = result if isinstance(result, float) else share
                yield result
                connection.send("next")


def _work_for(connection: "Connection[Any, Any]", threads: Executor) -> None:
    with connection, contextlib.suppress(EOFError, ConnectionError):  # the job was dropped
        try:
            with contextlib.closing(connection.recv().run(threads)) as work:
                for result in work:
                    connection.send(result)
                    connection.recv()
            connection.send(None)
        except Refusal as refusal:
            connection.send(Refusal(str(refusal)))


def _accept_tasks(listener: Listener) -> None:
    threads = ThreadPoolExecutor(CORES)
    while True:
        with contextlib.suppress(AuthenticationError, EOFError, ConnectionError):
            arguments = listener.accept(), threads
            threading.Thread(target=_work_for, args=arguments, daemon=True).start()


def _serve() -> None:
    # This loads Numba and pandas now, so that the first task does not wait for them.
    simulate(games.matching_pennies(), [learners.WoLFPHC()] * 2, steps=1).to_frame()

    listener = Listener(authkey=sys.stdin.buffer.read(KEY_BYTES))
    threading.Thread(target=_accept_tasks, args=(listener,), daemon=True).start()
    with contextlib.suppress(BrokenPipeError, KeyboardInterrupt):
        os.write(sys.stdout.fileno(), os.fsencode(f"{listener.address}\n"))
        sys.stdin.read()  # until the server ends, even if it is killed
    threading.excepthook = lambda _: None  # studies that are still under way now fail


WORKER = Worker()

if __name__ == "__main__":
    _serve()
