"""A learner's reference card, made from its definition."""

import functools
import re
from typing import Any

from marl_core import learners
from marl_core.homework.lengths import why_slow
from marl_core.learners import Setting
from marl_core.studies.runner import as_table
from marl_exhibits.display import Columns, Display, Markdown
from marl_exhibits.exhibit import Exhibit
from marl_exhibits.own_learners import worded
from marl_exhibits.sources import code_of
from marl_exhibits.tasks import Results
from marl_exhibits.words import plain, short


class LearnerCard(Exhibit):
    kind = "card"
    title = "Reference cards"

    learner: str = "wolf_phc"

    def resolved(self) -> dict[str, Any]:
        learners.from_dict({"id": self.learner})
        return {}

    def display(self, results: Results) -> Display:
        learner = type(learners.from_dict({"id": self.learner}))
        card = learner.card
        rule = [f"$$\n{equation}\n$$" for equation in card.rule]
        rule.append("\n".join(f"{n}. {line}" for n, line in enumerate(card.pseudocode, 1)))
        needs = "; ".join(need.value for need in learner.needs) or "nothing"
        facts = [f"**Beyond its own state, action and reward it needs:** {needs}."]
        settings = [
            {"setting": own.label, "name": name, "slider": _range(own), "meaning": own.help}
            for name, own in learner.settings().items()
        ]
        if settings:
            row = "| {} | `{}` | {} | {} |"
            text = functools.partial(worded, learner)
            rows = (
                row.format(text(own.label), name, text(_range(own)), text(own.help))
                for name, own in learner.settings().items()
            )
            heading = "| Setting | In Python | Slider | Meaning |", "|-|-|-|-|"
            facts.append("\n".join([*heading, *rows]))
        if card.source:
            facts.append(f"**Source.** {card.source}")
        if card.departures:
            facts.append(f"**Our choices.** {card.departures}")
        facts += map(plain, why_slow([learner]))
        columns = Columns([Markdown("\n\n".join(rule))], [Markdown("\n\n".join(facts))])
        code = code_of(learner)
        fence = "`" + max(["```", *re.findall("`+", code)], key=len)
        return Display(
            f"{learner.title}: {learner.summary}",
            notes=[
                columns if any(rule) else columns.right[0],
                Markdown(f"**The code that runs**\n\n{fence}python\n{code}{fence}"),
            ],
            table=(lambda: as_table(settings)) if settings else None,
        )


def _range(setting: Setting) -> str:
    if setting.kind in ("rate", "number", "count") and setting.scale != "free":
        return f"{short(setting.low)} to {short(setting.high)}"
    return ", ".join(setting.choices)
