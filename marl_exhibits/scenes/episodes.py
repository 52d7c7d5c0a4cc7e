"""Episodes on a board: through the checkpoints of training, or in a match."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from marl_core import Experiment, Run, solvers
from marl_core.games import Game, Soccer
from marl_core.games.transitions import can_tabulate, transitions
from marl_core.step import Floats
from marl_core.training import Checkpoint, Episodes
from marl_exhibits.scenes import pieces
from marl_exhibits.scenes.charts import action_lines, chart, line
from marl_exhibits.scenes.palette import SHAPES, player_color
from marl_exhibits.scenes.runs import smoothed
from marl_exhibits.scenes.scene import Panel, Scene, column, row, scene
from marl_exhibits.tasks import Contest

STEPS_A_SECOND = 3.5


def _captions(game: Game, steps: Any) -> list[str]:
    captions, score, episode, length = [], [0, 0], 1, 0
    for step in steps:
        length += 1
        if isinstance(game, Soccer):
            words = f"A {score[0]} : {score[1]} B" + " · no goal, so a new game" * int(
                step["cut_short"]
            )
            score[int(step["rewards"][1] > 0)] += int(step["finished"])
        else:
            words = f"Episode {episode} · step {length}" + " · out of time" * int(step["cut_short"])
        captions.append(words)
        if step["finished"] or step["cut_short"]:
            episode, length = episode + 1, 0
    return captions


def board(game: Game, title: str, chapters: Sequence[Episodes]) -> Panel:
    steps = np.concatenate([chapter.steps for chapter in chapters])
    ends = zip(steps["next_state"].tolist(), steps["finished"].tolist(), strict=True)
    return pieces.empty_board(game, title) | {
        "cells": np.array(
            [pieces.cells_of(game, state) for state in steps["state"].tolist()], float
        ),
        "next": np.array([pieces.cells_of(game, *end) for end in ends], float),
        "chances": np.vstack([np.hstack(chapter.policies) for chapter in chapters]),
        "captions": [words for chapter in chapters for words in _captions(game, chapter.steps)],
    }


def line_up(experiment: Experiment) -> str:
    names = zip(experiment.game.player_names, experiment.learners, strict=True)
    return " · ".join(f"{player}: {learner.title}" for player, learner in names)


def optimum(game: Game) -> list[dict[str, Any]]:
    """The level to draw for the shortest episodes, where that can be computed."""
    if not can_tabulate(game):
        return []
    shortest = solvers.shortest_episode(game)
    return [{"y": shortest, "label": f"shortest possible: {shortest:.2f}"}]


def _curves(experiment: Experiment, checkpoints: Sequence[Checkpoint]) -> Panel:
    game = experiment.game
    axis = {"x": np.array([own.step for own in checkpoints]), "span": (0, experiment.steps)}
    axis["xTitle"] = "steps of training"

    def series(name: str) -> Floats:
        return np.array([own.scores[name] for own in checkpoints])

    def both(name: str) -> list[dict[str, Any]]:
        return [
            line(series(f"{name}{seat + 1}"), player_color(seat), player, shape=SHAPES[seat])
            for seat, player in enumerate(game.player_names[:2])
        ]

    if game.zero_sum:
        perfect = [{"y": 0, "label": "perfect play"}], [{"y": 50, "label": "perfect play"}]
        worst = chart(
            "Worst-case value", both("worst_case"), including=[0.1], levels=perfect[0], **axis
        )
        won = chart(
            "% won against its best response", both("won"), (0, 60), levels=perfect[1], **axis
        )
        return column(worst, won)
    best = optimum(game)
    lengths = [line(series("episode_length"), "joint")]
    length = chart("Steps in an episode", lengths, including=[0], levels=best, **axis)
    return column(length, chart("Reward in an episode", both("reward"), including=[0], **axis))


def timeline(experiment: Experiment, checkpoints: Sequence[Checkpoint]) -> Scene:
    game, lengths = experiment.game, [len(own.episodes.steps) for own in checkpoints]
    curves = _curves(experiment, checkpoints)
    played = board(game, line_up(experiment), [own.episodes for own in checkpoints])
    return scene(
        row(played | {"weight": 1.7 if game.zero_sum else 1.25}, curves),
        np.repeat([own.step for own in checkpoints], lengths),
        pieces.legend(game),
        subject=hash(experiment),
        chapters=np.cumsum([0, *lengths[:-1]]).tolist(),
        rate=STEPS_A_SECOND,
    )


def after(run: Run, played: Episodes) -> Scene:
    """Episodes of a run's last policies, beside what the run recorded."""
    game, charts, rewards = run.experiment.game, [], []
    for seat, name in enumerate(game.player_names):
        color, trail = player_color(seat), run.trails[seat]
        lines = action_lines(trail, game.action_names[seat], [trail])
        title = f"{name}'s chances in the watched state"
        charts.append(chart(title, lines, (0, 1), x=run.steps, color=color))
        rewards.append(line(smoothed(run.rewards[seat]), color, name, shape=SHAPES[seat]))
    charts.append(chart("Reward a step", rewards, x=run.steps, xTitle="steps of training"))
    return scene(
        row(board(game, line_up(run.experiment), [played]), column(*charts)),
        np.repeat(run.steps[-1], len(played.steps)),
        pieces.legend(game),
        subject=hash(run.experiment),
        chapters=[0],
        rate=STEPS_A_SECOND,
    )


def matches(game: Game, contests: dict[str, Contest], opponent: str) -> Scene:
    """Frozen players, each as A against the same kind of opponent."""
    boards = [
        board(game, f"A: {name} · B: {opponent}", [contest.episodes])
        for name, contest in contests.items()
    ]
    frames = np.arange(len(boards[0]["cells"]))
    subject = list(contests), opponent, [own.result for own in contests.values()]
    return scene(
        row(*boards),
        frames,
        pieces.legend(game),
        subject,
        rate=STEPS_A_SECOND,
        tallest=0.88 / len(boards),
    )


def duel(game: Game, policy: Floats, name: str, subject: object) -> Scene:
    """The user is B. The browser gets every outcome as a table, and so needs no rule."""
    next_states, done, rewards, _ = transitions(game)
    states = range(game.state_count)
    tables = {
        "outcomes": next_states.astype(float),
        "scorers": np.where(done, rewards[1] > 0, -1.0),
        "cells": np.array([pieces.cells_of(game, state) for state in states], float),
        "scoredCells": np.array([pieces.cells_of(game, state, True) for state in states], float),
        "policy": policy,
        "starts": game.starts.tolist(),
        "actions": game.action_names[1],
        "chances": game.chances,
        "opponent": name,
    }
    pitch = pieces.empty_board(game, "") | {"type": "duel", "captions": []}
    return scene(pitch, subject=subject, duel=tables, reserve=240)
