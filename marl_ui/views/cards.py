"""A learner's reference card, made from its definition."""

import inspect
from typing import Any

import streamlit as st

from marl_core.learners import Learner, Setting
from marl_ui.text import short


def source_of(function: Any) -> str:
    """A kernel, then every helper of the learners that it calls."""
    found: dict[str, str] = {}

    def visit(callee: Any) -> None:
        plain = getattr(callee, "py_func", callee)
        if inspect.isfunction(plain) and ".solvers." not in plain.__module__:
            key = f"{plain.__module__}.{plain.__name__}"
            if key not in found:
                found[key] = inspect.getsource(plain)
                for name in plain.__code__.co_names:
                    visit(plain.__globals__.get(name))

    visit(function)
    return "\n\n".join(found.values())


def _range(setting: Setting) -> str:
    if setting.kind in ("rate", "number") and setting.scale != "free":
        return f"{short(setting.low)} to {short(setting.high)}"
    return ", ".join(setting.choices)


def card(learner: type[Learner]) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown(learner.summary)
        for equation in learner.card.rule:
            st.latex(equation)
        st.markdown("\n".join(f"{n}. {line}" for n, line in enumerate(learner.card.pseudocode, 1)))
    with right:
        needs = "; ".join(need.value for need in learner.needs) or "nothing"
        st.markdown(f"**Beyond its own state, action and reward it needs:** {needs}.")
        if settings := learner.settings():
            rows = [
                f"| {own.label} | `{name}` | {_range(own)} | {own.help} |"
                for name, own in settings.items()
            ]
            st.markdown(
                "\n".join(["| Setting | In Python | Slider | Meaning |", "|-|-|-|-|", *rows])
            )
        st.markdown(f"**Source.** {learner.card.source}")
        if learner.card.departures:
            st.markdown(f"**Our choices.** {learner.card.departures}")
    with st.expander("The code that runs", expanded=True):
        st.code("\n\n".join(source_of(own) for own in (learner.learn, learner.act) if own))
