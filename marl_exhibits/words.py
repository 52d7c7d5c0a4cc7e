"""Words and numbers for the page. What a user typed stays text."""

import re
from collections.abc import Iterable

_WOULD_LINK = re.compile(r"(:|@|www)(?=\S)", re.IGNORECASE)


def plain(text: object) -> str:
    """Safe inside Markdown. An invisible joiner keeps addresses and :emoji: from being spotted."""
    unlinked = _WOULD_LINK.sub("\\1\u2060", " ".join(str(text).split()))
    return re.sub(r"([\\`*_\[\]<>#$~|&!])", r"\\\1", unlinked)


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]


def short(value: float) -> str:
    """Three digits at most, as 0.00005, 2.5, 20k or 1M."""
    for size, letter in ((1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1e3 * size:
            return f"{value / size:.3g}{letter}"
    if 1e-7 <= abs(value) < 1e-3:
        return f"{float(f'{value:.3g}'):.10f}".rstrip("0")
    return f"{value + 0.0:.3g}"


def rounded(value: float, scale: float = 1.0) -> str:
    """To a hundredth of `scale`, or near it, so that noise is not shown as digits."""
    unit = 10 ** (int(f"{scale:e}".partition("e")[2]) - 2)
    return f"{round(value / unit) * unit + 0.0:.6g}".replace("-", "−")


def mixture(chances: Iterable[float], names: Iterable[str]) -> str:
    used = [(chance, name) for chance, name in zip(chances, names, strict=True) if chance > 1e-6]
    if len(used) == 1:
        return used[0][1]
    return " + ".join(f"{chance:.3g} {name}" for chance, name in used)


def listed(words: Iterable[str]) -> str:
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last
