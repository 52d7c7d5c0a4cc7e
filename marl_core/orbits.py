"""Which case of the gradient-ascent theorem a 2 x 2 game falls under."""

from typing import Literal, NamedTuple

from marl_core.checks import Refusal
from marl_core.games import Game, stage_game

Case = Literal["orbit", "centre_outside", "centre_on_edge", "saddle", "drift"]


class Dynamics(NamedTuple):
    """dx/dt = u y + b and dy/dt = u' x + b', where x and y are the chances of first actions."""

    u: float
    u_prime: float
    centre: tuple[float, float] | None  # where both slopes vanish, if that is one point
    case: Case


def dynamics(game: Game) -> Dynamics:
    if game.action_counts != (2, 2):
        raise Refusal("the theorem is about games of two players with two actions each")
    ((r11, r12), (r21, r22)), ((c11, c12), (c21, c22)) = stage_game(game).payoffs.tolist()
    u, u_prime = r11 - r12 - r21 + r22, c11 - c12 - c21 + c22
    if abs(u) <= 1e-12 * game.reward_spread(0) or abs(u_prime) <= 1e-12 * game.reward_spread(1):
        return Dynamics(u, u_prime, None, "drift")
    centre = ((c22 - c21) / u_prime, (r22 - r12) / u)
    if (u > 0) == (u_prime > 0):
        return Dynamics(u, u_prime, centre, "saddle")
    margin = min(*centre, 1 - max(centre))
    if abs(margin) <= 1e-12:
        return Dynamics(u, u_prime, centre, "centre_on_edge")
    return Dynamics(u, u_prime, centre, "orbit" if margin > 0 else "centre_outside")
