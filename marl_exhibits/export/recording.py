"""What the player would paint for a scene, found by running its JavaScript without a browser."""

import json
from typing import Any, NamedTuple, TypeAlias

from matplotlib.font_manager import FontProperties, findfont, get_font
from py_mini_racer import MiniRacer

from marl_exhibits.assets import asset
from marl_exhibits.scenes import player
from marl_exhibits.scenes.scene import Scene

Mark: TypeAlias = dict[str, Any]  # a path or some words, as assets/figure/recorder.js lists them

FONT = "DejaVu Sans"  # it comes with Matplotlib, so a figure is the same on every machine


class Recording(NamedTuple):
    height: float  # a narrow picture chooses its own
    marks: list[Mark]


def _advances(letters: set[str], weight: str) -> dict[str, float]:
    """Each letter's width as a share of the font's size, for the player to lay text out by."""
    font = get_font(findfont(FontProperties(family=[FONT], weight=weight)))
    font.set_size(100, 72)
    known = [letter for letter in letters if font.get_char_index(ord(letter))]
    return {letter: font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100 for letter in known}


def record(scene: Scene, width: float, height: float) -> Recording:
    script, data = player.drawing_script(), player.as_json(scene, "")
    letters = set(script + json.dumps(json.loads(data), ensure_ascii=False))
    advances = {weight: _advances(letters, weight) for weight in ("normal", "bold")}
    with MiniRacer() as engine:
        engine.eval(script + asset("figure/recorder.js"))
        recorded = engine.eval(f"record(...{json.dumps([data, advances, width, height])})")
    return Recording(**json.loads(str(recorded)))
