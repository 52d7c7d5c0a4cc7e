"""Every outcome of a game, listed by running its own `move`, for exact evaluation."""

import functools
from typing import Any

import numpy as np
from numba import types

from marl_core.checks import Refusal
from marl_core.compiling import address_of, call, for_signature, kernel
from marl_core.games.base import Game, Transitions
from marl_core.games.checking import is_built_in, playable
from marl_core.step import MOVE, STEP_TYPE, Floats, Ints, Step

MOST_OUTCOMES = 4_000_000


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
    if game.listed is not None:
        return game.listed
    move, rules, _ = playable(game)
    shape = (game.state_count, game.situations // game.state_count, game.chances)
    if not can_tabulate(game):
        raise Refusal(
            f"{game.name} has {np.prod(shape):,} outcomes; "
            f"exact answers are computed for at most {MOST_OUTCOMES:,}"
        )
    next_states, done = np.empty(shape, np.int64), np.empty(shape, bool)
    rewards, step = np.empty((game.players, *shape)), game.blank_step()
    try:
        for_signature(tabulate, _SIGNATURE)(
            address_of(move, MOVE), rules, step, next_states, done, rewards
        )
    except Refusal as refusal:
        raise Refusal(
            f"{refusal}, but {_place(step)}, it gives the next state {step.next_state} "
            f"and the rewards {step.rewards[: game.players].tolist()}"
        ) from None
    except IndexError:
        raise Refusal(f"{game.name}: move uses an index out of range {_place(step)}") from None
    table = Transitions(next_states, done, rewards, np.broadcast_to(1 / game.chances, shape))
    if not is_built_in(game):
        _check_declarations(game, table)
    return table


def _place(step: Step) -> str:
    actions = step.actions[: step.players].tolist()
    return f"in state {step.state}, with the actions {actions} and chance {step.chance}"


def _check_declarations(game: Game, table: Transitions) -> None:
    """Solvers and defaults trust these traits."""
    if table.done.any() and not game.episodic:
        raise Refusal(f"{game.name}: move sets step.done, so the game needs episodic = True")
    # In a repeated game a constant sum will do, since nobody can change how long it is paid.
    sums = table.rewards.sum(axis=0)
    left_over = np.ptp(sums) if game.repeated else np.abs(sums).max()
    if game.zero_sum and (game.players != 2 or left_over > 1e-9 * np.abs(table.rewards).max()):
        raise Refusal(f"{game.name}: zero_sum is True, but one's gain is not the other's loss")
