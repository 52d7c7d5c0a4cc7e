"""The scenes of a run in a game without a grid: paths beside time charts."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from marl_core import Run, outcomes
from marl_core.step import Floats
from marl_exhibits.scenes import spaces, states
from marl_exhibits.scenes.charts import Line, action_lines, chart, line
from marl_exhibits.scenes.palette import SHAPES, player_color
from marl_exhibits.scenes.scene import Panel, Scene, column, row, scene

PINNED: dict[str, float] = {"dashed": True, "width": 1.3, "alpha": 0.75}


def match_up(run: Run) -> str:
    titles = [learner.title for learner in run.experiment.learners]
    return f"{titles[0]} in self-play" if len(set(titles)) == 1 else " against ".join(titles)


def smoothed(means: Floats, over: int = 10) -> Floats:
    """A trailing mean of per-sample means. Sample 0 has none."""
    sums = np.concatenate([[0], np.cumsum(means[1:])])
    ends = np.arange(1, len(means))
    firsts = np.maximum(ends - over, 0)
    return np.concatenate([[np.nan], (sums[ends] - sums[firsts]) / (ends - firsts)])


def spirals(plain: Run, wolf: Run) -> Scene:
    """PHC beside WoLF-PHC."""
    game = wolf.experiment.game
    pair = [(plain, "other"), (wolf, "joint")]
    paths = [spaces.spaces(run, match_up(run), color)[0] for run, color in pair]
    for path in paths:
        for trail in path["trails"][1:]:  # one bold path is easier to follow
            trail["still"] = {"alpha": 0.3}
    lines = [
        line(outcomes.distances(game, run.policies).min(axis=0), color, match_up(run), shape=shape)
        for (run, color), shape in zip(pair, ("diamond", "circle"), strict=True)
    ]
    distance = chart("Distance to equilibrium", lines, including=[0])
    layout = column(row(*paths, weight=3), distance)
    return scene(layout, wolf.steps, spaces.legend(wolf), spaces.subject_of(wolf.experiment))


def trajectories(runs: Sequence[Run], pinned: Run | None = None, state: int = 0) -> Scene:
    """The first run, with other seeds as bands and a pinned run dashed. All watched `state`."""
    run, game = runs[0], runs[0].experiment.game
    seats = range(game.players)

    def lines(
        series: Callable[[Run], Floats], color: str, label: str = "", seat: int = 0
    ) -> list[Line]:
        drawn = [line(series(run), color, label, list(map(series, runs)), shape=SHAPES[seat])]
        if pinned:
            then = np.interp(run.steps, pinned.steps, series(pinned), right=np.nan)
            drawn.append(line(then, color, dashed=True))
        return drawn

    def by_player(series: Callable[[int, Run], Floats], labels: Sequence[str]) -> list[Line]:
        own = [lines(functools.partial(series, s), player_color(s), labels[s], s) for s in seats]
        return [one for drawn in own for one in drawn]

    charts: list[Panel] = []
    if spaces.is_joint(game):
        firsts = [f"{seat + 1}: {names[0]}" for seat, names in enumerate(game.action_names)]
        chances = by_player(lambda seat, run: run.trails[seat][:, 0], firsts)
        charts.append(chart("Probabilities", chances, (0, 1)))
    elif set(game.action_counts) == {3}:
        charts.append(row(*(_chances(runs, seat) for seat in seats), weight=1.25))
    over = int(np.clip(1000 // run.steps[1], 10, 100))  # about a thousand steps, or it is all noise
    rewards = by_player(lambda seat, run: smoothed(run.rewards[seat], over), game.player_names)
    charts.append(chart("Reward a step", rewards))
    if game.stateless:
        gains = lines(lambda run: outcomes.exploitability(game, run.trails), "joint")
        floor = [0, game.reward_spread(0) / 20]
        title = "Exploitability (0 at equilibrium)"
        charts.append(chart(title, gains, including=floor, optional=True))

    behind = [(other, {"alpha": 0.22}) for other in runs[1:]] + (
        [(pinned, PINNED)] if pinned else []
    )
    paths = spaces.spaces(run, match_up(run), behind=behind, state=state)
    legend = spaces.legend(run, state=state)
    if len(runs) > 1:
        legend.append(
            {"label": f"range of {len(runs)} seeds", "color": "ink", "width": 9, "alpha": 0.2}
        )
    if pinned:
        legend.append({"label": f"pinned: {match_up(pinned)}", "color": "ink", **PINNED})
    layout = row(column(*paths), column(*charts, weight=1.1))
    if not game.repeated:
        legend += states.legend()
        layout = row(states.diagram(game, state), column(*paths), column(*charts, weight=0.8))
    return scene(layout, run.steps, legend, spaces.subject_of(run.experiment))


def _chances(runs: Sequence[Run], seat: int) -> Panel:
    game, trails = runs[0].experiment.game, [run.trails[seat] for run in runs]
    lines = action_lines(trails[0], game.action_names[seat], trails)
    return chart(f"{game.player_names[seat]}'s chances", lines, (0, 1), color=player_color(seat))
