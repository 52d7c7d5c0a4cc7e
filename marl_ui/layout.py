"""What stands around every page."""

from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

# The package before any of its modules, as the warm-up thread has it. In the other order the two
# threads would wait for each other's import lock, and Python would fail one of them.
import marl_exhibits  # noqa: F401
from marl_core import Refusal
from marl_exhibits.assets import asset
from marl_exhibits.pages import BY_ID, MENU, PAGES, Page
from marl_ui import explore, own_files, warmup
from marl_ui.jobs.session_jobs import move_unseen_to_background
from marl_ui.jobs.turns import TURNS
from marl_ui.paths import page_file
from marl_ui.state import address, dragging, problems, storage, typed_text
from marl_ui.state.session import session_value

COMPILING = (
    '<div class="compiling" role="status"><b>Compiling…</b> The learners are being turned into '
    "machine code. This happens only on the first start.</div>"
)


class Frame(NamedTuple):
    head: DeltaGenerator  # the title's line, which also holds the choice of view
    picture: DeltaGenerator
    controls: DeltaGenerator


def add_style(*names: str) -> None:
    st.html(f"<style>{''.join(map(asset, names))}</style>")


def streamlit_pages(first: str = PAGES[0].id) -> dict[str, list[Any]]:
    def entry(page: Page) -> Any:
        path, is_first = page.path or None, page.id == first
        script = page_file("embedded" if st.context.is_embedded and page.views else page.script)
        return st.Page(script, title=page.title, url_path=path, default=is_first)

    def menu() -> dict[str, list[Any]]:
        return {heading: [entry(BY_ID[id]) for id in ids] for heading, ids in MENU.items()}

    return session_value(menu, f"menu:{first}")  # because each entry looks for its file on disk


def run(chosen: Any) -> None:
    st.set_page_config(page_title=f"{chosen.title} · MARL Lab", page_icon=asset("mark.svg"))
    if st.context.is_embedded:
        add_style("app.css", "tables.css", "embedded.css")
    else:
        add_style("app.css", "tables.css")
        st.logo(asset("logo.svg"), size="large")
    address.enter(next(page for page in PAGES if page.title == chosen.title))
    notice, backstage = st.empty(), st.container(key="backstage-storage")
    if not warmup.is_complete():
        notice.html(COMPILING)
    file_problems = st.container(key="own-files")
    dragging.forget()
    try:
        with TURNS.page():
            own_files.apply_edits()
            chosen.run()
    except Refusal as refusal:
        problems.warn(refusal)
    with file_problems:
        own_files.report_problems()
    move_unseen_to_background()
    explore.close_if_unseen()
    with backstage:
        storage.save()
        typed_text.confirm()
    notice.empty()


def heading(title: str) -> DeltaGenerator:
    head = st.container(horizontal=True, vertical_alignment="center", key="head")
    head.title(title, anchor=False, width="stretch")
    return head


def frame(title: str, share: float | None = 0.76) -> Frame:
    """The picture takes this share of the width, and comes first on a phone.

    None gives it the whole width, for a view without a column of controls.
    """
    head = heading(title)
    if share is None:
        picture = controls = st.container()
    else:
        left, right = st.columns([share, 1 - share], gap="medium")
        picture, controls = left.container(key="picture"), right.container(key="controls")
    with picture:
        problems.report()
    return Frame(head, picture, controls)
