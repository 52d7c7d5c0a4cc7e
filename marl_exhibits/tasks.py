"""The runs that pages ask for, as jobs. Each returns what is ready so far."""

from collections.abc import Hashable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

from marl_core import Experiment, Run, Simulation, solvers, training
from marl_core.inspector import Moment, take_step
from marl_core.simulation import table_entries
from marl_core.studies import Study
from marl_core.studies.runner import joined
from marl_core.studies.soccer import opponent_for
from marl_ui.jobs import Work, recall, remember, study_work
from marl_ui.waiting import follow

if TYPE_CHECKING:
    import pandas as pd

PATIENCE = 1.5  # seconds for which a page waits for a run, before it goes to the queue
MOMENTS = 25  # fetched at once, so that stepping does not replay the run each time
LIGHT_ENTRIES = 3_000_000  # larger tables are allocated only when their job's turn comes


class Contest(NamedTuple):
    episodes: training.Episodes
    result: solvers.Match


def _runs(experiments: tuple[Experiment, ...], watch: int | None) -> Work[Run]:
    """Two at a time, the second on another thread. Each is also cached by itself."""
    samples = 2000 if experiments[0].game.situations <= 100 else 400
    with ThreadPoolExecutor(1) as beside:
        for done in range(0, len(experiments), 2):
            pair = {own: recall((own, watch)) for own in experiments[done : done + 2]}
            fresh = {own: Simulation(own, samples, watch) for own in pair if not pair[own]}
            clocks = [simulation.advancing() for simulation in fresh.values()]
            while not all(simulation.finished for simulation in fresh.values()):
                others = [beside.submit(next, clock, 1.0) for clock in clocks[1:]]
                shares = next(clocks[0], 1.0) + sum(other.result() for other in others)
                yield (done + shares) / len(experiments)
            for own in experiments[done : done + 2]:
                yield from pair[own] or remember((own, watch), [fresh[own].run(policies=False)])


def runs(*experiments: Experiment, slot: str = "main", watch: int | None = None) -> list[Run]:
    patience = PATIENCE if slot == "main" else PATIENCE / 3
    return follow(
        f"runs:{slot}", (experiments, watch), _runs(experiments, watch), "Running", patience
    )


def _moments(experiment: Experiment, first: int) -> Work[Moment]:
    simulation = Simulation(experiment, samples=1)
    yield from simulation.advancing(first)
    for _ in range(min(MOMENTS, experiment.steps - first)):
        yield take_step(simulation)


def moment(experiment: Experiment, t: int) -> Moment | None:
    first = t - t % MOMENTS
    ready = follow(
        "moments", (experiment, first), _moments(experiment, first), "Replaying", PATIENCE
    )
    return ready[t - first] if len(ready) > t - first else None


def checkpoints(experiment: Experiment) -> list[training.Checkpoint]:
    patience = 0.25 if sum(table_entries(experiment)) < LIGHT_ENTRIES else 0.0
    return follow("training", experiment, training.train(experiment), "Training", patience)


def _contests(experiments: tuple[Experiment, ...], opponent: str) -> Work[Contest]:
    for done, experiment in enumerate(experiments):
        simulation = Simulation(experiment, samples=1)
        for share in simulation.advancing():
            yield (done + share) / len(experiments)
        policy = simulation.policies()[0]
        pair = [policy, opponent_for(policy, opponent, experiment.seed)]
        episodes = training.episodes_of(training.frozen(experiment.game, pair), 400)
        yield Contest(episodes, solvers.exact_match(experiment.game, pair))


def contests(*experiments: Experiment, opponent: str) -> list[Contest]:
    """Train each experiment's first player, freeze it, and let it meet an opponent."""
    key = (experiments, opponent)
    return follow("contests", key, _contests(experiments, opponent), "Training", PATIENCE)


def table(
    key: Hashable, study: Study, patience: float = 0.0, ask: str = "", slot: str = "main"
) -> "pd.DataFrame":
    work = study_work(study)
    return joined(follow(f"study:{slot}", (study.title, key), work, study.title, patience, ask))
