"""Scripted opponents, for asking "what if the other one plays like this?"."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from marl_core.compiling import helper, kernel
from marl_core.games import Game
from marl_core.learners.base import Learner, Need
from marl_core.learners.cards import Card
from marl_core.learners.fixed import Scripted, tables
from marl_core.learners.policies import make_pure, other_seats, take
from marl_core.learners.settings import Policy, Setting, Start
from marl_core.limits import MAX_STEPS
from marl_core.step import Floats, Step


def _always(game: Game, seat: int, action: int) -> Floats:
    count = game.action_counts[seat]
    policy: Floats = np.eye(count)[action % count]
    return policy


@kernel
def copy_opponent(memory: Floats, _settings: Floats, step: Step) -> None:
    opponent, _ = other_seats(step.seat)
    make_pure(tables(memory[step.next_state], step).policy, step.actions[opponent])


class TitForTat(Scripted):
    id = "tit_for_tat"
    title = "Tit-for-tat"
    summary = "Opens with its first action, then copies what the first other player just did."
    needs = (Need.ACTIONS, Need.SAME_ACTIONS, Need.REPEATED)
    jumps = True
    learn = staticmethod(copy_opponent)
    card = Card(
        (), ("Play the action that the other played last.",), "Rapoport, in Axelrod (1980)."
    )

    start: Start = None

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        return {"start": _always(game, seat, 0)}


@kernel
def next_in_cycle(memory: Floats, settings: Floats, step: Step) -> None:
    (hold,) = settings
    action = (step.t + 1) // int(hold) % step.action_count
    make_pure(tables(memory[step.next_state], step).policy, action)


class Cycle(Scripted):
    id = "cycle"
    title = "Cycle"
    summary = "Plays its actions in turn, whatever happens."
    needs = (Need.REPEATED,)
    jumps = True
    reads = ("hold",)
    learn = staticmethod(next_in_cycle)
    card = Card((), ("Play each action for a while, then the next.",), "A moving target.")

    hold: Annotated[
        int,
        Field(ge=1, le=MAX_STEPS),
        Setting(
            "", "Steps on each action", "How long it stays before it moves on.", low=1, high=1e6
        ),
    ] = 1

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        return {"policy": _always(game, seat, 0)}


class SwitcherTables(NamedTuple):
    policy: Floats
    later_policy: Floats


@helper
def switcher_tables(row: Floats, step: Step) -> SwitcherTables:
    policy, row = take(row, step.action_count)
    later_policy, row = take(row, step.action_count)
    return SwitcherTables(policy, later_policy)


@kernel
def switch_when_due(memory: Floats, settings: Floats, step: Step) -> None:
    (when,) = settings
    if step.t < when * step.horizon <= step.t + 1:
        for state in range(len(memory)):
            policy, later_policy = switcher_tables(memory[state], step)
            for action in range(len(policy)):
                policy[action] = later_policy[action]


class Switcher(Learner):
    id = "switcher"
    title = "Switcher"
    summary = "Plays one fixed policy, then changes to another without warning."
    reads = ("when",)
    tables = staticmethod(switcher_tables)
    learn = staticmethod(switch_when_due)
    card = Card((), (r"Draw from $\pi$ until the switch, then from $\pi'$.",), "A moving target.")

    before: Annotated[
        Policy | None, Setting("π", "Policy before", "How it plays at first.", "policy")
    ] = None
    after: Annotated[
        Policy | None, Setting("π′", "Policy after", "How it plays from the switch on.", "policy")
    ] = None
    when: Annotated[
        float,
        Field(gt=0, le=1),
        Setting("", "Switch at", "As a share of the run's steps.", low=0.05, scale="linear"),
    ] = 0.5

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        even = 0.3 / game.action_counts[seat]
        return {
            "before": even + 0.7 * _always(game, seat, 0),
            "after": even + 0.7 * _always(game, seat, 1),
        }

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        return {"policy": self.before, "later_policy": self.after}
