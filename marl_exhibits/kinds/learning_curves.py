"""Learners compared in self-play on a grid, over seeds."""

from collections.abc import Sequence
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from marl_core import Experiment, Refusal, learners, studies
from marl_core.games.numbers import distinct_names
from marl_core.homework.lengths import suited_steps
from marl_core.learners import Learner
from marl_core.simulation import table_entries
from marl_core.studies.curves import POINTS
from marl_exhibits import presets
from marl_exhibits.display import Display
from marl_exhibits.fields import ALearner
from marl_exhibits.kinds.of_experiments import OfExperiment
from marl_exhibits.scenes import episodes
from marl_exhibits.scenes.charts import chart, line
from marl_exhibits.scenes.palette import SHAPES, action_color
from marl_exhibits.scenes.scene import row, scene
from marl_exhibits.tasks import Results, Stages, StudyOf
from marl_exhibits.words import listed

SEEDS = 3
MOST_ENTRIES, MOST_STEPS = 20_000_000, 50_000_000  # a curve is many runs, several at a time


def _study(*teams: Experiment) -> studies.Study:
    names = distinct_names(team.learners[0].title for team in teams)
    return studies.curves_study(dict(zip(names, teams, strict=True)), SEEDS)


class LearningCurves(OfExperiment):
    """The experiment gives the game, the length and the first seed."""

    kind = "curves"
    title = "Learning curves"

    compare: Annotated[tuple[ALearner, ...], Field(max_length=6)] = (
        learners.QLearning(),
        learners.JAL(),
    )

    @property
    def sliders(self) -> tuple[str, ...]:
        return ()

    def resolved(self) -> dict[str, Any]:
        presets.gridworld(game := self.experiment.game)
        return {"compare": tuple(own.resolved(game, 0) for own in self.compare)}

    def comparing(self, group: Sequence[Learner | str]) -> Self:
        """Other learners. A slow one shortens the runs, until it leaves again."""
        new, game, steps = self.but(compare=group), self.experiment.game, self.experiment.steps
        usual = presets.gridworld(game).steps
        if steps == suited_steps(game, map(type, self.compare), usual):
            steps = usual
        steps = suited_steps(game, map(type, new.compare), steps)
        return new.but(experiment=self.experiment.but(steps=steps))

    def _task(self) -> StudyOf:
        players = self.experiment.game.players
        teams = tuple(self.experiment.but(learners=[own] * players) for own in self.compare)
        largest = max(sum(table_entries(team)) for team in teams)
        if self.experiment.steps > MOST_STEPS or largest > MOST_ENTRIES:
            raise Refusal(
                f"curves take many runs, so each may have {MOST_STEPS:,} steps and "
                f"{MOST_ENTRIES:,} table entries. Choose a smaller grid or fewer steps, or watch "
                "a single run"
            )
        return StudyOf(_study, teams, self.title)

    def work(self) -> Stages:
        return [[self._task()]] if self.compare else []

    def display(self, results: Results) -> Display:
        if not self.compare:
            return Display("Choose a learner or more to compare.")
        if (table := results.table(self._task())).empty:
            return Display()
        best, steps = episodes.optimum(self.experiment.game), table["step"].to_numpy()[: POINTS + 1]
        whole, late, finals, half = [], [], [], slice(POINTS // 2, None)
        for index, (name, own) in enumerate(table.groupby("learner", sort=False)):
            lengths = own["episode_length"].to_numpy().reshape(-1, POINTS + 1)
            medians = np.median(lengths, axis=0)
            look = {"color": action_color(index), "label": str(name), "shape": SHAPES[index % 3]}
            whole.append(line(medians, among=lengths, **look))
            late.append(line(medians[half], among=lengths[:, half], **look))
            finals.append(f"{name} takes {medians[-1]:.2f}")
        axis: dict[str, Any] = {"levels": best, "xTitle": "steps of training", "aspect": 0.8}
        floor = [level["y"] for level in best]
        panels = (
            chart("Steps in an episode", whole, including=[0], x=steps, weight=1.4, **axis),
            chart("Later, close up", late, including=floor, x=steps[half], **axis),
        )
        return Display(
            f"At the end, {listed(finals)} steps an episode. Lines are medians of {SEEDS} seeds, "
            "and bands their range.",
            scene(row(*panels), reserve=235),
            table=lambda: table,
        )
