"""IGA beside WoLF-IGA on the unit square."""

from typing import Annotated

import streamlit as st
from pydantic import Field

from marl_core import games, orbits
from marl_ui import controls, game_controls, shell, takeaway, widgets, work
from marl_ui import gradient_cases as cases
from marl_ui.bench import Bench, Options
from marl_ui.player import Pick
from marl_ui.scenes.gradients import gradients
from marl_ui.views.pictures import show

Chance = Annotated[float, Field(ge=0, le=1)]
MOST_STARTS = 5


class View(Options):
    earlier: Annotated[tuple[tuple[Chance, Chance], ...], Field(max_length=MOST_STARTS)] = ()
    finite: Annotated[float, Field(ge=0, le=1)] = 0.0  # times the spread of the payoffs


bench = Bench("gradient", View, cases.usual, cases.usual, cases.check)


def use(game: games.Game) -> None:
    pairs = zip(bench.experiment.learners, cases.usual(game).learners, strict=True)
    bench.change(game=game, learners=[own.but(eta=dict(usual)["eta"]) for own, usual in pairs])


def add_start(pick: Pick) -> None:
    latest = tuple(dict(learner)["start"][0] for learner in bench.experiment.learners)
    bench.show(earlier=(*bench.options.earlier, latest)[-MOST_STARTS:])
    x, y = (round(chance, 2) for chance in pick["point"])
    bench.set(cases.from_start(bench.experiment, (x, y)))


frame = shell.frame("Gradient ascent", share=0.74)
experiment, options = bench.experiment, bench.options

with frame.controls:
    name = next(
        (name for name, game in cases.PRESETS.items() if game == experiment.game), "Your game"
    )
    names = {own: own for own in (*cases.PRESETS, name)}
    widgets.menu(
        bench, "Game", name, names, lambda new: use(cases.PRESETS.get(new, experiment.game))
    )
    game_controls.payoff_editor(bench, use)
    u, u_prime, _, case = orbits.dynamics(experiment.game)
    st.markdown(f"u = {u:.3g} and u′ = {u_prime:.3g}. {cases.CASES[case]}")
    controls.setting(bench, "all.l_min")
    controls.setting(bench, "all.l_max")
    widgets.slide(
        bench,
        "η · Finite step",
        options.finite,
        (0, *widgets.ladder(0.001, 0.3)),
        lambda step: bench.show(finite=step),
        {0: "none"},
        help="Adds plain gradient ascent with this step, for payoffs scaled to span 1, beside IGA.",
    )
    if options.earlier:
        st.button(
            "Clear the earlier starts",
            on_click=bench.attempt,
            args=(lambda: bench.show(earlier=()),),
        )

with frame.picture:
    bench.report()
    wolves = [*(cases.from_start(experiment, start) for start in options.earlier), experiment]
    finite = [cases.with_finite_step(experiment, options.finite)] if options.finite else []
    runs = work.runs(*map(cases.as_iga, wolves), *wolves, *finite)
    count, scene = len(wolves), None
    if len(runs) == 2 * count + len(finite):
        scene = gradients(runs[:count], runs[count : 2 * count], runs[2 * count :])
    show(bench, scene, "field", add_start)

with frame.head:
    takeaway.share(bench, takeaway.Shown(scene, takeaway.runs_table(runs)))
