"""Learning in mixed groups (Albrecht and Ramamoorthy, 2012)."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from marl_core import games
from marl_core.caching import cached
from marl_core.checks import Refusal, shown, whole_number
from marl_core.compiling.vectors import LANES
from marl_core.engine.batches import can_be_batched, simulate_many
from marl_core.engine.players import Player
from marl_core.engine.run import Run
from marl_core.engine.simulation import Simulation
from marl_core.experiment import Experiment
from marl_core.games import MatrixGame
from marl_core.games.numbers import distinct_names
from marl_core.learners import CJAL, JAL, Learner, NashQ, RegretMatching, WoLFPHC
from marl_core.limits import MAX_RUNS, MAX_SEED
from marl_core.studies.criteria import CRITERIA, Judge
from marl_core.studies.runner import Rows, Study, seed_for
from marl_core.user_code.errors import UserCodeError

if TYPE_CHECKING:
    import pandas as pd

LECTURE_GROUP = (NashQ(), JAL(), CJAL(), WoLFPHC(), RegretMatching())
ROUNDS = 100_000
SAMPLES = 250

_judge_of, _has_conflict = cached(Judge), cached(games.has_conflict)


@dataclass(frozen=True)
class MixedGroups:
    """The plan of the study that `mixed_groups` runs. Use it to repeat a single play.

    Args:
        players: 2 or 3, as in `mixed_groups`.
        sweeps: How many times all the games are played.
        seed: The seed from which each play's seed follows.
        learners: The learners to compare.
        steps: The number of rounds in one play.
        reports_errors: If True, an error in a user's learner gives a row with its message in the
            column `slip`, and the other learners go on. If False, the error is raised.

    Examples:
        >>> from marl_core import learners, studies
        >>> plan = studies.MixedGroups(learners=[learners.JAL(), learners.PHC()])
        >>> plan.game_count, plan.line_ups(sweep=0, index=0)
        (78, [(0, 0), (0, 1), (1, 0), (1, 1)])
        >>> [learner.title for learner in plan.experiment(sweep=0, index=0, play=1).learners]
        ['JAL', 'PHC']
    """

    players: int = 2
    sweeps: int = 1
    seed: int = 0
    learners: Sequence[Learner] = LECTURE_GROUP
    steps: int = ROUNDS
    reports_errors: bool = False
    # By the learner's index. Its other plays are left out, since each could be slow to fail.
    _errors: dict[int, str] = field(default_factory=dict, init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        for name, low, high in [("players", 2, 3), ("sweeps", 1, MAX_RUNS), ("seed", 0, MAX_SEED)]:
            object.__setattr__(self, name, whole_number(name, getattr(self, name), low, high))
        object.__setattr__(self, "learners", tuple(self.learners))
        for learner in self.learners:
            Experiment(self.game(0, 0), [learner] * self.players, self.steps)
        if not self.learners:
            raise Refusal("a group needs at least one learner")

    @property
    def names(self) -> list[str]:
        return distinct_names(learner.title for learner in self.learners)

    @property
    def game_count(self) -> int:
        return len(games.ordinal_2x2()) if self.players == 2 else 500

    def game(self, sweep: int, index: int) -> MatrixGame:
        if self.players == 2:
            return games.ordinal_2x2()[index]
        return games.random_ordinal(3, seed_for(self.seed, sweep, index))

    def line_ups(self, sweep: int, index: int) -> list[tuple[int, ...]]:
        """For each play of one game, which of the learners sits in each seat."""
        everyone = range(len(self.learners))
        if self.players == 2:
            return list(itertools.product(everyone, repeat=2))
        rng = np.random.default_rng([self.seed, sweep, index, 1])
        team = rng.integers(len(everyone), size=2).tolist()
        return [(tested, *team) for tested in everyone]

    def experiment(self, sweep: int, index: int, play: int) -> Experiment:
        """The experiment from which a row of the table came."""
        seated = [self.learners[who] for who in self.line_ups(sweep, index)[play]]
        seed = seed_for(self.seed, sweep, index, play)
        return Experiment(self.game(sweep, index), seated, self.steps, seed)

    @property
    def plays_in_a_game(self) -> int:
        return len(self.line_ups(0, 0))

    @functools.cached_property
    def _tasks(self) -> list[list[tuple[int, int]]]:
        """For one sweep, the game and the play of each run of each task."""
        # Out of order, so that early results are typical.
        order = [turn * 29 % self.game_count for turn in range(self.game_count)]
        plays = range(self.plays_in_a_game)
        if self.players == 3:
            return [[(index, play) for play in plays] for index in order]
        # One pair of learners in several games, because such runs can share a block.
        blocks = [order[first : first + LANES] for first in range(0, len(order), LANES)]
        return [[(index, play) for index in block] for block in blocks for play in plays]

    def _run_alone(self, experiment: Experiment, line_up: tuple[int, ...]) -> Run | None:
        """None if the code of one of its learners has failed, now or earlier."""
        if self._errors.keys() & set(line_up):
            return None
        simulation = None
        try:
            simulation = Simulation(experiment, SAMPLES)
            simulation.advance(self.steps)
        except UserCodeError as error:
            if not self.reports_errors:
                raise
            self._errors[line_up[seat_at_fault(experiment, simulation)]] = str(error)
            return None
        return simulation.run()

    def _seat_rows(self, run: Run | None, line_up: tuple[int, ...]) -> Rows:
        names = self.names
        if run is None:
            seat, who = next(pair for pair in enumerate(line_up) if pair[1] in self._errors)
            return [
                {"seat": seat, "tested": False, "learner": names[who], "slip": self._errors[who]}
            ]
        game, rows = run.experiment.game, []
        for seat, verdict in enumerate(_judge_of(games.stage_game(game))(run)):
            others = [names[who] for other, who in enumerate(line_up) if other != seat]
            row = {"seat": seat, "tested": self.players == 2 or seat == 0}
            about = {"player_name": game.player_names[seat], "learner": names[line_up[seat]]}
            rows.append({**row, **about, "opponent": " + ".join(others), **verdict})
        return rows

    def _play(self, task: int) -> Rows:
        sweep, number = divmod(task, len(self._tasks))
        plays = self._tasks[number]
        experiments = [self.experiment(sweep, index, play) for index, play in plays]
        line_ups = [self.line_ups(sweep, index)[play] for index, play in plays]
        runs: Iterable[Run | None] = (
            simulate_many(experiments, SAMPLES)
            if all(map(can_be_batched, experiments))
            else map(self._run_alone, experiments, line_ups)
        )
        rows = []
        for (index, play), line_up, run in zip(plays, line_ups, runs, strict=True):
            game = self.game(sweep, index)
            where = {"sweep": sweep, "game": index, "game_name": game.name}
            where |= {"conflict": _has_conflict(game), "play": play}
            rows += [where | row for row in self._seat_rows(run, line_up)]
        return rows

    def study(self) -> Study:
        return Study("Mixed groups", self._play, self.sweeps * len(self._tasks))


def seat_at_fault(experiment: Experiment, simulation: Simulation | None) -> int:
    """The seat whose code raised an error: in a step, before the first or after the last."""
    if simulation and not simulation.finished:
        return int(simulation.step.seat)
    game = experiment.game
    for seat, learner in enumerate(experiment.learners):
        try:
            if simulation:
                simulation.players[seat].review(is_finished=True)
            else:
                Player(learner, game, seat, game.blank_step())
        except UserCodeError:
            return seat
    raise AssertionError("an error belongs to one of the players")


def mixed_groups(
    players: int = 2,
    sweeps: int = 1,
    seed: int = 0,
    learners: Sequence[Learner] = LECTURE_GROUP,
    steps: int = ROUNDS,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """Compares learners in mixed groups, as Albrecht and Ramamoorthy (2012) do.

    Args:
        players: With 2, every ordered pair of learners plays each of the 78 ordinal 2 x 2 games.
            With 3, there are 500 random games. Each has a random team, whose first seat every
            learner takes in turn. Only that seat is tested.
        sweeps: How many times this is repeated.
        seed: The seed from which each play's seed follows.
        learners: The learners to compare. By default they are the five of the lecture.
        steps: The number of rounds in one play.
        executor: Any `concurrent.futures.Executor`. By default the tasks run on threads.

    Returns:
        A row for each game, play and seat, with its `learner`, its `opponent` and a column for
        each of `CRITERIA`. `overall` and `leaders` summarise it.

    Examples:
        >>> from marl_core import learners, studies
        >>> table = studies.mixed_groups(learners=[learners.JAL()], steps=1_000)
        >>> len(table) == 78 * 2, sorted(set(table["opponent"]))
        (True, ['JAL'])
    """
    return MixedGroups(players, sweeps, seed, learners, steps).study().run(executor)


def _game_columns(table: pd.DataFrame) -> list[str]:
    """What tells two games apart. With three players, each sweep has new games."""
    return ["game"] if table["tested"].all() else ["sweep", "game"]


def _by_game(table: pd.DataFrame) -> pd.DataFrame:
    """Each learner's mean in each game, in %. Games are what varies, so they set the margins."""
    if not {"tested", *CRITERIA} <= set(getattr(table, "columns", ())):
        raise Refusal(f"this needs a table from mixed_groups, not {shown(table)}")
    unit = ["learner", *_game_columns(table)]
    return 100 * table[table["tested"]].groupby(unit, sort=False)[list(CRITERIA)].mean()


def games_played(table: pd.DataFrame) -> int:
    return len(table.loc[table["tested"], _game_columns(table)].drop_duplicates())


def _errors_in_margin(table: pd.DataFrame) -> float:
    """How many standard errors a 95% margin has. Student's t gives over 1.96 for few games."""
    from scipy.special import stdtrit  # slow to import

    return float(stdtrit(max(games_played(table) - 1, 1), 0.975))


def overall(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Averages the results of `mixed_groups` over all games and opponents.

    Args:
        table: What `mixed_groups` returned.

    Returns:
        Two tables with a row for each learner and a column for each criterion: the scores, in
        percent of the highest possible, and their 95% margins of error.

    Examples:
        A policy that never changes always counts as converged.

        >>> from marl_core import learners, studies
        >>> table = studies.mixed_groups(learners=[learners.Fixed()], steps=100)
        >>> scores, margins = studies.overall(table)
        >>> scores["converged"].to_dict(), margins["converged"].to_dict()
        ({'Fixed policy': 100.0}, {'Fixed policy': 0.0})
    """
    scores = _by_game(table).groupby("learner", sort=False)
    return scores.mean(), _errors_in_margin(table) * scores.sem().fillna(0)


def leaders(table: pd.DataFrame) -> dict[str, list[str]]:
    """Finds the best learners on each criterion.

    Args:
        table: What `mixed_groups` returned.

    Returns:
        For each criterion, the name of the best learner, and then those that are behind it by no
        more than the 95% margin of error.

    Examples:
        >>> from marl_core import learners, studies
        >>> table = studies.mixed_groups(learners=[learners.JAL(), learners.Fixed()], steps=500)
        >>> studies.leaders(table)["reward_share"]
        ['JAL']
    """
    by_game, errors, found = _by_game(table), _errors_in_margin(table), {}
    for criterion in CRITERIA:
        scores = by_game[criterion].unstack("learner")
        ranked = scores.mean().sort_values(ascending=False, kind="stable").index
        behind = scores.rsub(scores[ranked[0]], axis=0)
        beaten = behind.mean() > errors * behind.sem() + 1e-9
        found[criterion] = [name for name in ranked if not beaten[name]]
    return found
