"""The seminar's closing table, in theory and measured, and a card for each learner."""

from typing import Any
from urllib.parse import urlencode

import streamlit as st

from marl_core import Experiment, learners, studies
from marl_core.studies import properties
from marl_ui import links, shell, takeaway, widgets, work
from marl_ui.bench import Bench, Options
from marl_ui.views import cards

SEEDS = 3
METHOD = f"""
Measured in matching pennies, from starts far from the answer, over the last 40% of a million steps;
medians of {SEEDS} seeds. **Rational:** against a biased opponent it gives the best response a
chance above {properties.RATIONAL_ABOVE}. **Convergent:** in self-play it stays within
{properties.CONVERGENT_BELOW} of the equilibrium. **Mixed:** in self-play it gives both actions a
chance above 0.01 for over {properties.MIXED_ABOVE:.0%} of the time. One game can refute a property,
but not prove it.
"""


class View(Options):
    learner: str = "wolf_phc"


def cell(theory: str, measured: Any, verdict: str, figure: str, experiment: Experiment) -> str:
    result = "…"
    if measured is not None:
        result = ("yes" if measured[verdict] else "no") + f" ({figure.format(**measured)})"
    return f"**{theory}** · [{result}](playground?{urlencode(links.to_params(experiment, {}))})"


def row(id: str, measured: Any) -> str:
    learner = learners.REGISTRY[id]
    theory = learner.card.theory
    assert theory
    alone, both = properties.against_bias(id), properties.self_play(id)
    gap = "gap {gap:.2f}" + ", pays {mean_payoff:z.2f}" * ("payoffs" in theory.convergent)
    cells = [
        learner.title + " †" * bool(theory.remark),
        cell(theory.rational, measured, "rational", "{best_response:.0%}", alone),
        cell(theory.convergent, measured, "convergent", gap, both),
        cell(theory.mixed, measured, "mixed", "{mixing:.0%}", both),
    ]
    return f"| {' | '.join(cells)} |"


bench = Bench("algorithms", View)
frame = shell.frame("Rational? Convergent?", share=0.7)
ids = properties.tested_learners()

with frame.picture.container(key="verdicts"):
    bench.report()
    table = work.table(tuple(ids), studies.properties_study(SEEDS))
    verdicts = properties.verdicts(table).to_dict("index") if len(table) else {}
    header = ["| Learner | Rational | Convergent | Mixed policy |", "|-|-|-|-|"]
    st.markdown("\n".join([*header, *(row(id, verdicts.get(id)) for id in ids)]))

with frame.controls:
    st.markdown(
        "Each cell has **what theory says**, then what a run measures. Click to watch that run."
    )
    st.caption(METHOD)
    remarks: dict[str, list[str]] = {}
    for learner in learners.REGISTRY.values():
        if learner.card.theory and learner.card.theory.remark:
            remarks.setdefault(learner.card.theory.remark, []).append(learner.title)
    for remark, titles in remarks.items():
        st.caption(f"† **{', '.join(titles)}.** {remark}")

with frame.head:
    st.markdown("[The learners' cards ↓](#cards)", width="content")
    takeaway.share(bench, takeaway.Shown(None, lambda: table), has_experiment=False)

st.header("Reference cards", anchor="cards")
titles_by_id = {id: learner.title for id, learner in learners.REGISTRY.items()}
chosen = widgets.option(bench, "Learner", "learner", titles_by_id, widgets.menu, width=320)
cards.card(learners.REGISTRY[chosen])
