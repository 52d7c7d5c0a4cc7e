"""Widgets that show a value held elsewhere, and report a change to it."""

import functools
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from marl_ui.bench import Bench
from marl_ui.text import short

Change = Callable[[Any], object]


def control(
    bench: Bench[Any],
    widget: Callable[..., Any],
    label: str,
    value: Any,
    change: Change,
    **more: Any,
) -> None:
    """If the value was changed elsewhere, the widget is made anew under the next key.

    Setting its state instead can be lost in the browser when two reruns follow closely, and
    the widget would then report its old value as the user's choice.
    """
    name = f"{bench.page}:{more.pop('key', label)}"
    if widget in (st.selectbox, st.segmented_control):  # the browser reports a choice by its label
        name += f":{hash(tuple(map(more['format_func'], more['options'])))}"
    editions = st.session_state.setdefault("editions", Counter())
    if st.session_state.get(f"{name}:{editions[name]}", value) != value:
        editions[name] += 1
    key = f"{name}:{editions[name]}"
    if widget == st.selectbox:
        more["index"] = more["options"].index(value)
    else:
        more["default" if widget in (st.segmented_control, st.multiselect) else "value"] = value
    widget(label, key=key, on_change=lambda: bench.attempt(change, st.session_state[key]), **more)


@functools.cache
def ladder(low: float, high: float) -> tuple[float, ...]:
    """Round numbers, evenly spread on a logarithmic scale."""
    rungs = (1, 2, 3, 5) if high / low > 500 else (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    values = (float(f"{rung}e{power}") for power in powers for rung in rungs)
    return tuple(value for value in values if low <= value <= high)


def slide(
    bench: Bench[Any],
    label: str,
    value: float,
    stops: Sequence[float],
    change: Change,
    names: Mapping[float, str] | None = None,
    **more: Any,
) -> None:
    """A slider over given stops. A value from a link gets a stop of its own."""
    options = sorted({*map(float, stops), float(value)})
    usual = [short(stop) for stop in options if stop != value]

    def name(stop: float) -> str:
        is_twin = stop == value and short(stop) in usual  # Streamlit tells stops by their names
        return (names or {}).get(stop) or (repr(stop) if is_twin else short(stop))

    control(
        bench,
        st.select_slider,
        label,
        float(value),
        change,
        options=options,
        format_func=name,
        **more,
    )


def menu(
    bench: Bench[Any], label: str, value: Any, names: Mapping[Any, str], change: Change, **more: Any
) -> None:
    options = {"options": list(names), "format_func": names.__getitem__, "filter_mode": None}
    control(bench, st.selectbox, label, value, change, **options, **more)


def buttons(
    bench: Bench[Any], label: str, value: Any, names: Mapping[Any, str], change: Change, **more: Any
) -> None:
    options = {"options": list(names), "format_func": names.__getitem__, "required": True}
    control(bench, st.segmented_control, label, value, change, **options, **more)


def option(
    bench: Bench[Any],
    label: str,
    name: str,
    names: Mapping[Any, str],
    widget: Callable[..., None] = buttons,
    **more: Any,
) -> Any:
    """Choose one of the page's view options, and return it. One that no longer fits gives way."""
    value = getattr(bench.options, name)
    value = value if value in names else next(iter(names))
    widget(bench, label, value, names, lambda new: bench.show(**{name: new}), key=name, **more)
    return value


def view_switch(bench: Bench[Any], names: Mapping[str, str]) -> str:
    return str(option(bench, "View", "view", names, label_visibility="collapsed", wrap=True))
