"""IGA beside WoLF-IGA on the unit square."""

from typing import Annotated, Any, Self

from pydantic import Field

from marl_core import Experiment, Refusal, Run, orbits, outcomes
from marl_core.learners import IGA, GradientAscent, WoLFIGA
from marl_exhibits import presets
from marl_exhibits.display import Display, Pick
from marl_exhibits.kinds.of_experiments import OfExperiment, runs_table
from marl_exhibits.scenes import spaces
from marl_exhibits.scenes.gradients import gradients, running_mean
from marl_exhibits.tasks import Results, RunOf, Stages
from marl_exhibits.words import listed, rounded

Chance = Annotated[float, Field(ge=0, le=1)]
MOST_STARTS = 5

CASES = {
    "orbit": "u and u′ have opposite signs and the centre is inside: **IGA orbits for ever**, "
    "and only its mean payoffs converge.",
    "centre_outside": "u and u′ have opposite signs, but the centre is outside: the ellipse runs "
    "into an edge, and **both converge**.",
    "centre_on_edge": "u and u′ have opposite signs, and the centre is on the edge: **both "
    "converge** to an equilibrium on that edge.",
    "saddle": "u and u′ have the same sign, so the paths fly apart along a saddle: **both "
    "converge**, and the start decides where.",
    "drift": "u or u′ is 0, so one player's slope never changes: **both converge** on the edge.",
}


def _from_start(experiment: Experiment, start: tuple[float, ...]) -> Experiment:
    pairs = zip(experiment.learners, start, strict=True)
    return experiment.but(learners=[own.but(start=(x, round(1 - x, 9))) for own, x in pairs])


def _as_iga(experiment: Experiment) -> Experiment:
    return experiment.but(learners=[presets.as_kind(IGA, own) for own in experiment.learners])


def _with_finite_step(experiment: Experiment, step: float) -> Experiment:
    """Longer steps, and fewer, so that it covers the same time."""
    settings = [dict(learner) for learner in experiment.learners]
    eta = step / max(map(experiment.game.reward_spread, (0, 1)))
    count = min(max(round(experiment.steps * settings[0]["eta"] / eta), 1), experiment.steps)
    return experiment.but(
        learners=[GradientAscent(eta=eta, start=own["start"]) for own in settings], steps=count
    )


class Gradient(OfExperiment):
    kind = "gradient"
    title = "Gradient ascent"

    earlier: Annotated[tuple[tuple[Chance, Chance], ...], Field(max_length=MOST_STARTS)] = ()
    finite: Chance = 0.0  # a step of plain gradient ascent, for payoffs that span 1

    def resolved(self) -> dict[str, Any]:
        presets.gradient(self.experiment.game)
        if not all(isinstance(learner, WoLFIGA) for learner in self.experiment.learners):
            raise Refusal("this page shows WoLF-IGA beside IGA; try the playground")
        return {}

    @property
    def case(self) -> str:
        """Which case of the theorem the game falls under, as Markdown."""
        u, u_prime, _, case = orbits.dynamics(self.experiment.game)
        return f"u = {u:.3g} and u′ = {u_prime:.3g}. {CASES[case]}"

    def work(self) -> Stages:
        wolves = [*(_from_start(self.experiment, own) for own in self.earlier), self.experiment]
        finite = [_with_finite_step(self.experiment, self.finite)] if self.finite else []
        return [[RunOf(own) for own in (*map(_as_iga, wolves), *wolves, *finite)]]

    def display(self, results: Results) -> Display:
        [tasks], count = self.work(), len(self.earlier) + 1
        if len(runs := results.of_all(tasks)) < len(tasks):
            return Display()
        plain, wolf, finite = runs[:count], runs[count : 2 * count], runs[2 * count :]
        names = [f"{who}, start {n + 1}" for who in ("IGA", "WoLF-IGA") for n in range(count)]
        return Display(
            _sentence(plain[-1], wolf[-1]),
            gradients(plain, wolf, finite),
            table=lambda: runs_table(zip([*names, "finite step"], runs, strict=False)),
            pick=self._with_start,
            hint="Click to add a start.",
        )

    def _with_start(self, pick: Pick) -> Self:
        latest = tuple(dict(learner)["start"][0] for learner in self.experiment.learners)
        start = tuple(round(chance, 2) for chance in pick["point"])
        earlier = (*self.earlier, latest)[-MOST_STARTS:]
        return self.but(experiment=_from_start(self.experiment, start), earlier=earlier)


def _sentence(plain: Run, wolf: Run) -> str:
    scale = wolf.experiment.game.reward_spread(0)
    swings = [max(outcomes.swing(run, seat) for seat in (0, 1)) for run in (plain, wolf)]
    means = listed(rounded(running_mean(plain, seat)[-1], scale) for seat in (0, 1))
    x, y = spaces.point(wolf.policies)[-1]
    return (
        f"Late in the run IGA's policies move by {swings[0]:.2f}, with mean payoffs of {means}. "
        f"WoLF-IGA's move by {swings[1]:.2f}, and end at ({x:.2f}, {y:.2f})."
    )
