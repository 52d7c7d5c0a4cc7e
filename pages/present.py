"""The presenter view: one picture, a slider or two, and a clicker."""

from typing import Annotated

import streamlit as st
from pydantic import Field

from marl_core import Experiment
from marl_ui import controls, lessons, player, presets, shell, widgets
from marl_ui.bench import Bench, Options
from marl_ui.lessons import Demo
from marl_ui.text import plain
from marl_ui.views import lesson_parts
from marl_ui.views.stage import stage

OWN = "own"


class View(Options):
    deck: str = "wolf"
    slide: Annotated[int, Field(ge=0)] | None = None  # None until the talk starts


bench = Bench("present", View, presets.anywhere, presets.anywhere)
catalogue, _ = lessons.catalogue()
decks = {
    id: [(part.title, part.demo) for part in own.parts if part.demo]
    for id, own in catalogue.items()
}
decks = {
    id: slides for id, slides in (decks | {OWN: st.session_state.get("deck", [])}).items() if slides
}
deck = bench.options.deck if bench.options.deck in decks else next(iter(decks))


def own_slide(name: str, experiment: Experiment) -> tuple[str, Demo]:
    presets.check_showable(experiment)
    return name, Demo(experiment, controls=tuple(controls.tunable(experiment))[:2])


def read_files() -> None:
    slides = []
    for file in sorted(st.session_state["files"], key=lambda file: file.name):
        try:
            slides.append(
                own_slide(file.name.removesuffix(".json"), Experiment.from_json(file.getvalue()))
            )
        except ValueError as error:
            raise ValueError(f"{file.name}: {error}") from None
    st.session_state["deck"] = slides
    bench.show(deck=OWN)


def go(slide: int | None) -> None:
    bench.show(slide=slide)
    if slide is not None:
        bench.set(decks[deck][slide][1].experiment)


if bench.options.deck == OWN and OWN not in decks and bench.options.slide is not None:
    deck, decks[OWN] = OWN, [own_slide("Your experiment", bench.experiment)]  # after a reload

if bench.options.slide is None:
    shell.heading("Present")
    bench.report()
    with st.container(width=620):
        st.markdown(
            "Shows nothing but the picture and a slider or two, in large type. **Page Down** and "
            "**Page Up**, which a clicker sends, change the slide. **Space** plays and pauses, the "
            "**arrows** step, and **Esc** leaves. Your browser's full screen is F11."
        )
        names = {
            id: catalogue[id].title if id in catalogue else "Your saved experiments" for id in decks
        }
        widgets.menu(bench, "Slides", deck, names, lambda id: bench.show(deck=id))
        label = (
            "Or your own experiments, saved from Share. They are shown in the order of their names."
        )
        st.file_uploader(
            label, "json", True, key="files", on_change=bench.attempt, args=(read_files,)
        )
        st.button(
            "Start",
            type="primary",
            icon=":material/play_arrow:",
            on_click=bench.attempt,
            args=(go, 0),
        )
else:
    shell.add_style("presenter.css")
    slide = min(bench.options.slide, len(decks[deck]) - 1)
    title, demo = decks[deck][slide]
    lesson_parts.load(bench, demo)
    with shell.heading(plain(title)):
        st.caption(f"{slide + 1} / {len(decks[deck])}", width="content")
        for label, key, to in [
            ("Back", "PageUp", slide - 1),
            ("Next", "PageDown", slide + 1),
            ("Leave", "Esc", None),
        ]:
            usable = to is None or 0 <= to < len(decks[deck])
            st.button(
                label,
                shortcut=key,
                type="tertiary",
                disabled=not usable,
                on_click=bench.attempt,
                args=(go, to),
            )
    bench.report()
    picture, sliders = st.container(key="stage"), st.container(horizontal=True, gap="large")
    with sliders:
        lesson_parts.demo_controls(bench, demo._replace(controls=demo.controls[:2]))
    with picture:
        scene = stage(bench, demo)[0].scene
        room = {"reserve": 245 if demo.controls else 150, "zoom": 1.1}
        player.play(scene and scene | room, "present")
