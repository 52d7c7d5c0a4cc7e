"""Typed access to what a session keeps between runs of the script."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

Value = TypeVar("Value")


def kept(make: Callable[[], Value], name: str = "") -> Value:
    """This session's one value of a class, or of a name."""
    name = name or f"{make.__module__}.{make.__name__}"
    if name not in st.session_state:
        st.session_state[name] = make()
    value: Value = st.session_state[name]
    return value
