"""Joint-action learning with opponent models: predict the others, then best-respond."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from marl_core.compiling import helper, kernel
from marl_core.games import Game
from marl_core.learners.base import Need
from marl_core.learners.cards import Card, Line, Theory, Update, change
from marl_core.learners.joint_action import JointActionLearner
from marl_core.learners.policies import blend_in, expect, largest, make_greedy, other_seats, take
from marl_core.learners.q_learning import is_large, update_q
from marl_core.learners.settings import Rate, Setting
from marl_core.limits import MAX_STEPS
from marl_core.step import Floats, Step

EV_RULE = (
    r"Q_i(s, a) \leftarrow Q_i(s, a) + "
    r"\alpha\,[\,r_i + \gamma \max_{a_i'} EV(s', a_i') - Q_i(s, a)\,]"
)
MODELLING = (
    r"See the state $s$. With chance $\epsilon$ act at random; otherwise take "
    r"$\arg\max_{a_i} EV(s, a_i)$.",
    "See the joint action $a$, the reward $r_i$ and $s'$.",
    r"Count the others' actions in the model $\hat\pi$.",
    "Update $Q_i(s, a)$.",
)


class JALTables(NamedTuple):
    policy: Floats
    q: Floats
    model: Floats  # of the first other player
    second_model: Floats  # empty in a game of two
    visits: Floats


@helper
def jal_tables(row: Floats, step: Step) -> JALTables:
    first, second = other_seats(step.seat)
    policy, row = take(row, step.action_count)
    q, row = take(row, step.joint_count)
    model, row = take(row, step.action_counts[first])
    second_model, row = take(row, step.action_counts[second] * (step.players - 2))
    visits, row = take(row, 1)
    return JALTables(policy, q, model, second_model, visits)


@kernel
def learn_jal(memory: Floats, settings: Floats, step: Step) -> None:
    alpha, forgetting = settings
    policy, q, model, second_model, visits = jal_tables(memory[step.state], step)
    first, second = other_seats(step.seat)
    visits[0] += 1
    weight = max(1.0 / visits[0], forgetting)
    blend_in(model, step.actions[first], weight)
    blend_in(second_model, step.actions[second], weight)

    ev = step.scratch[: step.action_count]
    there = jal_tables(memory[step.next_state], step)
    expect(ev, there.q, there.model, there.second_model, step)
    step.error = update_q(q, step.joint, step.reward, largest(ev), alpha, step)
    expect(ev, q, model, second_model, step)
    make_greedy(policy, ev)


class JAL(JointActionLearner):
    id = "jal"
    title = "JAL"
    summary = "Counts what the others do in each state and best-responds to those frequencies."
    needs = (Need.ACTIONS,)
    reads = ("alpha", "forgetting")
    tables = staticmethod(jal_tables)
    learn = staticmethod(learn_jal)
    card = Card(
        rule=(
            r"EV(s, a_i) = \sum_{a_{-i}} Q_i(s, a_i, a_{-i}) \prod_{j \ne i} \hat\pi_j(s, a_j)",
            EV_RULE,
        ),
        pseudocode=MODELLING,
        source="Claus and Boutilier (1998); JAL-OM in the lecture.",
        departures="Forgetting is our addition. By default only games with episodes have a little.",
        theory=Theory("yes", "no", "no"),
    )

    forgetting: Annotated[
        Annotated[float, Field(ge=0, le=1)] | None,
        Setting(
            "λ",
            "Forgetting",
            "The least weight that the newest action gets in the model. At 0 all count alike.",
            low=1e-5,
        ),
    ] = None

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        # A model that remembers the random play of early training deadlocks the gridworld.
        return super().defaults(game, seat) | {"forgetting": 0.001 if game.episodic else 0.0}

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        counts = game.blank_step().action_counts
        first, second = other_seats(seat)
        models = {"model": 1 / counts[first], "second_model": 1 / counts[second]}
        return super().initial_tables(game, seat) | models

    def state_values(self, tables: dict[str, Floats], game: Game, seat: int) -> Floats:
        operands: list[Any] = [
            tables["q"].reshape(-1, *game.action_counts),
            [3, *range(game.players)],
        ]
        seats = (seat, *other_seats(seat))[: game.players]
        for name, whose in zip(("policy", "model", "second_model"), seats, strict=False):
            operands += [tables[name], [3, whose]]
        values: Floats = np.einsum(*operands, [3])
        return values

    def worked(self, update: Update) -> list[Line]:
        return [
            Line("It counts what the other just did.", change(r"\hat\pi", update, "model")),
            *super().worked(update),
            Line("It best-responds to its model.", change(r"\pi", update, "policy")),
        ]


class CJALTables(NamedTuple):
    policy: Floats
    ev: Floats
    q: Floats
    conditional_model: Floats  # by joint action: the chance of the others' part, given its own
    tries: Floats  # of each of its own actions


@helper
def cjal_tables(row: Floats, step: Step) -> CJALTables:
    policy, row = take(row, step.action_count)
    ev, row = take(row, step.action_count)
    q, row = take(row, step.joint_count)
    conditional_model, row = take(row, step.joint_count)
    tries, row = take(row, step.action_count)
    return CJALTables(policy, ev, q, conditional_model, tries)


@kernel
def learn_cjal(memory: Floats, settings: Floats, step: Step) -> None:
    alpha, warm_up = settings
    policy, ev, q, model, tries = cjal_tables(memory[step.state], step)
    next_value = largest(cjal_tables(memory[step.next_state], step).ev)
    step.error = update_q(q, step.joint, step.reward, next_value, alpha, step)

    # Only the model, and the value, of the action that it took can have changed.
    tries[step.action] += 1
    weight, value = 1.0 / tries[step.action], 0.0
    first, second = other_seats(step.seat)
    for b in range(step.action_counts[first]):
        for c in range(step.action_counts[second]):
            joint = step.action * step.spacing[step.seat]
            joint += b * step.spacing[first] + c * step.spacing[second]
            model[joint] += weight * ((joint == step.joint) - model[joint])
            value += model[joint] * q[joint]
    ev[step.action] = value
    if step.t + 1 >= warm_up:
        make_greedy(policy, ev)


class CJAL(JointActionLearner):
    id = "cjal"
    title = "CJAL"
    summary = "Counts what the others do given its own action, so it can notice reciprocity."
    needs = (Need.ACTIONS,)
    reads = ("alpha", "warm_up")
    tables = staticmethod(cjal_tables)
    learn = staticmethod(learn_cjal)
    card = Card(
        rule=(
            r"EV(s, a_i) = \sum_{a_{-i}} Q_i(s, a_i, a_{-i})\, \hat\pi(a_{-i} \mid s, a_i)",
            EV_RULE,
        ),
        pseudocode=("For the first $N$ steps keep to the start policy, and count.", *MODELLING),
        source="Banerjee and Sen (2007).",
        departures="The warm-up of 400 steps is our choice. In a matrix game it does not "
        "explore after that, unless you set ε.",
        theory=Theory("yes", "no", "no"),
    )

    warm_up: Annotated[
        int,
        Field(ge=0, le=MAX_STEPS),
        Setting(
            "N",
            "Warm-up",
            "How many steps it keeps to its start policy before it turns greedy.",
            low=10,
            high=100_000,
        ),
    ] = 400

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        defaults = super().defaults(game, seat)
        if game.state_count == 1:  # exploring for ever breaks the cooperation that it is known for
            return defaults | {"explore": 0.0}
        if game.episodic and not game.zero_sum and not is_large(game):
            return defaults | {"alpha": 0.1, "explore": Rate(1.0, 5_000)}
        return defaults

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        even = game.action_counts[seat] / game.blank_step().joint_count
        return super().initial_tables(game, seat) | {
            "ev": self.initial_q,
            "conditional_model": even,
        }

    def state_values(self, tables: dict[str, Floats], game: Game, seat: int) -> Floats:
        values: Floats = tables["ev"].max(axis=1)
        return values

    def worked(self, update: Update) -> list[Line]:
        words = (
            "It counts what the others did beside this action, which changes the action's value."
        )
        return [*super().worked(update), Line(words, change("EV", update, "ev"))]
