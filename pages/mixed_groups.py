"""Every pairing of a group of learners, in all the small ordinal games."""

from typing import Annotated, Literal

import streamlit as st
from pydantic import Field

from marl_core import games, learners
from marl_core.limits import MAX_SEED
from marl_core.studies import CRITERIA, MixedGroups
from marl_core.studies.groups import LECTURE_GROUP
from marl_ui import shell, takeaway, widgets
from marl_ui.bench import Bench, Options
from marl_ui.views import group_results


class View(Options):
    view: Literal["overall", "pairs", "games"] = "overall"
    players: Literal[2, 3] = 2
    group: Annotated[tuple[str, ...], Field(max_length=8)] = tuple(own.id for own in LECTURE_GROUP)
    sweeps: Literal[1, 5, 25] = 1
    seed: Annotated[int, Field(ge=0, le=MAX_SEED)] = 0
    criterion: str = "reward_share"
    learner: str = "Any learner"
    opponent: str = "Any learner"


group_results.open_picked_play()
bench = Bench("mixed_groups", View)
frame = shell.frame("Mixed groups", share=0.77)

with frame.controls:
    players = widgets.option(bench, "Games", "players", {2: "78 of two", 3: "500 of three"})
    sample = games.random_ordinal(players, 0)
    titles = {id: own.title for id, own in learners.REGISTRY.items() if not own.objection(sample)}
    group = [id for id in dict.fromkeys(bench.options.group) if id in titles]
    more = {"options": list(titles), "format_func": titles.get, "max_selections": 8}
    widgets.control(
        bench, st.multiselect, "Learners", group, lambda ids: bench.show(group=ids), **more
    )
    help = "How many times everything is played. The paper has 25."
    sweeps = widgets.option(bench, "Sweeps", "sweeps", {n: str(n) for n in (1, 5, 25)}, help=help)
    widgets.control(
        bench, st.number_input, "Seed", bench.options.seed, lambda n: bench.show(seed=n), step=1
    )

with frame.head:
    views = {"overall": "Overall", "pairs": "Who against whom", "games": "The 78 games"}
    view = widgets.view_switch(bench, dict(list(views.items())[: 5 - players]))

with frame.picture:
    bench.report()
    design = MixedGroups(
        players, sweeps, bench.options.seed, [learners.REGISTRY[id]() for id in group]
    )
    table, scene = group_results.results(design), None
    rough = table[table["steps"] < design.steps]["game"].nunique() if len(table) else 0
    st.caption(
        f"**Quick pass:** {rough} of the games have had only short plays so far, of "
        f"{group_results.QUICK_STEPS:,} rounds."
        if rough or table.empty
        else f"{len(table) // players:,} plays of {design.steps:,} rounds."
    )
    if view != "overall":
        with frame.controls:
            criterion = widgets.option(bench, "Criterion", "criterion", CRITERIA, widgets.menu)
    if len(table) and view == "overall":
        group_results.overall(design, table)
    elif len(table) and view == "pairs":
        scene = group_results.who_against_whom(bench, design, table, criterion)
    elif len(table):
        chosen, names = table, {name: name for name in ("Any learner", *design.names)}
        for label, column in [("Plays of", "learner"), ("With", "opponent")]:
            with frame.controls:
                name = widgets.option(bench, label, column, names, widgets.menu)
            chosen = chosen[chosen[column] == name] if name in design.names else chosen
        scene = group_results.game_map(bench, design, chosen, criterion)

with frame.controls, st.expander("What the criteria mean"):
    st.markdown(group_results.MEANINGS)

with frame.head:
    takeaway.share(bench, takeaway.Shown(scene, lambda: table), has_experiment=False)
