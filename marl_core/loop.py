"""The one loop: any game, any two or three learners.

All that it needs to go on lives in its arguments, so a run can stop after any step and
resume with the same result.
"""

from typing import Any

import numba
import numpy as np
from numba import types

from marl_core.chance import random
from marl_core.compiling import call, helper, kernel
from marl_core.learners.policies import draw
from marl_core.limits import MAX_PLAYERS
from marl_core.step import STEP_TYPE, Floats, Ints, Step

Address = int  # of a kernel

COURSE = np.dtype(
    [
        ("chances", "i8"),
        ("time_limit", "i8"),  # 0 for none
        ("draw_chance", "f8"),  # of cutting the episode short, at each step
        ("acts_itself", "u1", MAX_PLAYERS),  # else the loop samples from its policy
        ("shares_signal", "?"),
        ("shares_policies", "?"),
        ("watched_state", "i8"),
        ("counter", "u8"),  # of the random numbers
        ("episode_steps", "i8"),
        ("sample", "i8"),  # the one being filled
    ],
    align=True,
)

# Sums over the steps since the sample before, then the last of those steps.
SAMPLE = np.dtype(
    [
        ("rewards", "f8", MAX_PLAYERS),
        ("squared_errors", "f8", MAX_PLAYERS),
        ("winning", "f8", MAX_PLAYERS),
        ("finished", "i8"),
        ("cut_short", "i8"),
        ("state", "i8"),
        ("joint", "i8"),
        ("next_state", "i8"),
    ],
    align=True,
)


@helper
def rate_at(schedule: Floats, t: int) -> float:
    """A schedule is (start, 1 / half-life, whether the decay is geometric)."""
    half_lives = t * schedule[1]
    if schedule[2]:
        return float(schedule[0] * np.exp2(-half_lives))
    return float(schedule[0] / (1.0 + half_lives))


@helper
def choose(
    seat: int, act: Address, memory: Floats, now: Floats, schedules: Floats, step: Step, course: Any
) -> None:
    for index in range(len(now)):
        if schedules[seat, index, 1]:
            now[index] = rate_at(schedules[seat, index], step.t)
    step.seat, step.action_count = seat, step.action_counts[seat]
    step.explore, step.luck = now[0], random(course)
    policy = memory[step.state, : step.action_count]
    if course.acts_itself[seat]:
        call(act, memory, now[1:], step)
    else:
        step.actions[seat] = draw(policy, step.luck, step.explore)
    step.joint += step.actions[seat] * step.spacing[seat]
    if course.shares_policies:
        for action in range(len(policy)):
            step.policies[seat, action] = policy[action]


@helper
def update(seat: int, learn: Address, memory: Floats, now: Floats, step: Step, sample: Any) -> None:
    step.seat, step.action_count = seat, step.action_counts[seat]
    step.action, step.reward = step.actions[seat], step.rewards[seat]
    step.error, step.winning = 0.0, False
    call(learn, memory, now[1:], step)
    step.errors[seat], step.winners[seat] = step.error, step.winning
    sample.rewards[seat] += step.reward
    sample.squared_errors[seat] += step.error * step.error
    sample.winning[seat] += step.winning


@helper
def add_policy(seat: int, row: Floats, sums: Floats, step: Step) -> None:
    for action in range(step.action_counts[seat]):
        sums[seat, action] += row[action]


@kernel
def play(
    until: int,
    step: Step,
    course: Any,
    move: Address,
    rules: Floats,
    starts: Ints,
    acts: tuple[Address, ...],
    learns: tuple[Address, ...],
    memories: tuple[Floats, ...],
    settings: tuple[Floats, ...],
    schedules: Floats,
    sample_steps: Ints,
    samples: Any,
    snapshots: tuple[Floats, ...],
    policy_sums: Floats,
    joint_counts: Floats,
) -> None:
    """Play and learn until `step.t` reaches `until`.

    The seats are written out, because looping over a tuple costs a jump for each item.
    """
    three, watched = step.players == 3, course.watched_state
    while step.t < until:
        sample, sums = samples[course.sample], policy_sums[course.sample]
        if course.episode_steps == 0:
            step.next_state = starts[int(random(course) * len(starts))]
        step.state, step.joint = step.next_state, 0
        if course.shares_signal:
            step.signal = random(course)

        choose(0, acts[0], memories[0], settings[0], schedules, step, course)
        choose(1, acts[1], memories[1], settings[1], schedules, step, course)
        add_policy(0, memories[0][watched], sums, step)
        add_policy(1, memories[1][watched], sums, step)
        if three:
            choose(2, acts[2], memories[2], settings[2], schedules, step, course)
            add_policy(2, memories[2][watched], sums, step)
        joint_counts[course.sample, step.joint] += 1

        if course.chances > 1:
            step.roll = random(course)
            step.chance = int(step.roll * course.chances)
        call(move, rules, step)

        update(0, learns[0], memories[0], settings[0], step, sample)
        update(1, learns[1], memories[1], settings[1], step, sample)
        if three:
            update(2, learns[2], memories[2], settings[2], step, sample)

        step.t += 1
        course.episode_steps += 1
        if step.done:
            sample.finished += 1
            course.episode_steps = 0
        elif course.episode_steps == course.time_limit or (
            course.draw_chance > 0 and random(course) < course.draw_chance
        ):
            sample.cut_short += 1
            course.episode_steps = 0

        if step.t == sample_steps[course.sample]:
            sample.state, sample.joint, sample.next_state = step.state, step.joint, step.next_state
            for seat in range(step.players):
                for cell, value in enumerate(memories[seat][watched]):
                    snapshots[seat][course.sample, cell] = value
            course.sample += 1


def _each_seat(kind: Any) -> Any:
    return types.UniTuple(kind, MAX_PLAYERS)


_vector, _table, _stack = types.float64[::1], types.float64[:, ::1], types.float64[:, :, ::1]
SIGNATURE = types.void(
    *(types.int64, STEP_TYPE, numba.from_dtype(COURSE)),
    *(types.int64, _vector, types.int64[::1]),
    *(_each_seat(types.int64), _each_seat(types.int64)),
    *(_each_seat(_table), _each_seat(_vector), _stack),
    *(types.int64[::1], numba.from_dtype(SAMPLE)[::1], _each_seat(_table), _stack, _table),
)
