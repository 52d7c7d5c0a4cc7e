"""Littman's table of soccer results, ours above his."""

import dataclasses
from typing import TYPE_CHECKING, Literal

import numpy as np

from marl_core import studies
from marl_core.studies.soccer import LITTMAN_LEARNERS, OPPONENTS, PUBLISHED, littman_training
from marl_exhibits.display import Display
from marl_exhibits.kinds.challenger import matches
from marl_exhibits.kinds.of_studies import OfSoccerStudy
from marl_exhibits.scenes.charts import heat_map
from marl_exhibits.scenes.scene import Panel, scene
from marl_exhibits.tasks import ContestOf, Results, Stages, StudyOf

if TYPE_CHECKING:
    import pandas as pd

Place = Literal[0, 1, 2, 3]
NOTES = """
**M** is minimax-Q and **Q** is Q-learning, trained against a **R**andom player or against itself.

**Where we differ from the paper.** Its hand-built player was never published, so that row has
another opponent. Our MM resists its challenger better than the published one. One badly learned
position can decide such a result, so single runs vary widely: we show medians over seeds. We
compute what the paper's test gives on average, and add the exact best response.
"""


class LittmansTable(OfSoccerStudy):
    kind = "littman"
    title = "Littman's table"
    about = NOTES

    cell: tuple[Place, Place] | None = None  # whose match is shown in place of the table

    @property
    def start_label(self) -> str:
        return "" if self.cell else "Compute the table"

    def _study(self) -> StudyOf:
        arguments = self.seed, self.seeds, self.minimax_q, self.q_learning, self.training
        return StudyOf(studies.littman_study, arguments, self.title)

    def _match(self, row: int, column: int) -> dict[str, ContestOf]:
        name = LITTMAN_LEARNERS[column]
        trained = littman_training(name, self.seed, self.minimax_q, self.q_learning, self.training)
        return {name: ContestOf(trained, OPPONENTS[row], self.q_learning)}

    def work(self) -> Stages:
        return [list(self._match(*self.cell).values()) if self.cell else [self._study()]]

    def display(self, results: Results) -> Display:
        if self.cell:
            return matches(self._match(*self.cell), results)
        table = results.table(self._study())
        shown = Display(
            f"Share of decided games won, and games in 100,000 steps: medians of {self.seeds} "
            "seeds, above the figures published in the paper.",
            scene(_panel(table), reserve=260),
            pick=lambda pick: self.but(cell=(pick["row"], pick["column"])),
            hint="Click a cell to watch.",
        )
        return dataclasses.replace(shown, table=lambda: table) if len(table) else shown


def _panel(table: "pd.DataFrame") -> Panel:
    won, texts = np.full((len(OPPONENTS), len(LITTMAN_LEARNERS)), np.nan), []
    cells = dict(iter(table.groupby(["opponent", "learner"]))) if len(table) else {}
    for row, opponent in enumerate(OPPONENTS):
        for column, learner in enumerate(LITTMAN_LEARNERS):
            text = "…"
            if (own := cells.get((opponent, learner))) is not None:
                won[row, column] = share = own["won"].median()
                text = "all drawn" if np.isnan(share) else f"{share:.1f}%"
                text += f"\n{own['games'].median():,.0f} games"
            if opponent in PUBLISHED:
                text += "\npaper: {}%\n({:,} games)".format(*PUBLISHED[opponent][column])
            texts.append(text)
    rows = [f"vs. {opponent}" for opponent in OPPONENTS]
    look = {"texts": texts, "range": (0, 130), "click": "cell", "aspect": 0.9}
    return heat_map("", won, rows, LITTMAN_LEARNERS, **look)
