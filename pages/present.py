"""The presenter view: one picture, a slider or two, and a clicker."""

import streamlit as st

from marl_core import Refusal
from marl_exhibits import files
from marl_exhibits.lessons.places import OWN_DECK
from marl_exhibits.words import plain
from marl_ui import layout, stage
from marl_ui.controls import lesson_parts, widgets
from marl_ui.state import problems
from marl_ui.state.talk import go_to, keep_deck, open_talk

talk = open_talk()


def read_files() -> None:
    slides = []
    for file in sorted(st.session_state["files"], key=lambda file: file.name):
        try:
            slides.append((file.name.removesuffix(".json"), files.from_json(file.getvalue())))
        except Refusal as refusal:
            raise Refusal(f"{file.name}: {refusal}") from None
    keep_deck(slides)
    go_to(OWN_DECK)


if talk.number is None:
    layout.heading("Present")
    problems.report()
    with st.container(width=620):
        st.markdown(
            "Shows nothing but the picture and a slider or two, in large type. **Page Down** and "
            "**Page Up**, which a clicker sends, change the slide. **Space** plays and pauses, the "
            "**arrows** step, and **Esc** leaves. Your browser's full screen is F11."
        )
        widgets.menu("Slides", talk.id, {id: deck.title for id, deck in talk.decks.items()}, go_to)
        label = (
            "Or your own exhibits, saved from Share. They are shown in the order of their names."
        )
        st.file_uploader(
            label, "json", True, key="files", on_change=problems.attempt, args=(read_files,)
        )
        widgets.button("Start", go_to, talk.id, 0, type="primary", icon=":material/play_arrow:")
else:
    layout.add_style("presenter.css")
    number, count, controls = talk.number, len(talk.deck.slides), talk.slide.demo.controls[:2]
    with layout.heading(plain(talk.slide.title)):
        st.caption(f"{number + 1} / {count}", width="content")
        for label, key, to in [
            ("Back", "PageUp", number - 1),
            ("Next", "PageDown", number + 1),
            ("Leave", "Esc", None),
        ]:
            is_outside = to is not None and not 0 <= to < count
            look = {"shortcut": key, "type": "tertiary", "disabled": is_outside}
            widgets.button(label, go_to, talk.id, to, **look)
    problems.report()
    picture, sliders = st.container(key="stage"), st.container(horizontal=True, gap="large")
    with sliders:
        lesson_parts.demo_controls(talk, controls)
    with picture:
        room = {"reserve": 245 if controls else 150, "zoom": 1.1}
        stage.show_part(talk.exhibit, f"slide:{talk.id}:{number}", room, [], has_sentence=False)
