"""The seminar's bars: how WoLF and PHC stand up to a challenger in soccer."""

from marl_core import learners, studies
from marl_core.studies.soccer import SEMINAR_TRAININGS
from marl_exhibits.display import Display
from marl_exhibits.fields import ALearner
from marl_exhibits.kinds.challenger import Judge
from marl_exhibits.kinds.of_studies import OfSoccerStudy
from marl_exhibits.scenes.bars import bars
from marl_exhibits.scenes.scene import row, scene
from marl_exhibits.tasks import Results, Stages, StudyOf

NOTES = """
Each learner trains for 1M steps (**2x**: 2M), is tested six times over 250k more, and keeps its
worst result. PHC(L) always takes WoLF's large step, PHC(W) its small one.

**Where we differ from the paper.** Its order was WoLF 2x, WoLF, then both PHCs. We do not have its
heights or its schedules, and the heights depend much on them. It averaged 50 runs against a trained
challenger.
"""


class SeminarBars(OfSoccerStudy):
    kind = "seminar"
    title = "WoLF's bars"
    about = NOTES

    judge: Judge = "best response"
    wolf_phc: ALearner = learners.WoLFPHC()

    @property
    def start_label(self) -> str:
        return "Compute the bars"

    def _study(self) -> StudyOf:
        seated = self.minimax_q, self.wolf_phc, self.q_learning
        arguments = self.seed, self.seeds, self.judge, *seated, self.training
        return StudyOf(studies.seminar_study, arguments, "The seminar's bars")

    def work(self) -> Stages:
        return [[self._study()]]

    def display(self, results: Results) -> Display:
        if (table := results.table(self._study())).empty:
            return Display("Nine ways to train, each tested against an opponent that studied it.")
        won = table.groupby("learner")["won"].agg(["mean", "sem"]).reindex(SEMINAR_TRAININGS)
        beyond = won.index.str.contains("against")
        panels = []
        for title, part in [("Self-play", won[~beyond]), ("Beyond self-play", won[beyond])]:
            heights, margins = (part[[name]].T.set_axis(["won"]) for name in ("mean", "sem"))
            perfect = [{"y": 50, "label": "perfect play"}]
            panels.append(bars(title, heights, margins.fillna(0), "% of games won", 60, perfect))
        order = won[~beyond]["mean"].dropna().sort_values(ascending=False)
        ranking = ", ".join(f"{name} {share:.0f}%" for name, share in order.items())
        return Display(
            f"In self-play: {ranking}. Bars are means over seeds, with their standard errors.",
            scene(row(*panels), reserve=260),
            table=lambda: table,
        )
