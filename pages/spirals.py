"""PHC beside WoLF-PHC: the same game, starts and seed."""

import streamlit as st

from marl_core import Experiment, games
from marl_core.learners import PHC, WoLFPHC
from marl_ui import controls, presets, shell, takeaway, widgets, work
from marl_ui.bench import Bench, Options
from marl_ui.scenes import runs, spaces
from marl_ui.views.pictures import show


def check(experiment: Experiment) -> None:
    first, *others = experiment.learners
    if not (isinstance(first, WoLFPHC) and all(isinstance(other, PHC) for other in others)):
        raise ValueError("this page shows WoLF-PHC against itself or PHC; try the playground")


bench = Bench("spirals", Options, presets.spirals, presets.spirals, check)


def choose_game(id: str) -> None:
    bench.set(presets.spirals(games.CLASSICS[id]()))


def choose_opponent(title: str) -> None:
    first, *others = bench.experiment.learners
    wolves = [first.but(start=dict(other)["start"]) for other in others]
    bench.change(learners=[first, *(map(presets.as_phc, wolves) if title == "PHC" else wolves)])


frame = shell.frame("Win or learn fast", share=0.78)
experiment = bench.experiment

with frame.controls:
    st.markdown(
        "Two hill climbers chase each other round the equilibrium for ever. "
        "Let them **learn faster while losing**, and the orbit becomes a spiral."
    )
    names = {id: games.CLASSICS[id]().name for id in presets.SPIRAL_GAMES}
    widgets.menu(bench, "Game", experiment.game.to_dict()["id"], names, choose_game)
    controls.setting(bench, "all.ratio")
    controls.setting(bench, "all.delta")
    controls.steps(bench)
    opponents = {title: title for title in ("WoLF-PHC", "PHC")}
    against = experiment.learners[1].title
    widgets.buttons(bench, "WoLF-PHC plays against", against, opponents, choose_opponent)
    st.caption(
        "Click in a picture to move a start."
        + " Drag to turn the cube." * (experiment.game.players == 3)
    )
    st.page_link(
        shell.page_file("lessons"), label="New here? Take the lessons", icon=":material/school:"
    )

with frame.picture:
    bench.report()
    both = work.runs(presets.without_wolf(experiment), experiment)
    scene = runs.spirals(*both) if len(both) == 2 else None
    show(bench, scene, "spirals", lambda pick: bench.set(spaces.started_at(bench.experiment, pick)))

with frame.head:
    takeaway.share(bench, takeaway.Shown(scene, takeaway.runs_table(both)))
