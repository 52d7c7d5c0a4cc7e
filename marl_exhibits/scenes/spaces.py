"""Policies as paths, beside the equilibria: in a square, a cube, triangles or stacked areas."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from marl_core import Experiment, Run, outcomes, solvers
from marl_core.games import Game
from marl_core.step import Floats
from marl_exhibits.scenes.charts import chart
from marl_exhibits.scenes.palette import SHAPES, action_color, player_color
from marl_exhibits.scenes.scene import Panel

START = {"label": "start", "shape": "circle", "color": "ink", "hollow": True}
EQUILIBRIUM = {"label": "Nash equilibrium", "shape": "star", "color": "truth"}


def is_joint(game: Game) -> bool:
    """With two actions each, one point holds everybody's policy."""
    return set(game.action_counts) == {2}


def point(policies: Sequence[Floats]) -> Floats:
    return np.stack([policy[..., 0] for policy in policies], axis=-1)


def losing(run: Run, seat: int) -> dict[str, Any]:
    judges = run.experiment.learners[seat].judges_winning
    return {"losing": run.winning[seat] < 0.5} if judges else {}


def _sets(game: Game, state: int) -> list[tuple[Floats, Floats]]:
    return (
        solvers.equilibrium_sets(outcomes.equilibria_in(game, state)) if game.players == 2 else []
    )


def joint_space(
    game: Game, title: str, trails: list[dict[str, Any]], state: int = 0, **more: Any
) -> Panel:
    sets = [
        {
            "corners": [[x[i, 0], y[j, 0]] for i, j in ((0, 0), (0, -1), (-1, -1), (-1, 0))],
            "color": "truth",
        }
        for x, y in _sets(game, state)
        if len(x) + len(y) > 2
    ]
    names = zip(game.player_names, game.action_names, strict=True)
    wording = "{}'s chance of {}" if game.players == 2 else "{}: {}"
    return {
        "type": "space",
        "shape": "square" if game.players == 2 else "cube",
        "title": title,
        "labels": [wording.format(player, actions[0]) for player, actions in names],
        "marks": [
            {"at": point(one).tolist(), "color": "truth"}
            for one in outcomes.equilibria_in(game, state)
        ],
        "sets": sets,
        "trails": trails,
        **more,
    }


def _around(corners: Floats) -> list[list[float]]:
    """In order around their middle, so that they outline a polygon."""
    x, y = (corners - corners.mean(axis=0))[:, :2].T
    return [corners[index].tolist() for index in np.argsort(np.arctan2(y, x))]


def _triangle(
    run: Run, seats: list[int], title: str, behind: list[tuple[Run, Any]], state: int
) -> Panel:
    game = run.experiment.game
    trails = [
        {"points": other.trails[seat], "color": player_color(seat), "still": style}
        for other, style in behind
        for seat in seats
    ]
    for seat in seats:
        look = {"color": player_color(seat), "shape": SHAPES[seat]}
        trails.append({"points": run.trails[seat], **look, **losing(run, seat)})
    return {
        "type": "space",
        "shape": "triangle",
        "title": title,
        "labels": game.action_names[seats[0]],
        "marks": [
            {"at": one[seats[0]].tolist(), "color": "truth"}
            for one in outcomes.equilibria_in(game, state)
        ],
        "sets": [
            {"corners": _around(both[seats[0]]), "color": "truth"}
            for both in _sets(game, state)
            if len(both[seats[0]]) > 1
        ],
        "clouds": [
            {"points": np.unique(run.policies[seat].round(2), axis=0), "color": player_color(seat)}
            for seat in seats
            if run.outruns_samples(seat)
        ],
        "trails": trails,
        "click": ",".join(map(str, seats)),
    }


def _areas(run: Run, seat: int, title: str, state: int) -> Panel:
    game = run.experiment.game
    tops = np.cumsum(run.trails[seat], axis=1)
    lines = [
        {"low": top - chance, "high": top, "color": action_color(action), "label": name}
        for action, (name, top, chance) in enumerate(
            zip(game.action_names[seat], tops.T, run.trails[seat].T, strict=True)
        )
    ]
    levels = []
    if outcomes.equilibria_in(game, state):
        nearest = (
            outcomes.distances(game, run.trails, state)[:, outcomes.ending(run)]
            .mean(axis=1)
            .argmin()
        )
        borders = np.unique(np.cumsum(outcomes.equilibria_in(game, state)[nearest][seat]).round(6))
        levels = [{"y": y, "label": ""} for y in borders if 0 < y < 1]
    return chart(title, lines, (0, 1), stacked=True, levels=levels, color=player_color(seat))


def shares_triangle(game: Game, state: int = 0) -> bool:
    """Whether the players have the same three actions, and the same equilibrium strategies."""
    alike = game.action_counts[0] == 3 and len(set(game.action_names)) == 1
    return alike and all(np.allclose(one, one[0]) for one in outcomes.equilibria_in(game, state))


def spaces(
    run: Run,
    title: str,
    color: str = "joint",
    behind: list[tuple[Run, Any]] | None = None,
    state: int = 0,
) -> list[Panel]:
    """The picture that fits the game. Runs `behind` stand still, each in its own style."""
    game, behind = run.experiment.game, behind or []
    seats = list(range(game.players))
    if is_joint(game):
        trails = [
            {"points": point(r.trails), "color": color, "still": style} for r, style in behind
        ]
        trails.append(
            {"points": point(run.trails), "color": color, "shape": "circle", **losing(run, 0)}
        )
        cloud = {"points": np.unique(point(run.policies).round(2), axis=0), "color": color}
        clouds = [cloud] if any(map(run.outruns_samples, seats)) else []
        return [joint_space(game, title, trails, state, clouds=clouds, click="joint")]
    if shares_triangle(game, state):
        return [_triangle(run, seats, title, behind, state)]
    return [
        _triangle(run, [seat], name, behind, state) | {"color": player_color(seat)}
        if game.action_counts[seat] == 3
        else _areas(run, seat, f"{name}'s policy", state)
        for seat, name in enumerate(game.player_names)
    ]


def legend(run: Run, color: str = "joint", state: int = 0) -> list[dict[str, Any]]:
    game, learners = run.experiment.game, run.experiment.learners
    joint, has_paths = is_joint(game), is_joint(game) or 3 in game.action_counts
    entries: list[dict[str, Any]] = [
        {"label": name, "shape": SHAPES[seat], "color": player_color(seat)}
        for seat, name in enumerate(game.player_names)
        if not joint
    ]
    is_solved = bool(outcomes.equilibria_in(game, state))
    if has_paths:
        entries += [START, EQUILIBRIUM] if is_solved else [START]
    if not joint and set(game.action_counts) != {3} and is_solved:
        entries.append({"label": "nearest equilibrium", "color": "ink", "dashed": True, "width": 1})
    if has_paths and any(learner.judges_winning for learner in learners[: 1 if joint else None]):
        who, ink = ("Player 1 ", color) if joint else ("", "ink")
        entries.append({"label": f"{who}losing: fast", "color": ink, "width": 3.2})
        entries.append({"label": f"{who}winning: slow", "color": ink, "width": 1.1})
    if run.steps[1] > 1 and any(map(run.outruns_samples, range(game.players))):
        window = f"lines are means over {run.steps[1]:,} steps"
        entries.append(
            {
                "label": f"dots are policies, {window}" if has_paths else window,
                "color": "ink",
                "width": 1,
            }
        )
    return entries


def started_at(experiment: Experiment, pick: dict[str, Any]) -> Experiment:
    """The experiment with a start moved to a click: in a shared triangle, the nearer one."""
    clicked = np.round(pick["point"], 2)

    def path(seat: int) -> str | None:
        settings = experiment.learners[seat].settings().items()
        return next((name for name, about in settings if about.kind == "policy"), None)

    if pick["panel"] == "joint":
        starts = {seat: (chance, round(1 - chance, 2)) for seat, chance in enumerate(clicked)}
    else:
        seats = [seat for seat in map(int, pick["panel"].split(",")) if path(seat)]
        seats.sort(
            key=lambda s: np.abs(getattr(experiment.learners[s], path(s) or "") - clicked).sum()
        )
        starts = {seat: tuple(clicked / clicked.sum()) for seat in seats[:1]}
    for seat, start in starts.items():
        if path(seat):
            experiment = experiment.with_setting(f"p{seat + 1}.{path(seat)}", start)
    return experiment


def subject_of(experiment: Experiment) -> object:
    """What a change of plays from the beginning: the game, the learners or their starts."""
    return experiment.game, [(own.id, dict(own).get("start")) for own in experiment.learners]
