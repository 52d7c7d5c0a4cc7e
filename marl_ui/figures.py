"""Still charts, as Plotly figures."""

import html
from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from marl_core import outcomes, solvers
from marl_core.games import MatrixGame, joint_action_names
from marl_ui.palette import PALETTE, action_color

if TYPE_CHECKING:
    import pandas as pd

Trace = dict[str, Any]
PATTERNS = ("", "/", ".", "\\", "x", "-", "+", "|")


def _ink(color: str) -> str:
    return PALETTE[color][st.context.theme.type == "dark"]


def _draw(traces: list[Trace], description: str, height: int, **layout: Any) -> None:
    legend = {"orientation": "h", "y": 1.02, "yanchor": "bottom", "font": {"size": 14}}
    look = {"margin": {"l": 0, "r": 0, "t": 30, "b": 0}, "legend": legend, "dragmode": False}
    for axis in ("xaxis", "yaxis"):
        layout[axis] = {"tickfont": {"size": 14}, "fixedrange": True, **layout.get(axis, {})}
    slide = {"width": 1280, "height": 720, "scale": 2, "filename": "marl-lab"}
    config = {"displaylogo": False, "modeBarButtons": [["toImage"]], "toImageButtonOptions": slide}
    figure = {"data": traces, "layout": look | layout}
    st.plotly_chart(figure, height=height, config=config, alt=description)


def bars(
    heights: "pd.DataFrame", margins: "pd.DataFrame", title: str, mark: float | None = None
) -> None:
    """A group of bars for each column, and in it a bar for each row."""
    traces = [
        {
            "type": "bar",
            "name": name,
            "x": [label.replace(" against", "<br>against") for label in heights.columns],
            "y": heights.loc[name].round(1).tolist(),
            "error_y": {"array": margins.loc[name].round(1).tolist(), "thickness": 1.2, "width": 3},
            "marker": {
                "color": _ink(action_color(index) if len(heights) > 1 else "joint"),
                "pattern": {
                    "shape": PATTERNS[index % 8],
                    "solidity": 0.12,
                    "fillmode": "overlay",
                    "fgcolor": "white",
                },
            },
            "showlegend": len(heights) > 1,
        }
        for index, name in enumerate(heights.index)
    ]
    layout: dict[str, Any] = {
        "yaxis": {"title": {"text": title}, "range": [0, 60 if mark else 102]}
    }
    if mark:
        across = {"xref": "paper", "x0": 0, "x1": 1, "y0": mark, "y1": mark}
        label = {"text": "perfect play", "textposition": "end", "font": {"size": 14}}
        dashed = {"dash": "dash", "color": _ink("truth")}
        layout["shapes"] = [{"type": "line", "line": dashed, "label": label, **across}]
    _draw(traces, title, 440, **layout)


def _shape(points: Any, name: str, color: str, **style: Any) -> Trace:
    x, y = np.transpose(points)[:2].tolist()
    ink = _ink(color)
    line = {"color": ink, "width": style.pop("width", 1)}
    marker = {"color": ink, **style.pop("marker", {})}
    return {"x": x, "y": y, "name": name, "line": line, "marker": marker, "mode": "lines", **style}


def _area(corners: Any, name: str, color: str) -> Trace:
    shade = "rgba({}, {}, {}, 0.2)".format(*bytes.fromhex(_ink(color)[1:]))
    closed = [*corners, corners[0]]
    return _shape(closed, name, color, fill="toself", fillcolor=shade, hoverinfo="skip")


def payoff_region(game: MatrixGame, pair: tuple[int, int]) -> None:
    """What two of the players can get: by any lottery, in equilibrium, and at best."""
    seats = list(pair)
    pure = game.payoffs[seats].reshape(2, -1).T
    flat = game.payoffs.reshape(game.players, -1)[seats]
    equilibria = outcomes.equilibria(game)
    nash = [solvers.expected_payoffs(game, one)[seats] for one in equilibria]
    names = [html.escape(name) for name in joint_action_names(game)]
    dots = {"mode": "markers"}
    traces = [
        _area(solvers.payoff_hull(game, pair), "any lottery", "other"),
        _area(solvers.correlated_payoffs(game, pair), "correlated equilibria", "joint"),
        _shape(
            solvers.pareto_front(game, pair),
            "Pareto front",
            "p3",
            width=5,
            mode="lines+markers",
            marker={"size": 12},
        ),
        _shape(pure, "outcomes", "other", text=names, marker={"size": 8}, **dots),
    ]
    for rows, columns in solvers.equilibrium_sets(equilibria) if game.players == 2 else []:
        if len(rows) + len(columns) > 2:
            paid = np.array([solvers.expected_payoffs(game, (x, y)) for x in rows for y in columns])
            (left, low), (right, high) = paid.min(axis=0), paid.max(axis=0)
            corners = [(left, low), (right, low), (right, high), (left, high)]
            traces.append(
                _area(corners, "", "truth")
                | {"showlegend": False, "line": {"width": 5, "color": _ink("truth")}}
            )
    for name, optimum, symbol in [
        ("largest sum", solvers.welfare_optimum, "square-open"),
        ("largest product", solvers.fairness_optimum, "diamond-open"),
    ]:
        marker = {"symbol": symbol, "size": 17, "line": {"width": 2}}
        traces.append(_shape([flat @ optimum(game).ravel()], name, "ghost", marker=marker, **dots))
    traces.append(
        _shape(nash, "Nash equilibria", "truth", marker={"symbol": "star", "size": 15}, **dots)
    )
    axes = {
        axis: {
            "title": {
                "text": f"{game.player_names[seat]}'s payoff",
                "font": {"color": _ink(f"p{seat + 1}")},
            }
        }
        for axis, seat in zip(("xaxis", "yaxis"), pair, strict=True)
    }
    _draw(traces, "The region of payoffs, with its equilibria and Pareto front", 520, **axes)
