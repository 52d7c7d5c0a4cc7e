"""Compiling the learners and games in advance. `python -m marl_ui.warmup` compiles them all."""

import contextlib
import functools
import gc
import os
import subprocess
import sys
import threading
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from marl_ui.paths import LOAD_VARIABLE

# The library is imported inside these functions, so that the server can listen meanwhile.


@functools.cache
def _marker_file() -> Path:
    import marl_core
    from marl_core.compiling.cache import CACHE_DIR, digest_of

    return CACHE_DIR / f"complete-{digest_of(Path(marl_core.__file__).parent.rglob('*.py'))}"


def is_complete() -> bool:
    return _marker_file().exists()


def compile_everything() -> None:
    from marl_core import Experiment, Simulation, equations, games, learners, simulate, solvers
    from marl_core.compiling.cache import prune
    from marl_core.compiling.vectors import LANES
    from marl_core.engine import training
    from marl_core.engine.batches import simulate_many
    from marl_core.games.registry import grid_examples
    from marl_core.outcomes import every_step
    from marl_core.packing import as_changes

    pennies = games.matching_pennies()
    list(training.train(Experiment(games.soccer(), [learners.MinimaxQ()] * 2, steps=10)))
    solvers.solve_zero_sum(games.soccer())
    solvers.nash_equilibria(games.MatrixGame([[[[0] * 4] * 4] * 4] * 3))  # large enough to trace
    solvers.pareto_shortfall(pennies, pennies.payoffs[:, 0, 0])
    for learner in learners.REGISTRY.values():
        if not learner.objection(pennies):
            run = simulate(pennies, [learner(), learners.Fixed()], steps=10)
            if equations.has_equation(run.experiment):
                equations.velocities(run.experiment, run.policies)
                equations.paths(run.experiment, run.policies, run.steps)
    simulate_many([Experiment(pennies, [learners.Fixed()] * 2, 1)] * 2)
    # Lanes for the default learner. Any other takes under a second when it is first needed.
    for small in (pennies, games.rock_paper_scissors()):
        simulate_many([Experiment(small, [learners.WoLFPHC()] * 2, 1)] * LANES)
    list(every_step.finishing(Simulation(Experiment(pennies, [learners.IGA()] * 2, 1))))
    solvers.correlated_equilibrium(pennies)
    solvers.correlated_payoffs(pennies)
    for game in (*grid_examples(), games.nosde()):
        simulate(game, [learners.LinearQ()] * game.players, steps=1)
    simulate(games.LastActionGame(pennies), [learners.Person(), learners.Fixed()], steps=1)
    for game in (pennies, games.LastActionGame(pennies)):
        simulate(games.with_noise(game, 1), [learners.Fixed()] * 2, steps=1)
    as_changes(pennies.payoffs.copy())
    prune()
    _marker_file().parent.mkdir(parents=True, exist_ok=True)
    _marker_file().touch()


def _load_front_page() -> None:
    import marl_exhibits

    marl_exhibits.load("/?steps=1").run()


@contextlib.asynccontextmanager
async def lifespan(_app: Any) -> AsyncIterator[None]:
    """Load what the front page needs; on the first start, compile the rest in another process."""
    compilers: list[subprocess.Popen[bytes]] = []
    # All pages wait during a garbage collection. So make it rare, and leave the libraries out.
    gc.set_threshold(10_000)

    def warm_up() -> None:
        if not is_complete():
            command, folder = [sys.executable, "-m", __name__], Path(__file__).parents[1]
            compilers.append(subprocess.Popen(command, cwd=folder, start_new_session=True))
        _load_front_page()
        gc.freeze()
        if not os.environ.get(LOAD_VARIABLE):  # loaded files exist in this process alone
            from marl_ui.jobs.worker import WORKER

            WORKER.start()

    threading.Thread(target=warm_up, daemon=True).start()
    yield
    for compiler in compilers:
        compiler.terminate()
    from marl_ui.jobs.job_queue import JOB_QUEUE

    JOB_QUEUE.close()


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(10)
    compile_everything()
