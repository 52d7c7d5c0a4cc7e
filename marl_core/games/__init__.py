"""The games."""

from marl_core.games.base import Game
from marl_core.games.classics import (
    chicken,
    coordination,
    matching_pennies,
    prisoners_dilemma,
    rock_paper_scissors,
    shapley,
    stag_hunt,
    three_player_matching_pennies,
)
from marl_core.games.grid_soccer import Soccer, soccer
from marl_core.games.grids import GridGame
from marl_core.games.level_foraging import Foraging, foraging
from marl_core.games.ordinal import has_conflict, ordinal_2x2, random_ordinal
from marl_core.games.pacman import MultiPacman, multi_pacman
from marl_core.games.race import Gridworld, gridworld
from marl_core.games.matrix import LastActionGame, MatrixGame, joint_action_names, stage_game
from marl_core.games.registry import CLASSICS, from_dict

__all__ = [
    "CLASSICS",
    "Game",
    "LastActionGame",
    "MatrixGame",
    "Soccer",
    "chicken",
    "coordination",
    "from_dict",
    "joint_action_names",
    "matching_pennies",
    "prisoners_dilemma",
    "rock_paper_scissors",
    "shapley",
    "soccer",
    "stag_hunt",
    "stage_game",
    "three_player_matching_pennies",
]
