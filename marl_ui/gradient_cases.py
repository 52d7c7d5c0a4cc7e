"""The experiments of the gradient page, and a game for each case of the theorem."""

from marl_core import Experiment, games, orbits
from marl_core.games import Game, MatrixGame
from marl_core.learners import IGA, GradientAscent, WoLFIGA

STEPS = 50_000
LENGTH = 5e-4  # of a step of the integrator, for payoffs that span 1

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


def _named(name: str, row: list[list[float]], column: list[list[float]]) -> MatrixGame:
    return MatrixGame([row, column], [["Up", "Down"], ["Left", "Right"]], name)


PRESETS = {
    game.name: game
    for game in (
        games.matching_pennies(),
        _named("A lopsided orbit", [[0, 3], [1, 2]], [[3, 2], [0, 1.5]]),
        games.coordination(),
        _named("Centre outside", [[3, 1], [0, 0]], [[0, 1], [1, 0]]),
        _named("Centre on the edge", [[1, 0], [0, 1]], [[0, 2], [1, 1]]),
        _named("Constant slopes", [[3, 1], [4, 2]], [[3, 4], [1, 2]]),
    )
}


def usual(game: Game | None = None) -> Experiment:
    game = game or games.matching_pennies()
    if game.state_count > 1:
        raise ValueError("gradient ascent is defined for matrix games without a state")
    orbits.dynamics(game)
    eta = float(f"{LENGTH / max(map(game.reward_spread, (0, 1))):.2g}")
    starts = [(0.85, 0.15), (0.4, 0.6)]
    return Experiment(game, [WoLFIGA(eta=eta, start=start) for start in starts], STEPS)


def check(experiment: Experiment) -> None:
    if not all(isinstance(learner, WoLFIGA) for learner in experiment.learners):
        raise ValueError("this page shows WoLF-IGA beside IGA; try the playground")


def from_start(experiment: Experiment, start: tuple[float, float]) -> Experiment:
    pairs = zip(experiment.learners, start, strict=True)
    return experiment.but(learners=[own.but(start=(x, round(1 - x, 9))) for own, x in pairs])


def as_iga(experiment: Experiment) -> Experiment:
    settings = [dict(learner) for learner in experiment.learners]
    return experiment.but(learners=[IGA(eta=own["eta"], start=own["start"]) for own in settings])


def with_finite_step(experiment: Experiment, step: float) -> Experiment:
    """Longer steps, and fewer, so that it covers the same time."""
    settings = [dict(learner) for learner in experiment.learners]
    eta = step / max(map(experiment.game.reward_spread, (0, 1)))
    count = min(max(round(experiment.steps * settings[0]["eta"] / eta), 1), experiment.steps)
    return experiment.but(
        learners=[GradientAscent(eta=eta, start=own["start"]) for own in settings], steps=count
    )
