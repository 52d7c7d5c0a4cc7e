"""A payoff table with one row for each joint action."""

import itertools
import math
import re

import numpy as np

from marl_core.checks import Refusal
from marl_core.games.cells import Row, check_width, payoffs_in
from marl_core.games.matrix import MatrixGame
from marl_core.limits import MAX_FILE_PLAYERS

PAYOFF_HEADING = re.compile("payoff|reward|utility", re.IGNORECASE)


def read_list(heading: Row, rows: list[Row]) -> MatrixGame:
    # Actions come first, then payoffs; a number in a heading says whose they are.
    order = sorted(
        range(len(heading)),
        key=lambda i: (
            bool(PAYOFF_HEADING.search(heading[i].text)),
            re.findall(r"\d", heading[i].text),
        ),
    )
    players, spellings = len(order) // 2, dict[tuple[int, str], str]()
    if players > MAX_FILE_PLAYERS:
        raise heading[-1].complaint(f"a game may have at most {MAX_FILE_PLAYERS} players")
    outcomes: dict[tuple[str, ...], list[float]] = {}
    for row in rows:
        check_width(row, len(heading))
        joint = tuple(
            spellings.setdefault((i, row[i].name.casefold()), row[i].name) for i in order[:players]
        )
        if joint in outcomes:
            raise row[0].complaint(f"the actions {', '.join(joint)} are listed twice")
        outcomes[joint] = [payoffs_in(row[i], 1)[0] for i in order[players:]]
    if not outcomes:
        raise heading[0].complaint("no payoffs follow this heading")
    names = [list(dict.fromkeys(own)) for own in zip(*outcomes, strict=True)]
    if len(outcomes) < math.prod(map(len, names)):
        missing = next(joint for joint in itertools.product(*names) if joint not in outcomes)
        raise Refusal(f"no row has the actions {', '.join(missing)}")
    payoffs = np.transpose([outcomes[joint] for joint in itertools.product(*names)])
    return MatrixGame(payoffs.reshape(len(names), *map(len, names)), names)
