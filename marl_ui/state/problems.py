"""Changes that the user asks for, and the messages about those that are refused."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from marl_core import Refusal
from marl_exhibits.words import capitalised, plain
from marl_ui.state.session import kept


@dataclass
class _Attempts:
    count: int = 0
    refused: list[str] = field(default_factory=list)


def attempt(action: Callable[..., object], *values: Any) -> None:
    """Make a change. If it is refused the page says why, and everything stays as it was."""
    attempts = kept(_Attempts)
    attempts.count += 1
    attempts.refused = []
    try:
        action(*values)
    except Refusal as refusal:
        attempts.refused.append(str(refusal))


def attempts_made() -> int:
    return kept(_Attempts).count


def replace(messages: Iterable[str]) -> None:
    kept(_Attempts).refused = list(messages)


def warn(cause: object) -> None:
    st.warning(plain(capitalised(str(cause)[:600])), icon=":material/error:")


def report() -> None:
    """The messages stay until the user's next change. The container keeps the page's shape."""
    with st.container():
        for message in kept(_Attempts).refused:
            warn(message)
