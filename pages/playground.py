"""Any learners in any matrix game, with every setting."""

from typing import Annotated, Any, Literal

import streamlit as st
from pydantic import AfterValidator, Field

from marl_core import games
from marl_core.limits import MAX_STEPS
from marl_ui import controls, game_controls, html_tables, presets, shell, takeaway, widgets
from marl_ui.bench import Bench, Options
from marl_ui.views import matrix_runs, one_update, what_if

VIEWS = {"paths": "Trajectories", "insides": "Insides", "update": "One update", "sweep": "What if"}


class View(Options):
    view: Literal["paths", "insides", "update", "sweep"] = "paths"
    whose: Literal["all", "p1", "p2", "p3"] = "all"
    seeds: Literal[1, 5, 10, 20] = 1
    pinned: Annotated[dict[str, Any] | None, AfterValidator(matrix_runs.checked_pin)] = None
    state: Annotated[int, Field(ge=0)] = 0
    inside: Literal[0, 1, 2] = 0
    step: Annotated[int, Field(ge=1, le=MAX_STEPS)] = 1
    across: str | None = None
    down: str | None = None
    outcome: str | None = None


bench = Bench("playground", View, presets.playground, presets.playground)
frame = shell.frame("Playground")

with frame.head:
    view = widgets.view_switch(bench, VIEWS)

with frame.controls:
    game_controls.matrix_game_menu(bench)
    st.html(html_tables.payoffs(games.stage_game(bench.experiment.game)))
    controls.learner_menus(bench)
    controls.learner_settings(bench)
    controls.steps(bench)
    game_controls.memory_switch(bench)

with frame.picture:
    bench.report()
    views = {
        "paths": matrix_runs.paths,
        "insides": matrix_runs.insides,
        "update": one_update.show,
        "sweep": what_if.show_sweep,
    }
    shown = views[view](bench)

with frame.head:
    takeaway.share(bench, shown)
