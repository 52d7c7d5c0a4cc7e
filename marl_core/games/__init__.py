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
from marl_core.games.files import parse, read
from marl_core.games.grid_soccer import Soccer, soccer
from marl_core.games.grids import Goal, GridGame, Piece
from marl_core.games.level_foraging import Foraging, foraging
from marl_core.games.matrix import LastActionGame, MatrixGame, joint_action_names, stage_game
from marl_core.games.nfg import to_nfg
from marl_core.games.ordinal import has_conflict, ordinal_2x2, random_ordinal
from marl_core.games.pacman import MultiPacman, multi_pacman
from marl_core.games.race import Gridworld, gridworld
from marl_core.games.registry import CLASSICS, from_dict
from marl_core.games.tables import to_csv
