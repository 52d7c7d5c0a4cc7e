"""Regret matching (Hart and Mas-Colell): switch to actions that it wishes it had played.

Regret (j, k) is how much more it would have earned, per step so far, by playing k
whenever it played j.
"""

from typing import Annotated, Any, NamedTuple

from pydantic import Field

from marl_core.compiling import helper, kernel
from marl_core.games import Game, stage_game
from marl_core.learners.base import Learner, Need
from marl_core.learners.cards import Card, Line, Theory, Update, change, vector
from marl_core.learners.policies import joint_if, take
from marl_core.learners.settings import Setting, Start
from marl_core.step import Floats, Step

NEARLY_PURE = "It switches ever more rarely: the mix shows in its play over time, not at one step."


class Tables(NamedTuple):
    policy: Floats
    regrets: Floats  # [played * actions + instead]
    reward_range: Floats
    payoffs: Floats  # known to the 2000 form only


@helper
def tables(row: Floats, step: Step) -> Tables:
    policy, row = take(row, step.action_count)
    regrets, row = take(row, step.action_count * step.action_count)
    reward_range, row = take(row, 2)
    payoffs, row = take(row, step.joint_count)
    return Tables(policy, regrets, reward_range, payoffs)


@helper
def fade(regrets: Floats, step: Step) -> float:
    """Make room in the time averages for one more step, and return that step's weight."""
    weight = 1.0 / (step.t + 1)
    for entry in range(len(regrets)):
        regrets[entry] *= 1.0 - weight
    return float(weight)


@helper
def match_regrets(own: Tables, inertia: float, tremble: float, step: Step) -> None:
    """Leave the last action j for k with a chance in proportion to regret (j, k)."""
    count, (low, high) = step.action_count, own.reward_range
    most = 1.0 / max(count - 1, 1)
    per_regret = most / max(inertia * (high - low), 1e-300)  # 1 / mu
    staying = 1.0
    for k in range(count):
        if k != step.action:
            switch = min(max(own.regrets[step.action * count + k], 0.0) * per_regret, most)
            own.policy[k] = (1.0 - tremble) * switch + tremble / count
            staying -= own.policy[k]
    own.policy[step.action] = max(staying, 0.0)


@kernel
def learn_from_actions(memory: Floats, settings: Floats, step: Step) -> None:
    (inertia,) = settings
    own = tables(memory[step.state], step)
    weight = fade(own.regrets, step)
    for k in range(step.action_count):
        instead = own.payoffs[joint_if(k, step)]
        own.regrets[step.action * step.action_count + k] += weight * (instead - step.reward)
    match_regrets(own, inertia, 0.0, step)


@kernel
def learn_from_rewards(memory: Floats, settings: Floats, step: Step) -> None:
    inertia, delta, gamma = settings
    own = tables(memory[step.state], step)
    count, played = step.action_count, step.action
    # Measured from the middle of its range, a reward adds least noise to the estimates.
    reward = step.reward - (own.reward_range[0] + own.reward_range[1]) / 2
    earned = fade(own.regrets, step) * reward
    for other in range(count):
        if other != played:
            own.regrets[other * count + played] += earned * own.policy[other] / own.policy[played]
            own.regrets[played * count + other] -= earned
    match_regrets(own, inertia, delta * (step.t + 1.0) ** -gamma, step)


class RegretLearner(Learner):
    jumps = True
    tables = staticmethod(tables)

    inertia: Annotated[
        float,
        Field(ge=1, le=1e6),
        Setting(
            "μ",
            "Inertia",
            "How reluctant it is to switch, as a multiple of the least that the theory allows.",
            low=1,
            high=100,
        ),
    ] = 1.1
    start: Start = None

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        return {"policy": self.start, "reward_range": game.reward_ranges[seat]}

    def worked(self, update: Update) -> list[Line]:
        count = len(update.before["policy"])
        old, new = (
            t["regrets"].reshape(count, -1)[update.action] for t in (update.before, update.after)
        )
        return [
            Line(
                "Its regrets for having played this action j, and not each action k, change.",
                rf"R(j, \cdot):\ {vector(old)} \to {vector(new)}",
            ),
            Line("It leaves j in proportion to positive regret.", change(r"\pi", update, "policy")),
        ]


class RegretMatching2000(RegretLearner):
    id = "regret_matching_2000"
    title = "Regret matching (2000)"
    summary = "Sees the others' actions, so it knows exactly what each alternative would have paid."
    needs = (Need.ACTIONS, Need.PAYOFFS, Need.ONE_STATE)
    reads = ("inertia",)
    learn = staticmethod(learn_from_actions)
    card = Card(
        rule=(
            r"R(j, k) = \frac1t \sum_{\tau:\, a_i^\tau = j} "
            r"[\,u_i(k, a_{-i}^\tau) - u_i(j, a_{-i}^\tau)\,]",
            r"\pi(k) = \max(R(j, k), 0) / \mu \quad \text{for each } k \ne j",
        ),
        pseudocode=(
            r"Draw an action $j$ from $\pi$, and see the others' actions.",
            "For each $k$, add what it would have paid above $j$ to $R(j, k)$.",
            r"Set $\pi(k)$ from the regret; $j$ keeps the rest.",
        ),
        source="Hart and Mas-Colell (2000).",
        departures="μ is the inertia times the spread of its payoffs times (actions − 1).",
        theory=Theory("yes", "joint play only", "yes", NEARLY_PURE),
    )

    def initial_tables(self, game: Game, seat: int) -> dict[str, Any]:
        payoffs = stage_game(game).payoffs[seat].ravel()
        return super().initial_tables(game, seat) | {"payoffs": payoffs}


class RegretMatching(RegretLearner):
    id = "regret_matching"
    title = "Regret matching (2001)"
    summary = "Sees only its own rewards, and estimates its regrets by trying every action."
    needs = (Need.ONE_STATE,)
    reads = ("inertia", "delta", "gamma")
    learn = staticmethod(learn_from_rewards)
    card = Card(
        rule=(
            r"R(j, k) = \frac1t \Big[ \sum_{\tau:\, a_i^\tau = k} "
            r"\frac{\pi^\tau(j)}{\pi^\tau(k)} r_i^\tau "
            r"- \sum_{\tau:\, a_i^\tau = j} r_i^\tau \Big]",
            r"\pi(k) = (1 - d) \min\left(\frac{\max(R(j, k), 0)}{\mu}, \frac{1}{m - 1}\right) "
            r"+ \frac{d}{m}, \quad d = \delta / t^g",
        ),
        pseudocode=(
            r"Draw one of its $m$ actions, $j$, from $\pi$, and see its own reward.",
            "Update the estimated regrets, weighting the reward by how unlikely $j$ was.",
            r"Set $\pi(k)$ from the regret and a tremble; $j$ keeps the rest.",
        ),
        source="Hart and Mas-Colell (2001).",
        departures="Rewards count from the middle of their range, which lowers the noise. "
        "The defaults of δ and g are our choice.",
        theory=Theory("yes", "joint play only", "yes", NEARLY_PURE),
    )

    delta: Annotated[
        float,
        Field(gt=0, le=1),
        Setting("δ", "Trembles", "The share of random play at the first step.", low=0.001),
    ] = 0.1
    gamma: Annotated[
        float,
        Field(ge=0, le=1),
        Setting(
            "g",
            "Fading of trembles",
            "Random play falls as δ / t^g. The theory needs g below 0.25.",
            scale="linear",
        ),
    ] = 0.2
