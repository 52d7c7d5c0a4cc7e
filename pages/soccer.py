"""Littman's grid soccer: training, the exact answer, both papers, and playing it yourself."""

from typing import Literal

from marl_ui import presets, shell, takeaway, widgets
from marl_ui.bench import Bench
from marl_ui.views import grid_training, soccer_matches, soccer_papers

VIEWS = {
    "train": "Training",
    "positions": "Positions",
    "challenger": "Challenger",
    "play": "Play yourself",
    "littman": "Littman's table",
    "seminar": "WoLF's bars",
}
Index = Literal[0, 1, 2, 3]


class View(grid_training.GridView):
    view: Literal["train", "positions", "challenger", "play", "littman", "seminar"] = "train"
    judge: Literal["best response", "challenger"] = "best response"
    rival: Literal["perfect", "hand_built", "trained"] = "perfect"
    seeds: Literal[3, 5, 10, 25] = 5
    cell: tuple[Index, Index] | None = None  # of Littman's table, to watch


bench = Bench("soccer", View, presets.soccer, presets.soccer)
frame = shell.frame("Grid soccer", share=0.78)

with frame.head:
    view = widgets.view_switch(bench, VIEWS)

side = frame.controls.container()
if view in ("train", "positions"):
    with frame.controls:
        grid_training.learner_controls(bench, most_steps=5e7)

with frame.picture:
    bench.report()
    views = {
        "positions": grid_training.explore,
        "challenger": soccer_matches.challenger,
        "play": soccer_matches.play,
        "littman": soccer_papers.littman,
        "seminar": soccer_papers.seminar,
    }
    shown = views[view](bench, side) if view in views else grid_training.watch(bench)

with frame.head:
    takeaway.share(bench, shown)
