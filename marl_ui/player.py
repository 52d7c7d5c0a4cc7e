"""The browser's player, on the page or in one file that needs no server."""

import base64
import functools
import html
import json
import string
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from marl_ui.palette import PALETTE
from marl_ui.paths import ASSETS, asset
from marl_ui.scenes.scene import Scene

Pick = dict[str, Any]  # which panel was clicked, and where


@functools.cache
def _sources() -> dict[str, str]:
    scripts = [asset(f"player/{path.name}") for path in sorted(ASSETS.glob("player/*.js"))]
    css, markup = asset("player/player.css"), asset("player/player.html")
    return {"html": markup, "css": css, "js": "\n".join(scripts)}


def _encode(array: Any) -> Any:
    """JSON has no NaN and is slow to read, so arrays travel as bytes."""
    if np.ndim(array) == 0:
        return array.item()
    bits = 64 if array.dtype == np.int64 else 32  # steps must stay exact
    packed = base64.b64encode(np.ascontiguousarray(array, f"<f{bits // 8}").data).decode()
    return {"base64": packed, "bits": bits, "rows": len(array)}


def _as_json(scene: Scene) -> str:
    return json.dumps(scene | {"palette": PALETTE}, default=_encode, allow_nan=False)


@st.cache_resource(show_spinner=False)
def _component() -> Any:
    return st.components.v2.component("marl_player", **_sources())  # type: ignore[arg-type]


def play(scene: Scene | None, key: str, on_pick: Callable[[Pick], None] | None = None) -> None:
    """Without a scene the last one stays, so that the picture is never blank during a run."""
    name = f"player:{key}"
    if scene:
        st.session_state["last scene"] = (name, json.loads(_as_json(scene)))
    shown, data = st.session_state.get("last scene", ("", None))

    def picked() -> None:
        if on_pick and (pick := st.session_state[name].picked):
            on_pick(pick)

    if shown == name:
        _component()(data=data, key=name, on_picked_change=picked)


def offline_page(scene: Scene) -> str:
    data = _as_json(scene | {"reserve": 130}).replace("<", "\\u003c")
    page = string.Template(asset("player/offline.html"))
    return page.substitute(_sources(), scene=data, caption=html.escape(scene["description"]))
