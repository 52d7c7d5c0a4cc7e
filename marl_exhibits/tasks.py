"""The work behind exhibits. Equal tasks give equal results, so those can be shared."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Hashable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from marl_core import Experiment, Run, Simulation, matches, solvers
from marl_core.approximation.generalisation import Spread, spread_of
from marl_core.engine import training
from marl_core.engine.blocks import can_share_a_block
from marl_core.engine.simulation import table_entries
from marl_core.inspector import Moment, take_step
from marl_core.learners import Learner, QLearning
from marl_core.limits import MAX_ROUNDS
from marl_core.outcomes import every_step
from marl_core.studies import Study
from marl_core.studies.runner import CORES, joined
from marl_core.studies.soccer import opponent_for

if TYPE_CHECKING:
    import pandas as pd

Item = TypeVar("Item")
# Work yields its results as it has them, and between them the share that is done.
Work: TypeAlias = Generator[float | Item, None, None]

MOMENTS = 25  # fetched at once, so that stepping does not replay the run each time
MATCH_STEPS = 1000
SHOWN_ROUNDS = 8  # at the playhead
LIGHT_BYTES = 24_000_000  # larger tables are allocated only when their job's turn comes
WAITED_FOR = 1.5  # seconds, for work that is usually brief
LEAST_PATIENCE = 1.0  # of work that usually ends while its page waits
BRIEF = 5_000_000  # the most effort for one picture under a dragged slider
BRIEF_THREADS = 2  # that share a brief study
GAIN_OF_LANES = 8  # about how many steps in lanes take as long as one step of a single run


def effort_of(experiment: Experiment, runs: int, are_alike: bool = True) -> int:
    """The `Task.effort` of a study with this many runs like the experiment."""
    in_lanes = are_alike and can_share_a_block(experiment)
    return runs * experiment.steps // BRIEF_THREADS // (GAIN_OF_LANES if in_lanes else 1)


class Task(ABC, Generic[Item]):
    keeps_thread_busy = False  # rather than waiting for other threads

    @abstractmethod
    def run(self, threads: Executor) -> Work[Item]: ...

    @property
    def label(self) -> str:
        return "Running"

    @property
    def patience(self) -> float:
        """Seconds for which a page waits for it, before it goes to the queue."""
        return WAITED_FOR

    @property
    def experiments(self) -> list[Experiment]:
        return [value for value in vars(self).values() if isinstance(value, Experiment)]

    @property
    def effort(self) -> int:
        """About how many steps of a single run take as long. It is 0 if that is not known."""
        return sum(experiment.steps for experiment in self.experiments)

    @property
    def is_brief(self) -> bool:
        return 0 < self.effort <= BRIEF

    @property
    def is_long(self) -> bool:
        """Whether it is expected to go to the queue."""
        return self.patience < LEAST_PATIENCE and not self.is_brief

    @property
    def nbytes(self) -> int:
        """The memory that it holds while under way."""
        return 0


@dataclass(frozen=True)
class _Simulated(Task[Item]):
    experiment: Experiment
    keeps_thread_busy = True

    @property
    def nbytes(self) -> int:
        return 8 * sum(table_entries(self.experiment))


@dataclass(frozen=True)
class RunOf(_Simulated[Run]):
    watch: int = 0
    logarithmic: bool = False
    between: Literal["policy", "played"] | None = None  # what is followed between the samples

    def run(self, threads: Executor) -> Work[Run]:
        samples = 2000 if self.experiment.game.situations <= 100 else 400
        simulation = Simulation(
            self.experiment, samples, self.watch, self.logarithmic, SHOWN_ROUNDS
        )
        if self.between:
            yield (yield from every_step.finishing(simulation, played=self.between == "played"))
        else:
            yield from simulation.advancing()
            yield simulation.run(policies=False)


@dataclass(frozen=True)
class MomentsOf(_Simulated[Moment]):
    first: int
    label = "Replaying"

    def run(self, threads: Executor) -> Work[Moment]:
        simulation = Simulation(self.experiment, samples=1)
        yield from simulation.advancing(self.first)
        for _ in range(min(MOMENTS, self.experiment.steps - self.first)):
            yield take_step(simulation)


@dataclass(frozen=True)
class SpreadOf(_Simulated[Spread]):
    seat: int
    step: int
    label = "Replaying"

    def run(self, threads: Executor) -> Work[Spread]:
        simulation = Simulation(self.experiment, samples=1)
        yield from simulation.advancing(self.step - 1)
        yield spread_of(simulation, self.seat)


@dataclass(frozen=True)
class TrainingOf(_Simulated[training.Checkpoint]):
    label = "Training"

    @property
    def patience(self) -> float:
        return 0.25 if self.nbytes < LIGHT_BYTES else 0.0

    def run(self, threads: Executor) -> Work[training.Checkpoint]:
        return training.train(self.experiment)


@dataclass(frozen=True)
class MatchOf(_Simulated[dict[str, matches.Position]]):
    """A person's match, and where the next moves can lead. Each position is under its moves."""

    moves: str
    ahead: int

    def run(self, threads: Executor) -> Work[dict[str, matches.Position]]:
        found, most = {}, self.experiment.game.action_counts[0] ** (self.ahead + 1) + 2
        for moves, position in matches.positions(self.experiment, self.moves, self.ahead):
            found[moves] = position
            if len(found) % 100 == 0:
                yield len(found) / most
        yield found


@dataclass(frozen=True)
class GoingOn(_Simulated[tuple[Run, list[matches.Round]]]):
    """A person's match and more rounds after it: the run, and its first rounds one by one."""

    moves: str
    more: int
    successor: Learner | None

    def run(self, threads: Executor) -> Work[tuple[Run, list[matches.Round]]]:
        match = self.experiment, self.moves, self.more, self.successor
        simulation, rounds = matches.going_on(*match, samples=400)
        rounds += [matches.next_round(simulation) for _ in range(min(self.more, MAX_ROUNDS))]
        yield from simulation.advancing()
        yield simulation.run(policies=False), rounds


class Contest(NamedTuple):
    episodes: training.Episodes
    result: solvers.Match


@dataclass(frozen=True)
class ContestOf(_Simulated[Contest]):
    """Train, freeze the first player, and let it meet an opponent."""

    opponent: str
    challenger: Learner = field(default_factory=QLearning)
    label = "Training"

    def run(self, threads: Executor) -> Work[Contest]:
        game, seed = self.experiment.game, self.experiment.seed
        simulation = Simulation(self.experiment, samples=1)
        yield from simulation.advancing()
        policy = simulation.policies()[0]
        pair = [policy, opponent_for(policy, self.opponent, seed, self.challenger, game)]
        episodes = training.episodes_of(training.frozen(game, pair), MATCH_STEPS, seed)
        yield Contest(episodes, solvers.exact_match(game, pair))


@dataclass(frozen=True)
class StudyOf(Task["pd.DataFrame"]):
    """The study `make(*arguments)`. Its results are tables of the rows finished lately."""

    make: Callable[..., Study]
    arguments: tuple[Hashable, ...]
    label: str = field(default="Running", compare=False)
    patience: float = field(default=0.0, compare=False)
    effort: int = field(default=0, compare=False)

    def run(self, threads: Executor) -> Work["pd.DataFrame"]:
        study, lately, done, due = self.make(*self.arguments), [], 0, 0.0
        with ExitStack() as stack:
            # As with a single run, a page does brief work itself, and not behind long studies.
            if self.is_brief:
                threads = ThreadPoolExecutor(BRIEF_THREADS, "brief")
                stack.callback(threads.shutdown, wait=False)
            # Few parts are out at once, so studies take turns.
            parts = stack.enter_context(closing(study.parts(threads, in_flight=CORES + 1)))
            for part in parts:
                if part is not None:
                    lately.append(part)
                    done += 1
                if lately and (time.monotonic() > due or done == study.count):
                    yield joined(lately)
                    lately, due = [], time.monotonic() + 0.3
                yield done / study.count


# The tasks of a stage run together, once the stage before has finished.
Stages: TypeAlias = list[list[Task[Any]]]


class Results(dict[Task[Any], list[Any]]):
    """What each task has given so far."""

    is_under_way = False  # whether more will come without a click

    def of(self, task: Task[Item]) -> list[Item]:
        return self.get(task, [])

    def of_all(self, tasks: list[Any]) -> list[Any]:
        return [item for task in tasks for item in self.of(task)]

    def table(self, task: StudyOf) -> "pd.DataFrame":
        return joined(self.of(task))
