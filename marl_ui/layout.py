"""What stands around every page."""

from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from marl_ui import warmup
from marl_ui.paths import APP_ROOT, asset
from marl_ui.text import problem

COMPILING = (
    '<div class="compiling" role="status"><b>Compiling…</b> The learners are being turned into '
    "machine code. This happens only on the first start.</div>"
)


class Frame(NamedTuple):
    head: DeltaGenerator  # the title's line, which also holds the choice of view
    picture: DeltaGenerator
    controls: DeltaGenerator


def page_file(name: str) -> Path:
    return APP_ROOT / "pages" / f"{name}.py"


def add_style(name: str) -> None:
    st.html(f"<style>{asset(name)}</style>")


def run(page: Any) -> None:
    st.set_page_config(page_title=f"{page.title} · MARL Lab")
    add_style("app.css")
    notice = st.empty()
    if not warmup.is_complete():
        notice.html(COMPILING)
    try:
        page.run()
    except ValueError as error:
        problem(error)
    notice.empty()


def apologise(_error: Exception) -> bool:
    """For faults of our own. The traceback goes to the server's log."""
    st.error("Something went wrong in the lab. Change a setting or reload the page to go on.")
    return True


def heading(title: str) -> DeltaGenerator:
    head = st.container(horizontal=True, vertical_alignment="center", key="head")
    head.title(title, anchor=False, width="stretch")
    return head


def frame(title: str, share: float = 0.76) -> Frame:
    """The picture takes this share of the width, and comes first on a phone."""
    head = heading(title)
    picture, controls = st.columns([share, 1 - share], gap="medium")
    return Frame(head, picture.container(key="picture"), controls.container(key="controls"))
