"""Putting a scene on the page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from marl_ui import player
from marl_ui.bench import Bench
from marl_ui.scenes.scene import Scene
from marl_ui.text import plain


def show(
    bench: Bench[Any],
    scene: Scene | None,
    name: str,
    on_pick: Callable[[player.Pick], object] = lambda _: None,
) -> None:
    """The picture, and under it the sentence that says what happened."""
    player.play(scene, f"{bench.page}:{name}", lambda pick: bench.attempt(on_pick, pick))
    if scene:
        st.markdown(plain(scene["description"]))
