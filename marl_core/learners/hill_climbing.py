"""Policy hill-climbing, plain and with "win or learn fast" (Bowling and Veloso, 2002)."""

from typing import Annotated, Any, ClassVar, NamedTuple

from pydantic import Field

from marl_core.compiling import helper, kernel
from marl_core.games import Game
from marl_core.learners.cards import Card, Line, Theory, Update, change, number
from marl_core.learners.policies import count_equal, dot, largest, take
from marl_core.learners.q_learning import Q_RULE, ValueLearner, is_large, update_q
from marl_core.learners.settings import Rate, Schedule, Setting
from marl_core.step import Floats, Step

CLIMB_RULE = (
    r"\pi(s, a) \leftarrow \pi(s, a) - \min\left(\pi(s, a), \frac{\delta}{|A_i| - 1}\right)",
    r"\text{for each worse action; the best one gains the sum}",
)
ACTING = (
    r"See the state $s$. With chance $\epsilon$ act at random; otherwise draw from $\pi(s)$.",
    "See $r_i$ and $s'$, and update $Q_i(s, a_i)$.",
)


class Tables(NamedTuple):
    policy: Floats
    q: Floats
    average_policy: Floats
    visits: Floats


@helper
def tables(row: Floats, step: Step) -> Tables:
    policy, row = take(row, step.action_count)
    q, row = take(row, step.action_count)
    average_policy, row = take(row, step.action_count)
    visits, row = take(row, 1)
    return Tables(policy, q, average_policy, visits)


@helper
def climb(policy: Floats, q: Floats, delta: float) -> None:
    """Each worse action gives up to delta / (|A| - 1); the greedy ones share the sum."""
    best = largest(q)
    most = delta / max(len(policy) - 1, 1)
    given = 0.0
    for action in range(len(policy)):
        loss = min(policy[action], most) * (q[action] < best)
        policy[action] -= loss
        given += loss
    gain = given / count_equal(q, best)
    for action in range(len(policy)):
        policy[action] = min(policy[action] + gain * (q[action] == best), 1.0)


@helper
def update(memory: Floats, step: Step, alpha: float, delta_w: float, delta_l: float) -> None:
    policy, q, average_policy, visits = tables(memory[step.state], step)
    next_value = largest(tables(memory[step.next_state], step).q)
    step.error = update_q(q, step.action, step.reward, next_value, alpha, step)

    visits[0] += 1
    weight = 1.0 / visits[0]
    for action in range(len(policy)):
        average_policy[action] += weight * (policy[action] - average_policy[action])

    step.winning = dot(policy, q) > dot(average_policy, q)
    climb(policy, q, delta_w if step.winning else delta_l)


@kernel
def learn_phc(memory: Floats, settings: Floats, step: Step) -> None:
    alpha, delta = settings
    update(memory, step, alpha, delta, delta)


@kernel
def learn_wolf(memory: Floats, settings: Floats, step: Step) -> None:
    alpha, delta_w, ratio = settings
    update(memory, step, alpha, delta_w, ratio * delta_w)


class PHC(ValueLearner):
    id = "phc"
    title = "PHC"
    summary = "Keeps a mixed policy and nudges it towards the best Q-value, always at one pace."
    reads: ClassVar[tuple[str, ...]] = ("alpha", "delta")
    tables = staticmethod(tables)
    learn = staticmethod(learn_phc)
    card = Card(
        rule=(Q_RULE, *CLIMB_RULE),
        pseudocode=(*ACTING, r"Move $\pi(s)$ a step $\delta$ towards the best action."),
        source="Bowling and Veloso (2002).",
        departures="Best actions that tie share the gain. The default schedules are our own.",
        theory=Theory("yes", "no", "yes"),
    )

    delta: Annotated[
        Schedule | None,
        Setting(
            "δ",
            "Policy step",
            "How much probability moves to the best action in one step. For WoLF this is "
            "δw, the step while winning.",
            "rate",
            low=1e-6,
            high=0.1,
        ),
    ] = None

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        if game.episodic and game.zero_sum:
            alpha, delta, ratio = Rate(1.0, 50_000), Rate(0.01, 100_000), 4
        elif game.episodic and is_large(game):
            return super().defaults(game, seat) | {"delta": 0.01, "ratio": 4}
        elif game.episodic:
            alpha, delta, ratio = Rate(0.1, 5_000), Rate(0.001, 10_000), 4
        elif game.state_count > 1:
            alpha, delta, ratio = Rate(0.1, 100_000), Rate(0.001, 10_000), 4
        elif game.players > 2:
            alpha, delta, ratio = Rate(0.1, 100_000), Rate(0.01, 100), 3
        else:
            alpha, delta, ratio = Rate(0.01, 1_000_000), Rate(5e-5, 20_000), 2
        return {"alpha": alpha, "delta": delta, "ratio": ratio, "explore": 0.05, "initial_q": 0.0}

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        return super().initial_tables(game, seat) | {"average_policy": self.start}

    def worked(self, update: Update) -> list[Line]:
        climbed = Line(
            "The policy moves towards the best Q-value.", change(r"\pi", update, "policy")
        )
        return [*super().worked(update), self.pace(update), climbed]

    def pace(self, update: Update) -> Line:
        return Line(
            "Winning or losing, its step is the same.", rf"\delta = {number(update.rates['delta'])}"
        )


class WoLFPHC(PHC):
    id = "wolf_phc"
    title = "WoLF-PHC"
    summary = "PHC that steps cautiously while it beats its own average policy, and fast when not."
    judges_winning = True
    reads = ("alpha", "delta", "ratio")
    learn = staticmethod(learn_wolf)
    card = Card(
        rule=(
            Q_RULE,
            r"\bar\pi(s) \leftarrow \bar\pi(s) + (\pi(s) - \bar\pi(s)) / C(s)",
            r"\delta = \delta_w \text{ if } \sum_a \pi(s, a) Q_i(s, a) > "
            r"\sum_a \bar\pi(s, a) Q_i(s, a), \text{ else } \delta_l",
            *CLIMB_RULE,
        ),
        pseudocode=(
            *ACTING,
            r"Count the visit in $C(s)$, and update the average policy $\bar\pi(s)$.",
            r"It is winning if $\pi$ beats $\bar\pi$: take $\delta_w$, else $\delta_l$.",
            r"Move $\pi(s)$ by that step towards the best action.",
        ),
        source=PHC.card.source,
        departures=PHC.card.departures,
        theory=Theory("yes", "yes", "yes", "Its convergence rests on experiments, not on a proof."),
    )

    ratio: Annotated[
        Annotated[float, Field(gt=0, le=1000)] | None,
        Setting(
            "δl / δw",
            "WoLF ratio",
            "How many times faster it learns while losing. At 1 it is plain PHC.",
            low=0.5,
            high=16,
        ),
    ] = None

    def pace(self, update: Update) -> Line:
        q, delta = update.after["q"], update.rates["delta"]
        now, average = update.before["policy"] @ q, update.after["average_policy"] @ q
        if update.winning:
            words = (
                "**Winning:** its policy is worth more than its average policy, so it goes slowly."
            )
            sign, pace = ">", rf"\delta_w = {number(delta)}"
        else:
            words = (
                "**Losing:** its policy is worth no more than its average policy, so it hurries."
            )
            sign, pace = r"\le", rf"\delta_l = {number(delta * update.rates['ratio'])}"
        return Line(
            words,
            rf"\pi \cdot Q = {number(now)} {sign} \bar\pi \cdot Q = {number(average)}"
            rf"\quad\Rightarrow\quad {pace}",
        )
