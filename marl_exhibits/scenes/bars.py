"""A panel of grouped bars, with whiskers."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from marl_exhibits.scenes.palette import action_color
from marl_exhibits.scenes.scene import Panel

if TYPE_CHECKING:
    import pandas as pd

HATCHES = ("plain", "rising", "dots", "falling", "crossed", "level", "grid", "upright")


def _bar(height: float, margin: float) -> dict[str, Any] | None:
    if not np.isfinite(height):
        return None
    bar = {"height": height, "text": f"{height:.0f}", "hint": f"{height:.1f}"}
    if not 0 < margin < np.inf:
        return bar
    whisker = [height - margin, height + margin]
    return bar | {"whisker": whisker, "hint": f"{height:.1f} ± {margin:.1f}"}


def bars(
    title: str,
    heights: "pd.DataFrame",
    margins: "pd.DataFrame",
    axis: str,
    top: float = 100,
    levels: Sequence[dict[str, Any]] = (),
) -> Panel:
    """A group of bars for each column, and in it a bar for each row. NaN is a bar still to come.

    `margins` is in the order of `heights`. The axis runs from 0 to `top`, or to a bar above it.
    """
    values, spreads = (table.to_numpy(float, na_value=np.nan) for table in (heights, margins))
    series = [
        {
            "label": str(name),
            "color": action_color(row) if len(values) > 1 else "joint",
            "hatch": HATCHES[row % len(HATCHES)],
            "bars": [_bar(*bar) for bar in zip(values[row], spreads[row], strict=True)],
        }
        for row, name in enumerate(heights.index)
    ]
    return {
        "type": "bars",
        "title": title,
        "axis": axis,
        "top": float(values[np.isfinite(values)].max(initial=top)),
        "groups": [str(name) for name in heights.columns],
        "series": series,
        "levels": list(levels),
    }
