"""Gradient ascent on the expected payoff: with a finite step, IGA and WoLF-IGA.

These learners use no samples. They know their payoffs and see the others' policies.
"""

from typing import Annotated, Any, ClassVar, NamedTuple

import numpy as np
from pydantic import Field

from marl_core.compiling import helper, kernel
from marl_core.games import Game, stage_game
from marl_core.learners.base import Learner, Need
from marl_core.learners.cards import Card, Line, Theory, Update, change, number, vector
from marl_core.learners.policies import dot, expect, largest, other_seats, take
from marl_core.learners.settings import Setting, Start
from marl_core.solvers.nash import nash_equilibria
from marl_core.step import Floats, Step

SEEING = "See the others' current policies, and work out the slope of its expected payoff $V$."


class Tables(NamedTuple):
    policy: Floats
    ev: Floats  # of each action, against the others' current policies
    last_slope: Floats
    equilibrium: Floats
    payoffs: Floats


@helper
def tables(row: Floats, step: Step) -> Tables:
    policy, row = take(row, step.action_count)
    ev, row = take(row, step.action_count)
    last_slope, row = take(row, 1)
    equilibrium, row = take(row, step.action_count)
    payoffs, row = take(row, step.joint_count)
    return Tables(policy, ev, last_slope, equilibrium, payoffs)


@helper
def evaluate_actions(own: Tables, step: Step) -> None:
    first, second = other_seats(step.seat)
    counts, seen = step.action_counts, step.policies
    expect(own.ev, own.payoffs, seen[first, : counts[first]], seen[second, : counts[second]], step)


@helper
def project(policy: Floats) -> None:
    """The nearest point of the simplex: lower all chances alike, and stop each at 0."""
    cut, kept = -np.inf, 0
    for _ in range(len(policy)):
        total, above = 0.0, 0
        for chance in policy:
            total, above = total + chance * (chance > cut), above + (chance > cut)
        if above == kept:
            break
        cut, kept = (total - 1.0) / above, above
    for action in range(len(policy)):
        policy[action] = min(max(policy[action] - cut, 0.0), 1.0)


@kernel
def learn_finite(memory: Floats, settings: Floats, step: Step) -> None:
    """With two actions this is the seminar's x <- x + eta dV/dx."""
    (eta,) = settings
    own = tables(memory[step.state], step)
    evaluate_actions(own, step)
    count = step.action_count
    best = largest(own.ev)
    for action in range(count):
        # A step longer than the simplex is wide would only lose digits.
        own.policy[action] += max(eta * (own.ev[action] - best) * count / max(count - 1, 1), -2.0)
    project(own.policy)


@helper
def integrate(own: Tables, length: float, step: Step) -> None:
    """Follow dx/dt = dV/dx by the two-step Adams-Bashforth rule, which keeps an orbit closed."""
    slope = own.ev[0] - own.ev[1]
    ahead = slope if step.t == 0 else 1.5 * slope - 0.5 * own.last_slope[0]
    own.last_slope[0] = slope
    own.policy[0] = min(max(own.policy[0] + length * ahead, 0.0), 1.0)
    own.policy[1] = 1.0 - own.policy[0]


@kernel
def learn_iga(memory: Floats, settings: Floats, step: Step) -> None:
    (eta,) = settings
    own = tables(memory[step.state], step)
    evaluate_actions(own, step)
    integrate(own, eta, step)


@kernel
def learn_wolf_iga(memory: Floats, settings: Floats, step: Step) -> None:
    eta, l_min, l_max = settings
    own = tables(memory[step.state], step)
    evaluate_actions(own, step)
    step.winning = dot(own.policy, own.ev) > dot(own.equilibrium, own.ev)
    integrate(own, eta * (l_min if step.winning else l_max), step)


def reference_equilibrium(game: Game) -> tuple[Floats, ...]:
    """The equilibrium that WoLF-IGA judges winning by: the most mixed one."""
    return min(nash_equilibria(game), key=lambda profile: sum(own @ own for own in profile))


class GradientAscent(Learner):
    id = "gradient_ascent"
    title = "Gradient ascent"
    summary = "Takes a finite step up the gradient of its expected payoff."
    needs: ClassVar[tuple[Need, ...]] = (Need.POLICIES, Need.PAYOFFS, Need.ONE_STATE)
    reads: ClassVar[tuple[str, ...]] = ("eta",)
    tables = staticmethod(tables)
    learn = staticmethod(learn_finite)
    card = Card(
        rule=(r"x \leftarrow x + \eta\, \frac{\partial V(x, y)}{\partial x}",),
        pseudocode=(SEEING, r"Step $\eta$ up the slope, and go back to the nearest valid policy."),
        source="Singh, Kearns and Mansour (2000).",
        departures="With more than two actions, it projects the step onto the simplex.",
        theory=Theory("yes", "no", "yes"),
    )

    eta: Annotated[
        Annotated[float, Field(ge=0, le=1e150)] | None,
        Setting(
            "η",
            "Step size",
            "How far the policy moves for each unit of slope.",
            low=1e-6,
            high=0.1,
            per_payoff=True,
        ),
    ] = None
    start: Start = None

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        return {"eta": float(f"{1e-4 / game.reward_spread(seat):.2g}")}

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        return {"policy": self.start, "payoffs": stage_game(game).payoffs[seat].ravel()}

    def worked(self, update: Update) -> list[Line]:
        words = "Against the others' policies, each of its actions has this expected payoff."
        stepped = rf"\eta = {number(update.rates['eta'])}, \quad " + change(
            r"\pi", update, "policy"
        )
        return [
            Line(words, f"EV = {vector(update.after['ev'])}"),
            Line(
                "The policy steps up that slope. What was really played does not matter.", stepped
            ),
        ]


class IGA(GradientAscent):
    id = "iga"
    title = "IGA"
    summary = "Gradient ascent in the limit of infinitely small steps."
    needs: ClassVar[tuple[Need, ...]] = (*GradientAscent.needs, Need.TWO_PLAYERS, Need.TWO_ACTIONS)
    learn = staticmethod(learn_iga)
    card = Card(
        rule=(r"\frac{dx}{dt} = \frac{\partial V(x, y)}{\partial x} = u\,y + r_{12} - r_{22}",),
        pseudocode=(SEEING, r"Follow the slope for a time $\eta$, staying between 0 and 1."),
        source=GradientAscent.card.source,
        departures="A computer cannot take infinitely small steps: a second-order integrator "
        "(Adams-Bashforth) follows the path, so that orbits stay closed.",
        theory=Theory("yes", "mean payoffs only", "yes"),
    )

    def defaults(self, game: Game, seat: int) -> dict[str, Any]:
        return {"eta": float(f"{2e-5 / game.reward_spread(seat):.2g}")}


Pace = Annotated[float, Field(gt=0, le=1000)]


class WoLFIGA(IGA):
    id = "wolf_iga"
    title = "WoLF-IGA"
    summary = "IGA that moves slowly while it beats its equilibrium strategy, and fast when not."
    needs = (*IGA.needs, Need.EQUILIBRIUM)
    judges_winning = True
    reads = ("eta", "l_min", "l_max")
    learn = staticmethod(learn_wolf_iga)
    card = Card(
        rule=(
            r"\frac{dx}{dt} = \ell\, \frac{\partial V(x, y)}{\partial x}",
            r"\ell = \ell_{\min} \text{ if } V(x, y) > V(x^e, y), \text{ else } \ell_{\max}",
        ),
        pseudocode=(
            SEEING,
            "It is winning if its policy earns more than its equilibrium strategy $x^e$ would.",
            r"Follow the slope at the pace $\ell_{\min}$ if winning, else $\ell_{\max}$.",
        ),
        source="Bowling and Veloso (2002).",
        departures="It is integrated as IGA is. Of several equilibria it judges by the most mixed.",
        theory=Theory("yes", "yes", "yes"),
    )

    l_min: Annotated[
        Pace, Setting("ℓmin", "Pace when winning", "Multiplies η while winning.", low=0.1, high=10)
    ] = 1.0
    l_max: Annotated[
        Pace, Setting("ℓmax", "Pace when losing", "Multiplies η while losing.", low=0.1, high=10)
    ] = 1.5

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        equilibrium = reference_equilibrium(game)[seat]
        return super().initial_tables(game, seat) | {"equilibrium": equilibrium}

    def worked(self, update: Update) -> list[Line]:
        values, stepped = super().worked(update)
        now, safe = (update.before[name] @ update.after["ev"] for name in ("policy", "equilibrium"))
        words, sign, pace = ("Winning", ">", "min") if update.winning else ("Losing", r"\le", "max")
        judged = Line(
            f"**{words}:** it compares its policy with its equilibrium strategy.",
            rf"V(x, y) = {number(now)} {sign} V(x^e, y) = {number(safe)} \quad\Rightarrow\quad "
            rf"\ell_{{\{pace}}} = {number(update.rates[f'l_{pace}'])}",
        )
        return [values, judged, stepped]
