"""The seminar's gridworld, Multi-Pacman and level-based foraging."""

from typing import Literal

from marl_core import games
from marl_ui import controls, presets, shell, takeaway, widgets
from marl_ui.bench import Bench
from marl_ui.views import grid_curves, grid_setup, grid_training


class View(grid_training.GridView):
    view: Literal["train", "positions", "curves", "first"] = "train"
    compare: tuple[str, ...] = ("q_learning", "jal")


bench = Bench("gridworlds", View, presets.gridworld, presets.gridworld, grid_setup.check_fits)
frame = shell.frame("Grid worlds")
game = bench.experiment.game

with frame.head:
    views = {"train": "Training", "positions": "Positions", "curves": "Learning curves"}
    if isinstance(game, games.Gridworld) and game.has_barriers:
        views["first"] = "First moves"
    view = widgets.view_switch(bench, views)

with frame.controls:
    grid_setup.world_controls(bench)
    side = frame.controls.container()
    if view == "curves":
        controls.steps(bench, grid_curves.MOST_STEPS)
    else:
        grid_setup.table_sizes(bench.experiment)
        grid_training.learner_controls(bench, presets.MAX_APP_STEPS)

with frame.picture:
    bench.report()
    if view == "train":
        shown = grid_training.watch(bench)
    elif view == "positions":
        shown = grid_training.explore(bench, side)
    elif view == "curves":
        shown = grid_curves.curves(bench, side)
    else:
        shown = grid_curves.first_moves(bench)

with frame.head:
    takeaway.share(bench, shown)
