"""Every outcome of a game, listed by running its own `move`, for exact evaluation."""

import functools
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from marl_core.checks import Refusal
from marl_core.compiling import address_of, call, for_signature, kernel
from marl_core.games.base import Game
from marl_core.step import MOVE, STEP_TYPE, Floats, Ints, Step

MOST_OUTCOMES = 4_000_000


class Transitions(NamedTuple):
    """Each is indexed [state, joint action, chance], and chances are equally likely."""

    next_states: Ints
    done: NDArray[np.bool_]
    rewards: Floats  # with the player as a first axis


@kernel
def tabulate(
    move: int,
    rules: Floats,
    step: Step,
    next_states: Ints,
    done: Any,
    rewards: Floats,
) -> None:
    for state, joint, chance in np.ndindex(next_states.shape):
        step.state, step.joint, step.chance = state, joint, chance
        for seat in range(step.players):
            step.actions[seat] = joint // step.spacing[seat] % step.action_counts[seat]
        call(move, rules, step)
        next_states[state, joint, chance], done[state, joint, chance] = step.next_state, step.done
        for seat in range(step.players):
            rewards[seat, state, joint, chance] = step.rewards[seat]


_SIGNATURE = types.void(
    *(types.int64, types.float64[::1], STEP_TYPE),
    *(types.int64[:, :, ::1], types.boolean[:, :, ::1], types.float64[:, :, :, ::1]),
)


def can_tabulate(game: Game) -> bool:
    return game.situations * game.chances <= MOST_OUTCOMES


@functools.lru_cache(maxsize=2)
def transitions(game: Game) -> Transitions:
    shape = (game.state_count, game.situations // game.state_count, game.chances)
    if not can_tabulate(game):
        raise Refusal(
            f"{game.name} has {np.prod(shape):,} outcomes; "
            f"exact answers are computed for at most {MOST_OUTCOMES:,}"
        )
    table = Transitions(
        np.empty(shape, np.int64), np.empty(shape, bool), np.empty((game.players, *shape))
    )
    move = address_of(game.move, MOVE)
    for_signature(tabulate, _SIGNATURE)(move, game.rules, game.blank_step(), *table)
    return table
