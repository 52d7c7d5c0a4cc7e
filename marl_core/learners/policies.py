"""Small operations on tables and policies that learners share.

They are loops that create no array, which makes them several times as fast as NumPy's.
"""

from marl_core.compiling import helper
from marl_core.step import Floats, Step


@helper
def largest(values: Floats) -> float:
    best = values[0]
    for index in range(1, len(values)):
        best = max(best, values[index])
    return float(best)


@helper
def dot(policy: Floats, values: Floats) -> float:
    total = 0.0
    for action in range(len(policy)):
        total += policy[action] * values[action]
    return total


@helper
def count_equal(values: Floats, value: float) -> int:
    count = 0
    for index in range(len(values)):
        count += values[index] == value
    return count


@helper
def make_greedy(policy: Floats, values: Floats) -> None:
    """All weight on the best action; ties share it, so none is favoured."""
    best = largest(values)
    share = 1.0 / count_equal(values, best)
    for action in range(len(policy)):
        policy[action] = share * (values[action] == best)


@helper
def make_pure(policy: Floats, chosen: int) -> None:
    for action in range(len(policy)):
        policy[action] = action == chosen


@helper
def blend_in(frequencies: Floats, seen: int, weight: float) -> None:
    """Move observed frequencies a share `weight` of the way towards one observation."""
    for index in range(len(frequencies)):
        frequencies[index] += weight * ((index == seen) - frequencies[index])


@helper
def other_seats(seat: int) -> tuple[int, int]:
    """In seat order. In a game of two, the second is the silent seat with one action."""
    return int(seat == 0), 2 - int(seat == 2)


@helper
def joint_if(action: int, step: Step) -> int:
    """The joint action of this step, had the learner taken `action` instead."""
    return int(step.joint + (action - step.action) * step.spacing[step.seat])


@helper
def expect(values: Floats, table: Floats, first: Floats, second: Floats, step: Step) -> None:
    """EV(a) = sum over the others' actions of table(a, a_-i) times the chance of each.

    `first` and `second` are the policies of `other_seats`.
    """
    first_seat, second_seat = other_seats(step.seat)
    for action in range(step.action_count):
        value = 0.0
        for b in range(len(first)):
            joint = action * step.spacing[step.seat] + b * step.spacing[first_seat]
            if step.players == 2:
                value += table[joint] * first[b]
                continue
            for c in range(len(second)):
                value += table[joint + c * step.spacing[second_seat]] * first[b] * second[c]
        values[action] = value
