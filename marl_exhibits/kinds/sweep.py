"""What if? One or two settings varied over seeds, as a curve or a heat map."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from marl_core import Experiment, outcomes, studies
from marl_core.studies.sweeps import varied
from marl_exhibits.display import Display, Pick
from marl_exhibits.fields import among
from marl_exhibits.kinds.of_experiments import OfMatrixRun
from marl_exhibits.kinds.paths import Paths
from marl_exhibits.scenes.charts import chart, heat_map, line
from marl_exhibits.scenes.scene import Panel, scene
from marl_exhibits.settings import stops_for, tunable
from marl_exhibits.tasks import Results, Stages, StudyOf
from marl_exhibits.words import short

SEEDS, POINTS = 3, 7
NOTHING = "nothing"


def _points(experiment: Experiment, path: str) -> list[Any]:
    stops = [stop for stop in stops_for(experiment, path) if stop != 0 or stop is False]
    return [stops[i] for i in np.unique(np.linspace(0, len(stops) - 1, POINTS).round().astype(int))]


def _labels(points: Sequence[Any]) -> list[str]:
    return [str(point) if isinstance(point, str | bool) else short(point) for point in points]


def _study(experiment: Experiment, *paths: str) -> studies.Study:
    return studies.sweep_study(experiment, {p: _points(experiment, p) for p in paths}, SEEDS)


class Sweep(OfMatrixRun):
    kind = "sweep"
    title = "What if"

    across: str | None = None  # the path of a setting, such as "all.ratio"
    down: str | None = None
    outcome: str | None = None

    @property
    def sliders(self) -> tuple[str, ...]:
        return ()

    def resolved(self) -> dict[str, Any]:
        variables = list(tunable(self.experiment))
        game = self.experiment.game
        # In a zero-sum game the sum of rewards tells nothing, so it is not the first choice.
        measures = sorted(
            outcomes.outcomes_of(game), key=lambda id: id == "welfare" and game.zero_sum
        )
        across = among(self.across, variables or [NOTHING])
        return super().resolved() | {
            "across": across,
            "down": among(self.down, [NOTHING, *(path for path in variables if path != across)]),
            "outcome": among(self.outcome, measures),
        }

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.down, self.across) if path and path != NOTHING]

    def _task(self) -> StudyOf:
        return StudyOf(_study, (self.experiment, *self.paths), "Sweep")

    def work(self) -> Stages:
        return [[self._task()]] if self.paths else []

    def display(self, results: Results) -> Display:
        if not self.paths:
            return Display("These players have no setting to vary. Choose one that learns.")
        if (table := results.table(self._task())).empty:
            return Display()
        values = {path: _points(self.experiment, path) for path in self.paths}
        *down, across = map(len, values.values())
        shape = (SEEDS, math.prod(down), across)
        found = table[self.outcome].reindex(range(math.prod(shape)))  # empty where still running
        by_seed = found.to_numpy().reshape(shape)
        medians = found.groupby(found.index % by_seed[0].size).median().to_numpy()

        def settings_at(row: int, column: int) -> dict[str, Any]:
            return {p: own[column if p == self.across else row] for p, own in values.items()}

        def at(flat: Any) -> str:
            where = " and ".join(_labels(list(settings_at(*divmod(int(flat), shape[2])).values())))
            return f"{medians[flat]:.3g} (at {where})"

        def watched(pick: Pick) -> Paths:
            experiment = varied(self.experiment, settings_at(pick["row"], pick["column"]))
            return Paths(experiment=experiment, whose=self.whose)

        words = f"It runs from {at(np.nanargmin(medians))} to {at(np.nanargmax(medians))}."
        if np.isclose(np.nanmin(medians), np.nanmax(medians), atol=0):
            words = (
                f"It is {np.nanmin(medians):.3g} throughout: try more steps, or another measure."
            )
        panel = self._panel(values, medians.reshape(shape[1:]), by_seed) | {"click": "point"}
        return Display(
            words,
            scene(panel, reserve=330),
            table=lambda: table,
            pick=watched,
            hint="Click a point to watch it.",
        )

    def _panel(self, values: dict[str, list[Any]], medians: Any, by_seed: Any) -> Panel:
        *down, across = (tunable(self.experiment)[path] for path in values)
        *rows, columns = map(_labels, values.values())
        measured = outcomes.outcomes_of(self.experiment.game)[str(self.outcome)].label
        title = f"{measured}: median of {SEEDS} seeds"
        if rows:
            return heat_map(title, medians, rows[0], columns, rowTitle=down[0], columnTitle=across)
        axis: dict[str, Any] = {"x": np.arange(len(columns)), "span": (-0.5, len(columns) - 0.5)}
        curve = line(medians[0], "joint", among=by_seed[:, 0])
        return chart(f"{title}, and their range", [curve], xTitle=across, xLabels=columns, **axis)
