"""Episodes on a grid, through the checkpoints of training."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

from marl_core.engine.training import Checkpoint, as_tested
from marl_core.games import Game
from marl_core.studies.runner import as_table
from marl_exhibits.display import Display
from marl_exhibits.kinds.base.grid_view import CheckpointView
from marl_exhibits.scenes import episodes, reference_levels
from marl_exhibits.tasks import Results
from marl_exhibits.text.episodes import episode_words, has_finished, record_words
from marl_exhibits.text.numbers import rounded
from marl_exhibits.text.teams import team_note
from marl_exhibits.text.words import each_player, listed

NEARLY_SHORTEST = 1.1  # times the shortest possible average
SETBACK = 5  # wins in 100 games, lost from one checkpoint to the next


class Training(CheckpointView):
    kind = "training"
    view = "train"
    title = "Training"
    player_fields = ("checkpoint",)

    def changes_from_player(self, options: dict[str, Any]) -> dict[str, Any]:
        if options.get("checkpoint") == self.experiment.steps:
            return {"checkpoint": None}
        return super().changes_from_player(options)

    def display(self, results: Results) -> Display:
        if not (checkpoints := self.checkpoints(results)):
            return Display()
        game = self.experiment.game
        wanted = self.experiment.steps if self.checkpoint is None else self.checkpoint
        shown = [checkpoint for checkpoint in checkpoints if checkpoint.step <= wanted][-1]
        return Display(
            sentence_for(game, shown.step, shown.scores)
            + _setback(game, checkpoints)
            + team_note(self.experiment),
            episodes.timeline(self.experiment, checkpoints) | {"options": {"checkpoint": wanted}},
            table=lambda: as_table(
                [{"step": checkpoint.step, **checkpoint.scores} for checkpoint in checkpoints]
            ),
        )


def sentence_for(game: Game, step: int, scores: dict[str, float]) -> str:
    if game.zero_sum:
        records = [record_words(scores[f"won{number}"]) for number in (1, 2)]
        summary = f"Against its worst opponent, {each_player(game.player_names, records)}. "
        return f"{summary}After {step:,} steps, {_contest(game, scores)}"
    return f"{_speed(game, scores)}After {step:,} steps, {_teamwork(game, scores)}"


def _speed(game: Game, scores: dict[str, float]) -> str:
    """A sentence with its trailing space, or nothing if most episodes do not finish."""
    if not has_finished(scores):
        return ""
    for level in reference_levels.optimum(game):
        if scores["episode_length"] <= NEARLY_SHORTEST * level["y"]:
            return "The players finish about as fast as is possible. "
        return "The players finish, but they could be faster. "
    return "The players usually finish in time. "


def _games(count: float, percentage: float) -> str:
    """A mean number of games. It is not shown as 0 beside a percentage that is not."""
    return "under 1" if round(percentage) and not round(count) else f"{count:.0f}"


def _contest(game: Game, scores: dict[str, float]) -> str:
    def record(number: int, name: str) -> str:
        wins, losses, share = (scores[f"{score}{number}"] for score in ("wins", "losses", "won"))
        if math.isnan(share):
            return f"{name} draws all"
        won, lost = _games(wins, share), _games(losses, 100 - share)
        return f"{name} wins {won} and loses {lost} ({share:.0f}% of those decided)"

    a, b = (record(number, name) for number, name in enumerate(game.player_names, 1))
    tested = as_tested(game)
    at = "" if tested is game else f", which for this test has the discount {tested.discount:g},"
    perfect = f" Perfect play{at} wins 50% of the decided games."
    counts = f"of 100 games {a}; {b}. The rest are draws."
    return counts + perfect if reference_levels.is_fair(tested) else counts


def _teamwork(game: Game, scores: dict[str, float]) -> str:
    words = episode_words(game, scores, " in a test")
    for level in reference_levels.optimum(game):
        words += f"; the shortest possible average is {level['y']:.2f}"
        if round(scores["episode_length"], 2) < round(level["y"], 2):
            words += ", so this test was lucky"
    rewards = (
        f"{name} gets {rounded(scores[f'reward{seat + 1}'], game.reward_spread(seat))}"
        for seat, name in enumerate(game.player_names)
    )
    return f"{words}. On average {listed(rewards)}."


def _setback(game: Game, checkpoints: Sequence[Checkpoint]) -> str:
    """A sentence that explains the largest fall in a player's wins, if it is large."""
    if not game.zero_sum:
        return ""
    falls = [
        (before.scores[f"wins{number}"] - after.scores[f"wins{number}"], name, after.step)
        for before, after in itertools.pairwise(checkpoints)
        for number, name in enumerate(game.player_names, 1)
    ]
    fall, name, step = max(falls, default=(0, "", 0))
    if fall < SETBACK:
        return ""
    return (
        f" {name}'s wins fall at step {step:,}: one badly learned position can do that, "
        "since this opponent leads the game there."
    )
