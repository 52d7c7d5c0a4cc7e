"""Mixed groups: how each learner does in the company of each other."""

import numpy as np

from marl_core.studies import CRITERIA
from marl_exhibits.display import Display, Pick
from marl_exhibits.exhibit import Exhibit
from marl_exhibits.kinds.of_studies import OfCriterion
from marl_exhibits.scenes.charts import heat_map
from marl_exhibits.scenes.scene import scene
from marl_exhibits.tasks import Results


class Pairings(OfCriterion):
    kind = "pairings"
    title = "Who against whom"

    def display(self, results: Results) -> Display:
        if (plays := self.plays(results)).empty:
            return Display()
        names, tested = self.names, plays[plays["tested"]]
        companions = tested["opponent"].str.split(" + ", regex=False)
        tested = tested.assign(opponent=companions).explode("opponent")  # a row counts for each
        means = tested.groupby(["learner", "opponent"])[self.criterion].mean().unstack()
        shares = 100 * means.reindex(index=names, columns=names).to_numpy(float)
        titles = {"rowTitle": "Learner", "columnTitle": "Playing with"}
        title = f"{CRITERIA[self.criterion]}, in %"
        panel = heat_map(title, shares.round(0), names, names, click="pair", **titles)

        def pair(flat: np.intp) -> str:
            return " with ".join(names[who] for who in divmod(int(flat), len(names)))

        def watched(pick: Pick) -> Exhibit:
            own = tested[tested["learner"] == names[pick["row"]]]
            return self.typical_play(own[own["opponent"] == names[pick["column"]]])

        return Display(
            f"Highest: {pair(np.nanargmax(shares))}. Lowest: {pair(np.nanargmin(shares))}. "
            + self.progress(plays),
            scene(panel, reserve=275),
            table=lambda: plays,
            pick=watched,
            hint="Click a cell to open its most typical play.",
        )
