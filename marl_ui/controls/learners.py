"""Menus and sliders for an experiment, made from what each learner declares."""

import dataclasses
import functools
import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import streamlit as st

from marl_core import Experiment, learners
from marl_core.games.numbers import read_number
from marl_core.learners import Rate
from marl_core.limits import MAX_SEED
from marl_ui import presets, widgets
from marl_ui.bench import Bench
from marl_ui.palette import in_player_color
from marl_ui.text import plain
from marl_ui.widgets import control, ladder, menu, slide

DECAYS = {"hyperbolic": "start / (1 + t / half-life)", "geometric": "halves every half-life"}


def stops_for(experiment: Experiment, path: str) -> Sequence[Any]:
    """The values that a setting's control offers."""
    seats, name = experiment.setting(path)
    learner = experiment.learners[seats[0]]
    setting = learner.settings()[name]
    if setting.kind in ("choice", "switch"):
        return list(setting.choices) or [False, True]
    if setting.scale == "linear":
        return [stop / 20 for stop in range(21) if setting.low <= stop / 20 <= setting.high]
    unit = experiment.game.reward_spread(seats[0]) if setting.per_payoff else 1
    stops = ladder(setting.low / unit, setting.high / unit)
    if isinstance(getattr(learner, name), int):
        return sorted({int(stop) for stop in stops})
    return (0.0, *stops) if setting.kind == "rate" or name == "forgetting" else stops


def tunable(experiment: Experiment) -> dict[str, str]:
    """The path and the label of each setting with a slider or a menu, the most telling first."""
    same = len({learner.id for learner in experiment.learners}) == 1
    whose = [("all", "", experiment.learners[0])] if same else []
    whose += [(f"p{n}", f" of Player {n}", own) for n, own in enumerate(experiment.learners, 1)]
    return {
        f"{path}.{name}": about.label + owner
        for path, owner, learner in whose
        for name, about in reversed(learner.settings().items())
        if about.kind != "policy" and about.scale != "free"
    }


def setting(bench: Bench[Any], path: str, owner: str = "") -> None:
    """The control for a path such as "p1.alpha", "all.ratio" or "steps"."""
    if path == "steps":
        steps(bench)
        return
    experiment = bench.experiment
    seats, name = experiment.setting(path)
    about = experiment.learners[seats[0]].settings()[name]
    value, label = getattr(experiment.learners[seats[0]], name), about.label + owner
    more: dict[str, Any] = {"key": path, "help": about.help}

    def change(new: Any) -> None:
        bench.set(bench.experiment.with_setting(path, new))

    if about.kind == "choice":
        menu(bench, label, value, about.choices, change, **more)
    elif about.kind == "switch":
        control(bench, st.toggle, label, value, change, **more)
    elif about.kind == "policy":
        _policy(bench, label, value, experiment.game.action_names[seats[0]], change, more)
    elif about.scale == "free":
        control(bench, st.number_input, label, value, change, format="%g", step=0.5, **more)
    else:
        start = value.start if isinstance(value, Rate) else value
        slide(bench, label, start, stops_for(experiment, path), change, **more)


def read_policy(text: str) -> list[float]:
    words = re.findall(r"[^\s,;()]+", text)
    chances = [chance for chance in map(read_number, words) if chance is not None]
    if len(chances) < len(words) or not math.isclose(sum(chances), 1, abs_tol=0.02):
        raise ValueError(f"a policy is a chance for each action, and they sum to 1: not {text!r}")
    return [chance / sum(chances) for chance in chances]


def _policy(
    bench: Bench[Any],
    label: str,
    policy: Any,
    actions: Sequence[str],
    change: widgets.Change,
    more: dict[str, Any],
) -> None:
    if np.ndim(policy) > 1:
        st.caption(f"{label}: one for each state.")
    elif len(actions) == 2:
        label, stops = f"{label}: chance of {plain(actions[0])}", np.arange(21) / 20
        slide(bench, label, policy[0], list(stops), lambda p: change((p, round(1 - p, 9))), **more)
    else:
        text = ", ".join(f"{chance:.3g}" for chance in policy)
        more["help"] += f" The chances of {plain(', '.join(actions))}."
        more["key"] += ":text"
        control(bench, st.text_input, label, text, lambda new: change(read_policy(new)), **more)


def _decay(bench: Bench[Any], path: str) -> None:
    seats, name = bench.experiment.setting(path)
    learner = bench.experiment.learners[seats[0]]
    rate, symbol = getattr(learner, name), learner.settings()[name].symbol

    def change(**changes: Any) -> None:
        for seat in seats:
            own = dataclasses.asdict(getattr(bench.experiment.learners[seat], name))
            bench.set(bench.experiment.with_setting(f"p{seat + 1}.{name}", own | changes))

    slide(
        bench,
        f"Half-life of {symbol}, in steps",
        rate.half_life or math.inf,
        [*ladder(100, 1e8), math.inf],
        lambda steps: change(half_life=steps if steps < math.inf else None),
        {math.inf: "no decay"},
        key=f"{path}.half_life",
    )
    if rate.half_life:
        more: dict[str, Any] = {"key": f"{path}.decay", "label_visibility": "collapsed"}
        menu(bench, f"Decay of {symbol}", rate.decay, DECAYS, lambda new: change(decay=new), **more)


def learner_menus(bench: Bench[Any]) -> None:
    game = bench.experiment.game
    objections = {id: learner.objection(game) for id, learner in learners.REGISTRY.items()}
    offered = {id: learners.REGISTRY[id].title for id, why in objections.items() if not why}
    left_out = "".join(f"\n- {plain(why)}." for why in objections.values() if why)

    def choose(seat: int, id: str) -> None:
        kind, old = learners.REGISTRY[id], bench.experiment.learners[seat]
        keeps_start = kind.card.theory and old.card.theory
        start = {"start": dict(old)["start"]} if keeps_start else {}
        seated = bench.experiment.with_learner(seat, kind(**start)).learners
        bench.set(presets.reseated(bench.experiment, seated))

    for seat, learner in enumerate(bench.experiment.learners):
        menu(
            bench,
            f"{in_player_color(seat, '●■▲'[seat])} {game.player_names[seat]}",
            learner.id,
            offered,
            functools.partial(choose, seat),
            key=f"learner{seat}",
            help=f"{learner.summary}\n\n**Not offered in this game:**{left_out}",
        )


def learner_settings(bench: Bench[Any]) -> None:
    """Every setting, of one player or of all alike. The page has an option `whose`."""
    experiment = bench.experiment
    players = {f"p{seat + 1}": name for seat, name in enumerate(experiment.game.player_names)}
    alike = {
        (learner.id, *(v for name, v in learner if learner.settings()[name].kind != "policy"))
        for learner in experiment.learners
    }
    names = {"all": "All"} if len(alike) == 1 else {}
    names |= {path: name.split()[-1] for path, name in players.items()}
    whose = widgets.option(bench, "Settings of", "whose", names, width="stretch")
    settings = experiment.learners[0 if whose == "all" else int(whose[1]) - 1].settings()
    rare = [name for name in settings if name in ("start", "initial_q")]
    for name in reversed([name for name in settings if name not in rare]):
        if settings[name].kind != "policy":
            setting(bench, f"{whose}.{name}")

    def policies(wanted: list[str]) -> None:
        for path in players if whose == "all" else [whose]:
            for name in wanted:
                setting(bench, f"{path}.{name}", f" of {players[path]}")

    policies([name for name in settings if settings[name].kind == "policy" and name not in rare])
    with st.expander("Start, decay and seed", key=f"{bench.page}:more", on_change="rerun") as more:
        if more.open:
            policies([name for name in rare if name == "start"])
            if "initial_q" in rare:
                setting(bench, f"{whose}.initial_q")
            for name in [name for name in settings if settings[name].kind == "rate"]:
                _decay(bench, f"{whose}.{name}")
            seed(bench)


def seat_switch(bench: Bench[Any]) -> int:
    """Whose insides to look at. The page has an option `inside`."""
    players = zip(bench.experiment.game.player_names, bench.experiment.learners, strict=True)
    names = dict(enumerate(f"{player}: {learner.title}" for player, learner in players))
    return int(widgets.option(bench, "Inside", "inside", names, label_visibility="collapsed"))


def steps(bench: Bench[Any], most: float = 2e7) -> None:
    slide(
        bench, "Steps", bench.experiment.steps, ladder(1e3, most), lambda n: bench.change(steps=n)
    )


def seed(bench: Bench[Any]) -> None:
    bounds = {"min_value": 0, "max_value": MAX_SEED, "help": "The same seed gives the same run."}
    control(
        bench,
        st.number_input,
        "Seed",
        bench.experiment.seed,
        lambda n: bench.change(seed=n),
        **bounds,
    )
