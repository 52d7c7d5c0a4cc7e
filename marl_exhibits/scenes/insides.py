"""A learner's tables over time."""

from collections.abc import Iterator

import numpy as np

from marl_core import Experiment, Run, games
from marl_core.learners.joint_action import JointActionLearner
from marl_core.learners.policies import other_seats
from marl_core.step import Floats
from marl_exhibits.scenes.charts import action_lines, chart, heat_map, joint_map, line
from marl_exhibits.scenes.palette import SHAPES, player_color
from marl_exhibits.scenes.runs import smoothed
from marl_exhibits.scenes.scene import Panel, Scene, column, row, scene
from marl_exhibits.scenes.spaces import subject_of

TITLES = {
    "policy": "Policy",
    "q": "Q-values",
    "ev": "Expected value of each action",
    "average_policy": "Average policy",
    "values": "Value of the stage game",
    "joint_policy": "Correlated equilibrium",
    "conditional_model": "Model, given its own action",
    "regrets": "Regrets",
    "model": "Opponent model",
}
BOOKKEEPING = {"visits", "tries", "payoffs", "reward_range", "last_slope", "equilibrium"}
BOOKKEEPING |= {"later_policy", "worst_opponent", "values"}


def title_of(table: str) -> str:
    return TITLES.get(table, table.replace("_", " ").capitalize())


def entry_names(experiment: Experiment, seat: int, table: str, width: int) -> list[str]:
    game = experiment.game
    actions, joints = game.action_names[seat], games.joint_action_names(game)
    if table in ("model", "second_model"):
        return list(game.action_names[other_seats(seat)[table == "second_model"]])
    if table == "regrets":
        return [f"{played} → {instead}" for played in actions for instead in actions]
    if width == len(actions):
        return list(actions)
    if width == len(joints):
        return joints
    if width == game.players * len(joints):
        return [f"Q{player + 1}({joint})" for player in range(game.players) for joint in joints]
    return [str(entry + 1) for entry in range(width)]


def _legible(run: Run, seat: int) -> Floats:
    """A policy that flips would fill its chart with ink, so it is averaged over a longer time."""
    if not run.outruns_samples(seat) or np.abs(np.diff(run.trails[seat], axis=0)).sum() < 40:
        return run.trails[seat]
    return np.transpose([smoothed(chances, over=100) for chances in run.trails[seat].T])


def _tables(run: Run, seat: int) -> Iterator[Panel]:
    game, learner = run.experiment.game, run.experiment.learners[seat]
    actions, joints = game.action_names[seat], run.joint_counts.shape[1]
    tables = run.tables(seat) | {"policy": _legible(run, seat)}
    for name, values in tables.items():
        width = values.shape[1]
        if name in BOOKKEEPING or not width:
            continue
        if name == "q" and isinstance(learner, JointActionLearner):
            whose = range(game.players) if width > joints else [seat]
            for player, own in zip(whose, np.split(values, len(whose), axis=1), strict=True):
                if player == seat or joints <= 9:
                    title = f"Stage game: Q of {game.player_names[player]}"
                    yield joint_map(title, game, own, color=player_color(player))
        elif name in ("model", "second_model"):
            other = other_seats(seat)[name == "second_model"]
            lines = action_lines(values, game.action_names[other])
            real = action_lines(_legible(run, other), [""] * width)
            title = f"Model of {game.player_names[other]} (dashed: real)"
            yield chart(title, lines + [own | {"dashed": True} for own in real], (0, 1))
        elif name == "regrets":
            titles = {"rowTitle": "It played", "columnTitle": "It could have played"}
            yield heat_map("Regrets", values, actions, actions, color=player_color(seat), **titles)
        elif width == len(actions):
            within = (0, 1) if name.endswith("policy") else None
            averaged = name == "policy" and values is not run.trails[seat]
            yield chart(
                title_of(name) + ", averaged" * averaged, action_lines(values, actions), within
            )
        elif width == joints:
            yield joint_map(title_of(name), game, values.round(3))


def joint_shares(run: Run) -> Floats:
    counts = np.cumsum(run.joint_counts, axis=0)
    shares: Floats = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    return shares


def insides(run: Run, seat: int) -> Scene:
    game, learners = run.experiment.game, run.experiment.learners
    shares = joint_shares(run).round(3)
    panels = [*_tables(run, seat), joint_map("Share of play so far", game, shares)]

    valuing = [own for own in range(game.players) if "q" in run.tables(own)]
    if valuing:
        labels = {own: f"{own + 1}: {learners[own].title}" for own in valuing}
        noise = [
            line(smoothed(run.target_errors[own]), player_color(own), label, shape=SHAPES[own])
            for own, label in labels.items()
        ]
        panels.append(
            chart("Noise in targets", noise, including=[0, game.reward_spread(seat) / 10])
        )
    half = (len(panels) + 1) // 2
    layout = column(row(*panels[:half]), row(*panels[half:]))
    return scene(layout, run.steps, subject=subject_of(run.experiment))
