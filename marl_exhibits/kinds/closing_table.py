"""The seminar's closing table, in theory and measured."""

import html
from typing import Annotated, Any

from pydantic import Field

from marl_core import Experiment, Refusal, games, learners, studies
from marl_core.homework.contents import is_own
from marl_core.learners import Learner, Theory
from marl_core.studies import properties
from marl_core.studies.runner import joined
from marl_exhibits.display import Display, Html
from marl_exhibits.exhibit import Exhibit
from marl_exhibits.fields import ALearner, Steps
from marl_exhibits.kinds.paths import Paths
from marl_exhibits.scenes import html_tables
from marl_exhibits.tasks import Results, Stages, StudyOf
from marl_exhibits.words import listed

SEEDS = 3
METHOD = f"""
Measured in matching pennies, from starts far from the answer, over the last 40% of a run; medians
of {SEEDS} seeds. **Rational:** against a biased opponent it gives the best response a
chance above {properties.RATIONAL_ABOVE}. **Convergent:** in self-play it stays within
{properties.CONVERGENT_BELOW} of the equilibrium. **Mixed:** in self-play it gives both actions a
chance above 0.01 for over {properties.MIXED_ABOVE:.0%} of the time. One game can refute a property,
but not prove it.
"""


def everyone() -> tuple[Learner, ...]:
    kinds = (learners.REGISTRY[id] for id in properties.tested_learners())
    return tuple(kind() for kind in kinds)


def _theory(learner: Learner) -> Theory:
    if not learner.learns:
        raise Refusal(f"{learner.title} does not learn, so it has no row in this table")
    return learner.card.theory or Theory("?", "?", "?")


def _slipped(message: str) -> list[str]:
    cause, _, source = map(html.escape, message.partition("\n    "))
    quoted = f"<br><code>{source}</code>" if source else ""
    return [f'<td colspan="3" style="white-space: normal">Not measured. {cause}{quoted}</td>']


class ClosingTable(Exhibit):
    kind = "closing_table"
    title = "Rational? Convergent?"
    about = METHOD

    rows: Annotated[tuple[ALearner, ...], Field(min_length=1, max_length=200)] = Field(
        default_factory=everyone
    )
    rounds: Steps = 1_000_000

    def resolved(self) -> dict[str, Any]:
        if len({own.id for own in self.rows if _theory(own)}) < len(self.rows):
            raise Refusal("each kind of learner has one row in this table")
        return {"rows": tuple(own.resolved(games.matching_pennies(), 0) for own in self.rows)}

    def _studies(self) -> list[StudyOf]:
        """Someone's own learner is measured apart, so that an edit or a slip costs only its row."""
        ours = tuple(own for own in self.rows if not is_own(type(own)))
        tasks = [
            StudyOf(properties.own_learner_study, (SEEDS, own, self.rounds), "Measuring")
            for own in self.rows
            if is_own(type(own))
        ]
        if ours:
            tasks.append(StudyOf(studies.properties_study, (SEEDS, ours, self.rounds), "Measuring"))
        return tasks

    def work(self) -> Stages:
        return [[*self._studies()]]

    def display(self, results: Results) -> Display:
        table, slips = joined(results.of_all(self._studies())), {}
        if "slip" in table:
            slips = table.dropna(subset="slip").groupby("learner")["slip"].first().to_dict()
            table = table[~table["learner"].isin(slips)].drop(columns="slip")
        if "steps" in table:
            table = table.fillna({"steps": self.rounds})
        verdicts = properties.verdicts(table).to_dict("index") if len(table) else {}
        names = [own.title + (" †" if _theory(own).remark else "") for own in self.rows]
        cells = [
            _slipped(slips[own.id]) if own.id in slips else self._cells(own, verdicts.get(own.id))
            for own in self.rows
        ]
        grid = html_tables.table("", names, ["Rational", "Convergent", "Mixed policy"], cells)
        remarks: dict[str, list[str]] = {}
        for own in self.rows:
            remarks.setdefault(_theory(own).remark, []).append(own.title)
        footnotes = "".join(
            f'<p class="aside">† <b>{html.escape(listed(titles))}.</b> {html.escape(remark)}</p>'
            for remark, titles in remarks.items()
            if remark
        )
        shortened = "".join(
            f" {own.title} is slow, so it had {steps:,.0f}."
            for own in self.rows
            if (steps := verdicts.get(own.id, {}).get("steps", self.rounds)) < self.rounds
        )
        return Display(
            f"Each cell has what theory says, in bold, then what {self.rounds:,} steps measure."
            + shortened,
            notes=[Html(html_tables.side_by_side([grid], "wide") + footnotes)],
            table=(lambda: properties.verdicts(table).reset_index()) if len(table) else None,
            hint="Click to watch that run.",
        )

    def _cells(self, learner: Learner, measured: Any) -> list[str]:
        def cell(says: str, verdict: str, figure: str, experiment: Experiment) -> str:
            result = "…"
            if measured is not None:
                result = ("yes" if measured[verdict] else "no") + f" ({figure.format(**measured)})"
            link = html.escape(Paths(experiment=experiment).to_link().removeprefix("/"))
            return html_tables.cell(f'<b>{html.escape(says)}</b> · <a href="{link}">{result}</a>')

        theory = _theory(learner)
        steps = (measured or {}).get("steps", self.rounds)
        alone = properties.against_bias(learner, steps=steps)
        both = properties.self_play(learner, steps=steps)
        gap = "gap {gap:.2f}" + (
            ", pays {mean_payoff:z.2f}" if "payoffs" in theory.convergent else ""
        )
        return [
            cell(theory.rational, "rational", "{best_response:.0%}", alone),
            cell(theory.convergent, "convergent", gap, both),
            cell(theory.mixed, "mixed", "{mixing:.0%}", both),
        ]
