"""Reading a game from a file or from pasted text."""

import os
from pathlib import Path

from marl_core.checks import Refusal, shown, text_of
from marl_core.games.matrix import MatrixGame
from marl_core.games.nfg import read_nfg
from marl_core.games.stochastic import StochasticGame
from marl_core.games.stochastic_files import read_json, read_npz
from marl_core.games.tables import read_table
from marl_core.limits import MAX_FILE_BYTES


def parse(content: str | bytes) -> MatrixGame | StochasticGame:
    """The game in a payoff table or Gambit's .nfg format, or a stochastic one in JSON or .npz."""
    if isinstance(content, bytes) and content.startswith(b"PK") and b".npy" in content:
        return read_npz(content)
    text = text_of(content)
    if text.lstrip().startswith("{"):
        return read_json(text)
    return read_nfg(text) if text.lstrip()[:4].upper().strip() == "NFG" else read_table(text)


def read(path: str | os.PathLike[str]) -> MatrixGame | StochasticGame:
    """The game in a .nfg, .csv, .tsv, .txt, .json or .npz file."""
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
