"""Fictitious play (Brown, 1951): best-respond to how the others have played so far."""

from typing import Any, NamedTuple

from marl_core.compiling import helper, kernel
from marl_core.games import Game, stage_game
from marl_core.learners.base import Learner, Need
from marl_core.learners.cards import Card, Line, Theory, Update, change
from marl_core.learners.policies import joint_if, make_greedy, take
from marl_core.learners.settings import Start
from marl_core.step import Floats, Step


class Tables(NamedTuple):
    policy: Floats
    ev: Floats  # what each action would have paid on average
    payoffs: Floats


@helper
def tables(row: Floats, step: Step) -> Tables:
    policy, row = take(row, step.action_count)
    ev, row = take(row, step.action_count)
    payoffs, row = take(row, step.joint_count)
    return Tables(policy, ev, payoffs)


@kernel
def learn(memory: Floats, _settings: Floats, step: Step) -> None:
    policy, ev, payoffs = tables(memory[step.state], step)
    for action in range(step.action_count):
        instead = payoffs[joint_if(action, step)]
        ev[action] += (instead - ev[action]) / (step.t + 1)
    make_greedy(policy, ev)


class FictitiousPlay(Learner):
    id = "fictitious_play"
    title = "Fictitious play"
    summary = "Knows its payoffs, and best-responds to the frequencies of the others' past actions."
    needs = (Need.ACTIONS, Need.PAYOFFS, Need.ONE_STATE)
    jumps = True
    tables = staticmethod(tables)
    learn = staticmethod(learn)
    card = Card(
        rule=(r"EV(a_i) = \frac1t \sum_{\tau \le t} u_i(a_i, a_{-i}^\tau)",),
        pseudocode=(
            r"Take $\arg\max_{a_i} EV(a_i)$, and see the others' actions.",
            "Add what each action would have paid against them to its average $EV$.",
        ),
        source="Brown (1951).",
        departures="With three players it responds to the others' joint frequencies.",
        theory=Theory("yes", "frequencies only", "no"),
    )

    start: Start = None

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        return {"policy": self.start, "payoffs": stage_game(game).payoffs[seat].ravel()}

    def worked(self, update: Update) -> list[Line]:
        return [
            Line("Each action's average takes in this round.", change("EV", update, "ev")),
            Line("It plays the best of them.", change(r"\pi", update, "policy")),
        ]
