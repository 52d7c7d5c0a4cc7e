"""Mixed groups: each learner's score on each criterion, and who is ahead."""

from collections import Counter
from typing import TYPE_CHECKING

from marl_core import studies
from marl_core.studies import CRITERIA
from marl_exhibits.display import Display
from marl_exhibits.kinds.of_studies import OfMixedGroups
from marl_exhibits.scenes.bars import bars
from marl_exhibits.scenes.scene import scene
from marl_exhibits.tasks import Results
from marl_exhibits.words import listed

if TYPE_CHECKING:
    import pandas as pd


class GroupScores(OfMixedGroups):
    kind = "group_scores"
    title = "Overall"

    def display(self, results: Results) -> Display:
        if (plays := self.plays(results)).empty:
            return Display()
        scores, margins = (
            part.reindex(self.names).rename(columns=CRITERIA) for part in studies.overall(plays)
        )
        return Display(
            f"{verdict(plays)} Whiskers are 95% margins over the games. {self.progress(plays)}",
            scene(bars("", scores, margins, "% of the highest possible"), reserve=290),
            table=lambda: plays,
        )


def verdict(table: "pd.DataFrame") -> str:
    leaders = studies.leaders(table)
    shared = Counter(name for names in leaders.values() for name in names)
    always = [name for name, count in shared.items() if count == len(CRITERIA)]
    sole = {
        name: [CRITERIA[criterion] for criterion, names in leaders.items() if names == [name]]
        for name in shared
    }
    outright = "; ".join(f"{name} on {listed(own)}" for name, own in sole.items() if own)
    detail = (
        f" Ahead beyond doubt: {outright}." if outright else " Nobody leads any criterion alone."
    )
    if len(always) != 1:
        words = (
            f"{listed(always)} are all level with the best"
            if always
            else "nobody is level with the best"
        )
        return f"No clear winner: {words} on every criterion.{detail}"
    if len(sole[always[0]]) > len(CRITERIA) / 2:
        return (
            f"{always[0]} wins here, unlike in the lecture: no other beats it on anything.{detail}"
        )
    return (
        f"{always[0]} has the edge, but no clear win: it is ahead or level on everything.{detail}"
    )
