"""Gradient ascent on the unit square: the field, the quadrants and the paths."""

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np

from marl_core import Run, orbits, outcomes, solvers
from marl_core.games import Game
from marl_core.learners.gradient_ascent import reference_equilibrium
from marl_core.step import Floats
from marl_exhibits.scenes import spaces
from marl_exhibits.scenes.charts import chart, line
from marl_exhibits.scenes.palette import player_color
from marl_exhibits.scenes.scene import Scene, column, row, scene


def _slopes(game: Game, points: Floats) -> Floats:
    profile = [np.stack([chance, 1 - chance], axis=-1) for chance in points.T]
    return np.stack(
        [solvers.action_values(game, seat, profile) @ [1, -1] for seat in (0, 1)], axis=1
    )


def _field(game: Game) -> Floats:
    points = np.array(list(itertools.product(np.linspace(0.08, 0.92, 8), repeat=2)))
    slopes = _slopes(game, points)
    arrows = 0.1 * slopes / max(np.hypot(*slopes.T).max(), 1e-300)
    return np.hstack([points - arrows / 2, arrows])


def _quadrants(game: Game) -> list[dict[str, Any]]:
    """A player wins where its slope points away from its equilibrium strategy."""
    equilibrium = spaces.point(reference_equilibrium(game))
    centre = np.clip(orbits.dynamics(game).centre or equilibrium, 0, 1)
    regions = []
    for x, y in itertools.product((0, 1), repeat=2):
        if min(abs(centre - (x, y))) < 0.05:
            continue
        middle = np.add(centre, (x, y)) / 2
        first, second = (middle - equilibrium) * _slopes(game, middle[None])[0] > 0
        words = [["both lose", "2 wins"], ["1 wins", "both win"]][int(first)][int(second)]
        regions.append(
            {
                "corners": [centre.tolist(), [x, centre[1]], [x, y], [centre[0], y]],
                "color": player_color(int(second)) if first != second else "other",
                "label": {
                    "text": words,
                    "at": [abs(x - 0.02), abs(y - 0.04)],
                    "room": abs(x - centre[0]),
                },
            }
        )
    return regions


def running_mean(run: Run, seat: int) -> Floats:
    payoffs = solvers.expected_payoffs(run.experiment.game, run.policies)[seat]
    means: Floats = np.cumsum(payoffs) / np.arange(1, len(payoffs) + 1)
    return means


def gradients(plain: Sequence[Run], wolf: Sequence[Run], finite: Sequence[Run]) -> Scene:
    """A run for each start. The charts follow the latest."""
    game = wolf[0].experiment.game
    paid = solvers.expected_payoffs(game, reference_equilibrium(game))
    has_one = len(outcomes.equilibria(game)) == 1
    means = [[running_mean(runs[-1], seat) for seat in (0, 1)] for runs in (plain, wolf)]
    halves = []
    for title, runs, color, own in [
        ("IGA", plain, "other", means[0]),
        ("WoLF-IGA", wolf, "joint", means[1]),
    ]:
        trails = [
            {
                "points": spaces.point(run.policies),
                "color": color,
                "shape": "circle",
                **spaces.losing(run, 0),
            }
            for run in runs
        ]
        if runs is plain:
            style = {"color": "ghost", "still": {"alpha": 0.8}}
            trails += [{"points": spaces.point(run.policies), **style} for run in finite]
        regions = _quadrants(game) if runs is wolf else []
        square = spaces.joint_space(game, title, trails, field=_field(game), regions=regions)
        lines = [line(own[seat], player_color(seat), game.player_names[seat]) for seat in (0, 1)]
        levels = [{"y": value, "label": ""} for value in paid] if has_one else []
        payoffs = chart("Mean payoff so far", lines, including=means, levels=levels)
        halves.append(column(square | {"click": "joint", "weight": 3}, payoffs))

    legend = spaces.legend(wolf[-1])
    legend += [{"label": "finite step", "color": "ghost", "width": 1}] * bool(finite)
    legend += [
        {"label": "equilibrium payoff", "color": "ink", "dashed": True, "width": 1}
    ] * has_one
    subject = [spaces.subject_of(run.experiment) for run in wolf], game.to_dict()
    return scene(row(*halves), wolf[0].steps, legend, subject, reserve=222)
