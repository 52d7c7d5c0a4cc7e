import numpy as np
from hypothesis import strategies as st

from marl_core import Experiment, Simulation, games, learners


def far_starts(game):
    """A start for each seat, well away from the equilibrium of pennies or rock-paper-scissors."""
    if game.action_counts[0] == 3:
        return [(0.8, 0.1, 0.1), (0.1, 0.8, 0.1)]
    return [(0.85, 0.15), (0.2, 0.8), (0.9, 0.1)][: game.players]


def always(action, count=2):
    return tuple(np.eye(count)[action])


def started(game, seated, steps=10, seed=0):
    return Simulation(Experiment(game, seated, steps, seed))


def outcome_of(game, state, actions, chance=0):
    """One step of a game's rules: next state, rewards, and whether it is over."""
    step = game.blank_step()
    step.state, step.chance = state, chance
    step.actions[: len(actions)] = actions
    step.joint = np.ravel_multi_index(actions, game.action_counts)
    game.move(game.rules, step)
    return int(step.next_state), step.rewards[: game.players].tolist(), bool(step.done)


def random_game(shape, seed=0, scale=1.0):
    return games.MatrixGame(scale * np.random.default_rng(seed).normal(size=(len(shape), *shape)))


@st.composite
def damaged(draw, originals):
    text = draw(st.sampled_from(originals))
    junk = st.one_of(st.text(',;\t\n "(){}[]-+./:0129eE', max_size=3), st.text(max_size=2))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(text)))
        text = text[:at] + draw(junk) + text[at + draw(st.integers(0, 6)) :]
    return text


GAMES_OF_EVERY_KIND = {
    "2x2": games.chicken(),
    "zero-sum 3x3": games.rock_paper_scissors(),
    "2x4": random_game((2, 4)),
    "three players": games.three_player_matching_pennies(),
    "last action": games.LastActionGame(games.prisoners_dilemma()),
    "soccer": games.soccer(),
    "gridworld": games.gridworld(),
    "pacman": games.multi_pacman(4),
    "foraging": games.foraging(4),
}
PAIRINGS = [
    (id, kind)
    for id, learner in learners.REGISTRY.items()
    for kind, game in GAMES_OF_EVERY_KIND.items()
    if not learner.objection(game)
]
