"""Argument checks whose messages name the cause."""

from numbers import Real
from typing import Any

from marl_core.limits import MAX_FILE_BYTES


class Refusal(ValueError):
    """Bad input, with a message that names the cause. Any other exception is a fault of ours."""


def whole_number(name: str, value: Any, low: int, high: int) -> int:
    """Accept 1000 or 1e3, but not 0.5, True or "1000"."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high and value == int(value)):
        raise ValueError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")
    return int(value)


def discount_factor(value: Any) -> float:
    is_number = isinstance(value, Real)
    if not (is_number and 0 <= value < 1):
        raise ValueError(f"discount must be at least 0 and less than 1, not {value!r}")
    return float(value)


def text_of(content: str | bytes) -> str:
    """The text of a file or a paste that is not too long."""
    if len(content) > MAX_FILE_BYTES:
        raise ValueError(f"this is longer than the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        return content.decode("utf-8-sig") if isinstance(content, bytes) else content
    except UnicodeDecodeError:
        raise ValueError("this is not UTF-8 text: save it again with that encoding") from None
