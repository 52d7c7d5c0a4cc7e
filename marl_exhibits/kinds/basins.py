"""Which starts lead where: a few hundred real runs at once."""

import functools
from collections.abc import Collection
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from marl_core import Experiment, equations, outcomes, studies
from marl_core.games import Game
from marl_core.outcomes.resting_points import NEAR
from marl_core.step import Floats, Ints
from marl_core.studies.many_starts import from_equation, in_tasks, row_of, runs_from
from marl_core.studies.runner import Rows
from marl_core.studies.start_grids import StartGrid, forgets_start, start_grid, ways_to_vary
from marl_exhibits import presets
from marl_exhibits.controls.elements import Control, Elements, buttons, numbered, slider
from marl_exhibits.controls.slider_stops import ladder
from marl_exhibits.display import Display, Pick
from marl_exhibits.exhibit import Exhibit
from marl_exhibits.fields import Angle, Steps, among
from marl_exhibits.kinds.base.matrix_view import MatrixView
from marl_exhibits.kinds.paths import Paths
from marl_exhibits.scenes import attraction, flows, runs
from marl_exhibits.scenes.traces import usual_lines, usually_drawn
from marl_exhibits.tasks import WAITED_FOR, Results, Stages, StudyOf, effort_of
from marl_exhibits.text.numbers import percent
from marl_exhibits.text.runs import named, place
from marl_exhibits.text.teams import team_note
from marl_exhibits.text.words import listed

if TYPE_CHECKING:
    import pandas as pd

SAMPLES = 100
QUICK_STEPS = 50_000
UNFIT = "Many starts needs two actions for every player, or a player with three and a start."


@functools.lru_cache(maxsize=32)
def _grid(experiment: Experiment, vary: str) -> StartGrid:
    is_cube = experiment.game.action_counts == (2, 2, 2)
    return start_grid(experiment, 7 if is_cube else 20, vary)


def _paths(experiment: Experiment, starts: StartGrid, parts: list[Ints], task: int) -> Rows:
    made = runs_from(experiment, starts, parts[task], SAMPLES)
    rows = [
        row_of(run) | {"index": index, "path": path}
        for index, run, path in zip(parts[task], made, usual_lines(made), strict=True)
    ]
    for row, apart in zip(rows, from_equation(made), strict=False):
        row["from_equation"] = apart
    return rows


def _needed_steps(experiment: Experiment) -> int:
    """Enough steps to cross the picture twice, if the learners' equation gives a speed."""
    if not equations.has_equation(experiment):
        return QUICK_STEPS
    rng = np.random.default_rng(0)
    policies = [rng.dirichlet(np.ones(count), 50) for count in experiment.game.action_counts]
    speed = np.median(np.abs(np.hstack(equations.velocities(experiment, policies))).max(axis=1))
    return int(float(f"{np.clip(2 / (speed or 1), QUICK_STEPS, experiment.steps):.1g}"))


def _study(experiment: Experiment, vary: str) -> studies.Study:
    """The runs, shuffled so that the first results are spread over the whole picture."""
    starts = _grid(experiment, vary)
    parts = in_tasks(np.random.default_rng(0).permutation(len(starts.cells)))
    task = functools.partial(_paths, experiment, starts, parts)
    return studies.Study("Many starts", task, len(parts))


class Basins(MatrixView):
    kind = "basins"
    view = "starts"
    title = "Many starts"
    player_fields = ("angle",)
    shows_many_runs = True

    angle: Angle = None
    vary: Literal["all", "p1", "p2", "p3"] = "all"  # whose start, where there are triangles
    longest: Steps | None = None  # each run ends here, if the experiment is longer

    def resolved(self) -> dict[str, Any]:
        """By default the runs are shorter than the page's single run, since there are hundreds."""
        experiment, longest = self.experiment, self.longest
        if experiment.steps == presets.usual_steps(experiment.game, experiment.learners):
            longest = longest or _needed_steps(experiment)
        vary = among(self.vary, ways_to_vary(experiment) or ["all"])
        return super().resolved() | {"vary": vary, "longest": longest}

    @property
    def each(self) -> Experiment:
        """The experiment of every run, apart from its start."""
        steps = self.experiment.steps
        return self.experiment.but(steps=min(self.longest or steps, steps))

    @property
    def steps_of_a_run(self) -> int:
        return self.each.steps

    def with_automatic_values(self, chosen: Collection[str]) -> Self:
        """The experiment is at least as long as the runs that the user asked for."""
        if "longest" not in chosen:
            return self
        steps = max(self.experiment.steps, self.longest or 0)
        return self.but(experiment=self.experiment.but(steps=steps))

    def dragged_from(self, before: Exhibit) -> Self:
        """The automatic length follows the payoffs and rates, but only when its slider can too."""
        if not isinstance(before, Basins) or self.experiment == before.experiment:
            return self
        is_automatic = self.longest == self.but(longest=None).longest
        return self.but(longest=before.each.steps) if is_automatic else self

    def controls_above(self) -> Elements:
        names = enumerate(self.experiment.game.player_names, 1)
        players = {f"p{number}": f"{name}'s start" for number, name in names}
        ways = {way: players.get(way, "All start alike") for way in ways_to_vary(self.experiment)}
        if len(ways) < 2:
            return []
        return [buttons("vary", "Vary", self.vary, ways, shows_label=False)]

    def steps_control(self) -> Control:
        return slider("longest", "Steps of each run", self.each.steps, numbered(ladder(1e3, 1e6)))

    def _task(self) -> StudyOf:
        each = self.each
        effort = effort_of(each, len(_grid(each, self.vary).cells))
        return StudyOf(_study, (each, self.vary), self.title, WAITED_FOR, effort)

    def work(self) -> Stages:
        return [[self._task()]] if ways_to_vary(self.experiment) else []

    def display(self, results: Results) -> Display:
        if not self.work():
            return Display(UNFIT)
        if (table := results.table(self._task())).empty:
            return Display()
        each, game = self.each, self.experiment.game
        starts, finished = _grid(each, self.vary), table["index"].to_numpy()
        paths = np.stack(table["path"].tolist())
        basins = attraction.basins_of(game, paths)
        names = [
            "elsewhere" if basin.place is None else _name(game, basin.place) for basin in basins
        ]
        names = ["not at rest"] if basins[0].place is None else names
        steps = np.arange(paths.shape[1]) * each.steps // (paths.shape[1] - 1)
        picture = flows.flow(game, starts, finished, paths, steps, basins, names, self._heading())

        def watched(pick: Pick) -> Paths:
            return Paths(experiment=starts.started(each, int(pick["start"])), whose=self.whose)

        words = self._shares(basins, names, len(starts.cells))
        words += _outlook(game, paths, basins[-1]) + self._forgetting(starts)
        return Display(
            words + _agreement(table) + team_note(self.experiment),
            picture
            | {
                "options": {"angle": self.angle},
                "subject": str((game.action_names, self.vary)),
                "reserve": 275,
            },
            table=lambda: _table(table, basins, names),
            pick=watched,
            hint="Click a start to watch its run.",
        )

    def _heading(self) -> str:
        game, title = self.experiment.game, runs.match_up(self.experiment)
        if set(game.action_counts) == {2}:
            return title
        seat = 0 if self.vary == "all" else int(self.vary[1]) - 1
        return game.player_names[seat] + (", all starting alike" if self.vary == "all" else "")

    def _shares(self, basins: list[attraction.Basin], names: list[str], planned: int) -> str:
        done = sum(len(basin.members) for basin in basins)
        count = (
            f"{planned} starts" if done == planned else f"the {done} finished of {planned} starts"
        )
        endings = [
            f"{percent(len(basin.members) / done)} "
            + ("keep moving or end elsewhere" if basin.place is None else f"end near {name}")
            for basin, name in zip(basins, names, strict=True)
        ]
        if len(basins) == 1 and basins[0].place is None:
            endings = ["none has come to rest"]
        by = ", by average play" if usually_drawn(self.experiment) == "average" else ""
        where = " in the first state" if self.experiment.game.state_count > 1 else ""
        when = f"after {self.each.steps:,} steps{by}{where}"
        return f"{_summary(basins)}Of {count}, {when}, {listed(endings)}."

    def _forgetting(self, starts: StartGrid) -> str:
        seats = [seat for seat in starts.seats if forgets_start(self.experiment, seat)]
        if not (titles := dict.fromkeys(self.experiment.learners[seat].title for seat in seats)):
            return ""
        forget = "forgets its start" if len(titles) == 1 else "forget their starts"
        return (
            f" {listed(titles)} {forget} at once, so a start changes only the first moves, and "
            "chance decides the rest. All runs have the same random numbers, so a border in the "
            "picture moves with the seed. PHC and Boltzmann Q keep their starts."
        )


def _summary(basins: list[attraction.Basin]) -> str:
    """A sentence with its trailing space, or nothing if no run has come to rest."""
    places = sum(basin.place is not None for basin in basins)
    if not places:
        return ""
    if len(basins) == 1:
        return "All runs end in the same place. "
    return "The runs do not all end in the same place. "


def _outlook(game: Game, paths: Floats, last: attraction.Basin) -> str:
    """A sentence about the runs that are still moving, if they are many."""
    if last.place is not None or 4 * len(last.members) <= len(paths):
        return ""
    moving = paths[last.members]
    if not attraction.turn_back(moving) or attraction.come_closer(game, moving):
        return " More steps may settle them."
    if attraction.turn_back(moving[:, moving.shape[1] // 2 :]):
        return " They move back and forth, with no clear sign of settling."
    return " They have changed direction, and it is too early to say whether they will settle."


def _agreement(table: "pd.DataFrame") -> str:
    if "from_equation" not in table or (apart := table["from_equation"].dropna()).empty:
        return ""
    followed = "" if len(apart) == len(table) else f" of the {len(apart)} that it can be solved for"
    return (
        f" From {percent((apart <= NEAR).mean())} of the starts{followed}, the learners' equation "
        f"ends within {NEAR} of the run."
    )


def _name(game: Game, where: Floats) -> str:
    """Name an equilibrium by its exact probabilities, and any other point by rounded ones."""
    known = outcomes.equilibria_in(game, game.display_state)
    exact = [one for one in known if np.array_equal(np.hstack(one), where)]
    return named(game, exact[0]) if exact else place(game, where)


def _table(
    table: "pd.DataFrame", basins: list[attraction.Basin], names: list[str]
) -> "pd.DataFrame":
    endings = {
        member: name for basin, name in zip(basins, names, strict=True) for member in basin.members
    }
    table = table.assign(ends_at=table.index.map(endings)).sort_values("index", ignore_index=True)
    return table.drop(columns=["index", "path"])
