"""Taking a run away: a link, a file, data, an animation, or Python."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlencode

import streamlit as st

from marl_core import Experiment, Run
from marl_core.games.numbers import as_text
from marl_core.studies.runner import joined
from marl_ui import presets
from marl_ui.bench import Bench, open_in
from marl_ui.player import offline_page
from marl_ui.scenes.scene import Scene
from marl_ui.snippets import as_python
from marl_ui.text import problem

if TYPE_CHECKING:
    import pandas as pd

Data = Callable[[], "pd.DataFrame"]


class Shown(NamedTuple):
    """What a view has put on the page, and can be taken away."""

    scene: Scene | None = None
    data: Data | None = None
    experiment: Experiment | None = None  # if not the page's own


def runs_table(runs: Sequence[Run]) -> Data:
    return lambda: joined(
        [
            run.to_frame().assign(run=index, seed=run.experiment.seed)
            for index, run in enumerate(runs)
        ]
    )


def as_csv(table: "pd.DataFrame") -> str:
    safe = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        safe[name] = table[name].astype(str).map(as_text)
    return safe.to_csv(index=False)


def download(label: str, make: Callable[[], str], name: str) -> None:
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:")


def share(bench: Bench[Any], shown: Shown, has_experiment: bool = True) -> None:
    scene, data, experiment = shown
    menu = st.popover("Share", icon=":material/ios_share:", key="share", on_change="rerun")
    if not menu.open:
        return
    with menu, st.container(width=440):
        if bench.link:
            st.caption("This link holds every setting. So does the address bar.")
            st.code(f"{st.context.url or ''}?{urlencode(bench.link, safe=',')}", language=None)
        else:
            st.caption("This game is too large for a link: save the experiment instead.")
        experiment = experiment or (bench.experiment if has_experiment else None)
        with st.container(horizontal=True):
            if experiment:
                download("Experiment", experiment.to_json, "experiment.json")
            if data:
                download("Data (CSV)", lambda: as_csv(data()), "marl-lab.csv")
            if scene:
                download("Offline HTML", lambda: offline_page(scene), "marl-lab.html")
        if experiment:
            with st.expander("Copy as Python"):
                st.code(as_python(experiment))
        _open_saved(bench)


def _open_saved(bench: Bench[Any]) -> None:
    opened = st.session_state.get("files opened", 0)
    file = st.file_uploader("Open a saved experiment", type="json", key=f"saved:{opened}")
    if file is None:
        return
    try:
        experiment = Experiment.from_json(file.getvalue())
    except ValueError as error:
        problem(f"{file.name}: {error}")
        return
    st.session_state["files opened"] = opened + 1
    stays = bench.page in ("spirals", "gradient", "games") and bench.accepts(experiment)
    open_in(bench.page if stays else presets.page_for(experiment.game), experiment)
