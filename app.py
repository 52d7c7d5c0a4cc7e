"""MARL Lab. Start it with `streamlit run app.py`."""

import streamlit as st

from marl_ui import shell, warmup

PAGES = {
    "spirals": "Spirals and orbits",
    "playground": "Playground",
    "soccer": "Soccer",
    "gradient": "Gradient",
    "games": "Games",
    "gridworlds": "Grid worlds",
    "mixed_groups": "Mixed groups",
    "algorithms": "Algorithms",
    "lessons": "Lessons",
    "present": "Present",
}


def main() -> None:
    st.set_page_config(page_icon="🌀", layout="wide")
    pages = [
        st.Page(shell.page_file(name), title=title, url_path=name.replace("_", "-"))
        for name, title in PAGES.items()
    ]
    shell.run(st.navigation(pages, position="top"))


app = st.App(main, lifespan=warmup.lifespan, on_script_error=shell.apologise)
