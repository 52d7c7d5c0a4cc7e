"""Short lessons: predict, run, read why, then meet a challenge."""

from typing import Annotated

import streamlit as st
from pydantic import Field

from marl_ui import lessons, presets, shell, takeaway, widgets
from marl_ui.bench import Bench, Options
from marl_ui.text import plain, problem
from marl_ui.views import lesson_parts
from marl_ui.views.pictures import show
from marl_ui.views.stage import stage


class View(Options):
    lesson: str = ""
    part: Annotated[int, Field(ge=0)] = 0
    answer: Annotated[int, Field(ge=0)] | None = None


bench = Bench("lessons", View, presets.anywhere, presets.anywhere)
catalogue, broken = lessons.catalogue()
route = [(id, index) for id, lesson in catalogue.items() for index in range(len(lesson.parts))]
here = lesson_parts.place(bench, route)
lesson, solved = catalogue[here[0]], st.session_state.setdefault("solved", set())
part = lesson.parts[here[1]]


def go(id: str, index: int = 0) -> None:
    bench.show(lesson=id, part=index, answer=None)
    if demo := catalogue[id].parts[index].demo:
        bench.set(demo.experiment)


lesson_parts.load(bench, part.demo)
head = shell.heading(plain(part.title))
for message in broken:
    problem(message)
bench.report()
words, picture = st.columns([0.34, 0.66], gap="medium")
shown = takeaway.Shown()

with words.container(key="controls"):
    lesson_parts.prose(part.text, "text")
    predicted = lesson_parts.ask(bench, part)
    if part.demo and predicted:
        lesson_parts.demo_controls(bench, part.demo)
    ending = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, by in [("Back", -1), ("Next", 1)]:
            to = route.index(here) + by
            look = {
                "type": "primary" if by > 0 and predicted else "secondary",
                "disabled": not 0 <= to < len(route),
            }
            st.button(label, on_click=bench.attempt, args=(go, *route[to % len(route)]), **look)  # type: ignore[arg-type]
        if part.demo:
            lesson_parts.way_out(bench, part.demo)

done = predicted
with picture.container(key="picture"):
    if part.demo and not predicted:
        lesson_parts.set_up(bench, part.demo.experiment)
    elif part.demo:
        shown, measure = stage(bench, part.demo)
        show(bench, shown.scene and shown.scene | {"reserve": 235}, "stage")
        with ending:
            done = measure is not None and lesson_parts.findings(part.demo, measure)
        if done and part.demo.goal:
            solved.add(here[0])
    elif predicted:
        lesson_parts.prose(part.why, "why")

if part.demo and done:
    with ending:
        lesson_parts.prose(part.why, "why")

with head:
    st.caption(f"Part {here[1] + 1} of {len(lesson.parts)}", width="content")
    titles = {
        id: f"{n}. {own.title}" + " ✓" * (id in solved)
        for n, (id, own) in enumerate(catalogue.items(), 1)
    }
    widgets.menu(bench, "Lesson", here[0], titles, go, label_visibility="collapsed", width=330)
    takeaway.share(bench, shown)
