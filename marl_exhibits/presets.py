"""How each page would play a game, before the user changes anything."""

from collections.abc import Sequence

import numpy as np

from marl_core import Experiment, games, learners, training
from marl_core.games import Game
from marl_core.learners import PHC, Rate, WoLFPHC
from marl_core.simulation import check_memory

MAX_EDITED_ACTIONS = 8
MAX_APP_STEPS = 200_000_000
MAX_APP_DISCOUNT = 0.999
SPIRAL_GAMES = ("rock_paper_scissors", "matching_pennies", "three_player_matching_pennies")


def far_start(game: Game, seat: int) -> tuple[float, ...]:
    """Each player leans hard towards another action."""
    count = game.action_counts[seat]
    start = np.full(count, 0.2 / max(count - 1, 1))
    start[seat % count] = 0.8 if count > 1 else 1.0
    return tuple(start.tolist())


def check_small(game: Game) -> None:
    if game.episodic:
        raise ValueError(f"{game.name} has a page of its own; this one shows matrix games")
    if game.players > 3 or max(game.action_counts) > MAX_EDITED_ACTIONS:
        raise ValueError(
            f"the app shows games of 2 or 3 players with up to {MAX_EDITED_ACTIONS} actions each, "
            f"and this one is {' x '.join(map(str, game.action_counts))}; the library takes more"
        )


def check_showable(experiment: Experiment) -> None:
    if experiment.steps > MAX_APP_STEPS:
        raise ValueError(f"the app runs at most {MAX_APP_STEPS:,} steps; the library runs more")
    if experiment.game.discount > MAX_APP_DISCOUNT:
        raise ValueError(
            f"the app takes discounts up to {MAX_APP_DISCOUNT}; the library takes more"
        )
    if not experiment.game.episodic:
        check_small(experiment.game)
    check_memory(experiment)


def usual_steps(game: Game, seated: Sequence[learners.Learner]) -> int:
    """A policy that creeps needs long; one that jumps is only a blur in a long run."""
    if game.episodic:
        return training.usual_steps(game)
    creeps = any(learner.card.theory and not learner.jumps for learner in seated)
    return 500_000 if creeps or game.state_count > 1 else 50_000


def reseated(experiment: Experiment, seated: Sequence[learners.Learner]) -> Experiment:
    """The length follows the learners, unless the user has chosen it."""
    game, steps = experiment.game, experiment.steps
    is_usual = steps == usual_steps(game, experiment.learners)
    return experiment.but(learners=seated, steps=usual_steps(game, seated) if is_usual else steps)


def playground(game: Game | None = None) -> Experiment:
    game = game or games.rock_paper_scissors()
    check_small(game)
    seated = [WoLFPHC(start=far_start(game, seat)) for seat in range(game.players)]
    return Experiment(game, seated, usual_steps(game, seated))


def spirals(game: Game | None = None) -> Experiment:
    """A small step that decays slowly makes the spiral long enough to watch."""
    experiment = playground(game).but(steps=1_000_000)
    if experiment.game not in [games.CLASSICS[id]() for id in SPIRAL_GAMES]:
        raise ValueError("this page shows pennies and rock-paper-scissors; try the playground")
    if experiment.game.players == 3:
        return experiment
    delta, ratio = (3e-5, 2) if experiment.game.action_counts[0] == 3 else (2e-5, 1.5)
    slow = Rate(delta, half_life=200_000)
    return experiment.with_setting("all.delta", slow).with_setting("all.ratio", ratio)


def as_phc(learner: learners.Learner) -> PHC:
    return PHC(**{name: value for name, value in learner if name != "ratio"})


def without_wolf(experiment: Experiment) -> Experiment:
    return experiment.but(learners=[as_phc(learner) for learner in experiment.learners])


def carried_over(experiment: Experiment, usual: Experiment) -> Experiment:
    """The same kinds of learner in another game, with the settings that suit that game."""
    seated = list(usual.learners)
    for seat, old in enumerate(experiment.learners[: len(seated)]):
        if not old.objection(usual.game):
            start = {"start": dict(seated[seat])["start"]} if old.card.theory else {}
            seated[seat] = type(old)(**start)
    return reseated(usual.but(seed=experiment.seed), seated)


def soccer(game: Game | None = None) -> Experiment:
    game = game or games.soccer()
    if not isinstance(game, games.Soccer):
        raise ValueError("this page shows soccer alone")
    return Experiment(game, [learners.MinimaxQ(), learners.QLearning()])


def gridworld(game: Game | None = None) -> Experiment:
    game = game or games.gridworld()
    if not game.episodic or isinstance(game, games.Soccer):
        raise ValueError(f"{game.name} has a page of its own; this one shows the grid worlds")
    learner = WoLFPHC() if isinstance(game, games.Gridworld) else learners.JAL()
    return Experiment(game, [learner] * game.players, training.usual_steps(game))


def anywhere(game: Game | None = None) -> Experiment:
    """A blank, for a page whose experiments come from lessons."""
    game = game or games.matching_pennies()
    return Experiment(game, [learners.Fixed()] * game.players)


def page_for(game: Game) -> str:
    if isinstance(game, games.Soccer):
        return "soccer"
    return "gridworlds" if game.episodic else "playground"
