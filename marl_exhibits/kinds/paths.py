"""The policies of a game's players, as paths beside time charts."""

import math
from typing import Any, Literal

from marl_core import Experiment, Run, outcomes
from marl_core.limits import MAX_SEED
from marl_exhibits.display import Display, Pick
from marl_exhibits.exhibit import Exhibit
from marl_exhibits.fields import AnExperiment
from marl_exhibits.kinds.of_experiments import OfWatchedState, runs_table
from marl_exhibits.kinds.one_update import OneUpdate
from marl_exhibits.scenes import spaces, states
from marl_exhibits.scenes.runs import trajectories
from marl_exhibits.tasks import Results, RunOf, Stages
from marl_exhibits.words import listed, rounded


class Paths(OfWatchedState):
    kind = "paths"
    title = "Trajectories"

    seeds: Literal[1, 5, 10, 20] = 1
    pinned: AnExperiment | None = None  # an earlier run, kept for comparison

    @property
    def comparable(self) -> Experiment | None:
        """The pinned experiment, if it can be drawn in this game's picture."""
        both = [own.game for own in (self.experiment, self.pinned) if own]
        shapes = {(game.action_counts, game.state_count) for game in both}
        return self.pinned if len(shapes) == 1 else None

    def _each_seed(self) -> list[Any]:
        seeds = [(self.experiment.seed + later) % (MAX_SEED + 1) for later in range(1, self.seeds)]
        experiments = [self.experiment, *(self.experiment.but(seed=seed) for seed in seeds)]
        return [RunOf(experiment, self.state) for experiment in experiments]

    def _pin(self) -> list[Any]:
        return [RunOf(pinned, self.state)] if (pinned := self.comparable) else []

    def work(self) -> Stages:
        first, *others = self._each_seed()
        return [[first, *self._pin()], others]

    def display(self, results: Results) -> Display:
        if not results.of((tasks := self._each_seed())[0]):
            return Display()
        runs, pinned = results.of_all(tasks), results.of_all(self._pin())
        named = [("current", run) for run in runs] + [("pinned", run) for run in pinned]
        words = summary(runs[0], self.state)
        if self.pinned and not self.comparable:
            words += (
                " The pinned run does not fit this picture, and returns in a game that it fits."
            )
        return Display(
            words,
            self.in_room(trajectories(runs, next(iter(pinned), None), self.state), 268),
            table=lambda: runs_table(named),
            pick=self._picked,
            hint="" if self.experiment.game.repeated else "Click a state to watch it.",
        )

    def _picked(self, pick: Pick) -> Exhibit:
        if pick["panel"] == "inspect":
            return OneUpdate.at(self, pick)
        if pick["panel"] == "state":
            return self.but(state=pick["state"])
        return self.but(experiment=spaces.started_at(self.experiment, pick))


def summary(run: Run, state: int = 0) -> str:
    game = run.experiment.game
    seats = range(game.players)
    rewards = listed(
        rounded(outcomes.reward(run, seat), game.reward_spread(seat)) for seat in seats
    )
    swing = max(outcomes.swing(run, seat) for seat in seats)
    words = f"In the last 40% of this run the players earn {rewards} a step. "
    words += (
        "The policies have settled" if swing < 0.05 else f"The policies still move by {swing:.2f}"
    )
    if not game.stateless:
        words += " in this state"
        if (away := outcomes.state_gap(run, state)) is not None:
            words += f", at most {math.ceil(100 * away) / 100:.2f} from the exact solution"
        if not game.repeated and states.worth(game, state):
            words += f". In equilibrium it is worth {states.worth_in_words(game, state)}"
        return f"{words}."
    if not outcomes.has_gap(game):
        gain = rounded(outcomes.measure(run, "exploitability"), game.reward_spread(0))
        return f"{words}, and best responses would gain {gain}."
    gap = outcomes.gap(run)
    if gap < 0.1:
        return f"{words}, within {max(gap, 0.01):.2f} of a Nash equilibrium."
    return (
        f"{words}, {'but' if swing < 0.05 else 'up to'} {gap:.2f} from the nearest marked "
        "equilibrium."
    )
