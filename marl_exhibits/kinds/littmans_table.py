"""Littman's table of soccer results, ours above his."""

import dataclasses
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any, Literal

import numpy as np
from pydantic import Field

from marl_core import studies
from marl_core.studies.soccer import LITTMAN_LEARNERS, OPPONENTS, PUBLISHED, littman_training
from marl_exhibits.controls.elements import Button, Elements
from marl_exhibits.display import Display, Pick
from marl_exhibits.kinds.base.soccer_study_view import SoccerStudyView
from marl_exhibits.kinds.challenger import matches
from marl_exhibits.scenes.charts import heat_map
from marl_exhibits.scenes.scene import Scene, remarks, scene
from marl_exhibits.tasks import ContestOf, Results, Stages, StudyOf
from marl_exhibits.text.studies import (
    counted,
    nearest_to_median,
    seeds_behind,
    still_to_come,
    who_does_best,
)

if TYPE_CHECKING:
    import pandas as pd

Place = Literal[0, 1, 2, 3]
Cells = dict[Any, "pd.DataFrame"]  # by opponent and learner: a row for each finished seed
KEY = (
    "%: decided games won",
    "M: minimax-Q",
    "Q: Q-learning",
    "MR, QR: trained against a random player",
    "MM, QQ: against itself",
)
NOTES = """
**Where we differ from the paper.** Its hand-built player was never published, so that row has
another opponent. At the usual settings, our MM resists its challenger better than the published
one. One badly learned position can decide such a result, so single runs vary widely: we show
medians over seeds. We compute what the paper's test gives on average, and add the exact best
response.
"""


class LittmansTable(SoccerStudyView):
    kind = "littman"
    title = "Littman's table"
    about = NOTES

    cell: tuple[Place, Place] | None = None  # whose match is shown in place of the table
    cell_seed: Annotated[int, Field(ge=0)] = 0  # the seed of that match, counted from `seed`

    def resolved(self) -> dict[str, Any]:
        is_in_table = self.cell and self.cell_seed < self.seeds
        return super().resolved() | {"cell_seed": self.cell_seed if is_in_table else 0}

    @property
    def start_label(self) -> str:
        return "" if self.cell else "Compute the table"

    @property
    def is_detail(self) -> bool:
        return self.cell is not None

    def controls_above(self) -> Elements:
        return [Button("Back to the table", {"cell": None}, "arrow_back")] if self.cell else []

    def _study(self) -> StudyOf:
        arguments = self.seed, self.seeds, self.minimax_q, self.q_learning, self.training
        return StudyOf(studies.littman_study, arguments, self.title)

    def _match(self, row: int, column: int) -> dict[str, ContestOf]:
        name, seed = LITTMAN_LEARNERS[column], self.seed + self.cell_seed
        trained = littman_training(name, seed, self.minimax_q, self.q_learning, self.training)
        return {name: ContestOf(trained, OPPONENTS[row], self.q_learning)}

    def work(self) -> Stages:
        return [list(self._match(*self.cell).values()) if self.cell else [self._study()]]

    def display(self, results: Results) -> Display:
        if self.cell:
            return self._one_match(*self.cell, results)
        if (table := results.table(self._study())).empty:
            words = "None of our results is here yet: the cells show only the paper's figures."
            return Display(words, _scene({}, self.seeds), pick=self._opened({}))
        cells = dict(iter(table.sort_values("seed").groupby(["opponent", "learner"])))
        finished = table.groupby("learner")["seed"].nunique()
        counts = finished.reindex(LITTMAN_LEARNERS, fill_value=0).tolist()
        return Display(
            f"{_hardest_test(table)}A cell gives the share of decided games won, and the games in "
            f"100,000 steps: {seeds_behind('medians', counts, self.seeds)}. "
            "Published figures are marked “paper”." + still_to_come(counts, "column"),
            _scene(cells, self.seeds),
            table=lambda: table,
            pick=self._opened(cells),
            hint="Click a cell to watch its median seed.",
        )

    def _opened(self, cells: Cells) -> Callable[[Pick], "LittmansTable"]:
        def opened(pick: Pick) -> LittmansTable:
            row, column, seed = pick["row"], pick["column"], self.seed
            if (seeds := cells.get((OPPONENTS[row], LITTMAN_LEARNERS[column]))) is not None:
                seed = int(seeds["seed"].iloc[nearest_to_median(seeds["won"].to_numpy(float))])
            return self.but(cell=(row, column), cell_seed=seed - self.seed)

        return opened

    def _one_match(self, row: int, column: int, results: Results) -> Display:
        shown = matches(self._match(row, column), results)
        if not shown.scene:
            return shown
        which = (
            f"This is seed {self.seed + self.cell_seed} alone. The table gives the median over "
            "seeds, which for an even number of them lies between two."
        )
        lower = shown.scene | {"reserve": shown.scene["reserve"] + 45}  # for the way back, and this
        return dataclasses.replace(shown, sentence=f"{shown.sentence} {which}", scene=lower)


def _ours(seeds: "pd.DataFrame", planned: int) -> str:
    """The text of our result in a cell. The median leaves out seeds with no decided game."""
    decided = seeds["won"].dropna()
    share = f"{decided.median():.1f}%" if len(decided) else "all drawn"
    lines = [share, f"{seeds['games'].median():,.0f} games"]
    if 0 < len(decided) < len(seeds):
        lines.append(f"{len(seeds) - len(decided)} of {len(seeds)} seeds all drawn")
    elif len(seeds) < planned:
        lines.append(counted(len(seeds), "seed"))
    return "\n".join(lines)


def _hardest_test(table: "pd.DataFrame") -> str:
    """A sentence with its trailing space, or nothing until two learners can be compared."""
    won = table[table["opponent"] == "best response"].groupby("learner")["won"].median().round(1)
    best = who_does_best(won.to_dict())
    return best and f"Against the best response: {best}"


def _scene(cells: Cells, planned: int) -> Scene:
    won, texts = np.full((len(OPPONENTS), len(LITTMAN_LEARNERS)), np.nan), []
    for row, opponent in enumerate(OPPONENTS):
        for column, learner in enumerate(LITTMAN_LEARNERS):
            text = "…"
            if (seeds := cells.get((opponent, learner))) is not None:
                won[row, column], text = seeds["won"].dropna().median(), _ours(seeds, planned)
            if opponent in PUBLISHED:
                text += "\npaper: {}%\n({:,} games)".format(*PUBLISHED[opponent][column])
            texts.append(text)
    rows = [f"vs. {opponent}" for opponent in OPPONENTS]
    look = {"texts": texts, "range": (0, 130), "click": "cell", "aspect": 0.9}
    panel = heat_map("", won, rows, LITTMAN_LEARNERS, **look)
    return scene(panel, legend=remarks(*KEY), reserve=280)
