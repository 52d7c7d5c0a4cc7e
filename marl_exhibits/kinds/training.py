"""Episodes on a grid, through the checkpoints of training."""

import math

from marl_core.games import Game
from marl_core.studies.runner import as_table
from marl_exhibits.display import Display
from marl_exhibits.kinds.of_experiments import OfTraining
from marl_exhibits.scenes import episodes
from marl_exhibits.tasks import Results
from marl_exhibits.words import rounded


class Training(OfTraining):
    kind = "training"
    title = "Training"

    def display(self, results: Results) -> Display:
        if not (checkpoints := self.checkpoints(results)):
            return Display()
        return Display(
            sentence_for(self.experiment.game, checkpoints[-1].step, checkpoints[-1].scores),
            episodes.timeline(self.experiment, checkpoints),
            table=lambda: as_table([{"step": own.step, **own.scores} for own in checkpoints]),
        )


def sentence_for(game: Game, step: int, scores: dict[str, float]) -> str:
    after = f"After {step:,} steps"
    if game.zero_sum:
        a, b = (
            "always draws" if math.isnan(own) else f"wins {own:.0f}%"
            for own in (scores["won1"], scores["won2"])
        )
        return (
            f"{after}, against the opponent that is worst for it, A {a} and B {b}. "
            "Perfect play wins 50%."
        )
    words = f"{after}, an episode takes {scores['episode_length']:.2f} steps on average"
    for level in episodes.optimum(game):
        words += f"; the shortest possible is {level['y']:.2f}"
    first, second = (rounded(scores[f"reward{seat}"], game.reward_spread(0)) for seat in (1, 2))
    return f"{words}. The players get {first} and {second}."
