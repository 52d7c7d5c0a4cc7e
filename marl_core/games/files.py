"""Reading a matrix game from a file or from pasted text."""

import os
from pathlib import Path

from marl_core.checks import Refusal, shown, text_of
from marl_core.games.matrix import MatrixGame
from marl_core.games.nfg import read_nfg
from marl_core.games.tables import read_table
from marl_core.limits import MAX_FILE_BYTES


def parse(content: str | bytes) -> MatrixGame:
    """The game in a payoff table, or in Gambit's .nfg format."""
    text = text_of(content)
    return read_nfg(text) if text.lstrip()[:4].upper().strip() == "NFG" else read_table(text)


def read(path: str | os.PathLike[str]) -> MatrixGame:
    """The game in a .nfg, .csv, .tsv or .txt file."""
    try:
        with Path(path).open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise Refusal(f"cannot read {path}: {error.strerror}") from None
    except (TypeError, ValueError):
        raise Refusal(f"{shown(path)} is not the path of a file") from None
    try:
        return parse(content)
    except Refusal as refusal:
        raise Refusal(f"{Path(path).name}: {refusal}") from None
