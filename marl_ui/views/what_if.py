"""A sweep: one or two settings varied over seeds, as a curve or a heat map."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from marl_core import Experiment, outcomes, studies
from marl_core.studies.sweeps import varied
from marl_ui import controls, widgets, work
from marl_ui.bench import Bench
from marl_ui.player import Pick
from marl_ui.scenes.charts import chart, heat_map, line
from marl_ui.scenes.scene import scene
from marl_ui.takeaway import Shown
from marl_ui.text import short
from marl_ui.views.pictures import show

SEEDS, POINTS = 3, 7


def _points(experiment: Experiment, path: str) -> list[Any]:
    stops = [stop for stop in controls.stops_for(experiment, path) if stop != 0 or stop is False]
    return [stops[i] for i in np.unique(np.linspace(0, len(stops) - 1, POINTS).round().astype(int))]


def _labels(points: Sequence[Any]) -> list[str]:
    return [str(point) if isinstance(point, str | bool) else short(point) for point in points]


def show_sweep(bench: Bench[Any]) -> Shown:
    experiment, variables = bench.experiment, controls.tunable(bench.experiment)
    if not variables:
        st.info("These players have no setting to vary. Choose one that learns.")
        return Shown()
    measured = {id: outcome.label for id, outcome in outcomes.outcomes_of(experiment.game).items()}
    with st.container(horizontal=True):
        across = widgets.option(bench, "Vary", "across", variables, widgets.menu)
        rest = {"nothing": "nothing else"} | {p: n for p, n in variables.items() if p != across}
        down = widgets.option(bench, "and", "down", rest, widgets.menu)
        outcome = widgets.option(bench, "Measure", "outcome", measured, widgets.menu)

    values = {path: _points(experiment, path) for path in (down, across) if path in variables}
    table = work.table((experiment, *values), studies.sweep_study(experiment, values, SEEDS))
    if table.empty:
        return Shown()
    shape = (SEEDS, len(values.get(down, [None])), len(values[across]))
    results = table[outcome].reindex(range(math.prod(shape)))  # empty where it is still running
    by_seed = results.to_numpy().reshape(shape)
    medians = (
        results.groupby(results.index % by_seed[0].size).median().to_numpy().reshape(shape[1:])
    )
    title, columns = f"{measured[outcome]}: median of {SEEDS} seeds", _labels(values[across])
    if down in values:
        titles = {"rowTitle": variables[down], "columnTitle": variables[across]}
        panel = heat_map(title, medians, _labels(values[down]), columns, **titles)
    else:
        axis = {
            "x": np.arange(len(columns)),
            "span": (-0.5, len(columns) - 0.5),
            "xLabels": columns,
        }
        curve = line(medians[0], "joint", among=by_seed[:, 0])
        panel = chart(f"{title}, and their range", [curve], xTitle=variables[across], **axis)

    def settings_at(row: int, column: int) -> dict[str, Any]:
        return {path: own[column if path == across else row] for path, own in values.items()}

    def at(flat: Any) -> str:
        where = " and ".join(_labels(list(settings_at(*divmod(int(flat), shape[2])).values())))
        return f"{medians.flat[flat]:.3g} (at {where})"

    def watch(pick: Pick) -> None:
        bench.set(varied(experiment, settings_at(pick["row"], pick["column"])))
        bench.show(view="paths")

    words = f"It runs from {at(np.nanargmin(medians))} to {at(np.nanargmax(medians))}."
    if np.isclose(np.nanmin(medians), np.nanmax(medians), atol=0):
        words = f"It is {np.nanmin(medians):.3g} throughout: try more steps, or another measure."
    picture = scene(panel | {"click": "point"}, f"{words} Click a point to watch it.", reserve=330)
    show(bench, picture, "sweep", watch)
    return Shown(picture, lambda: table)
