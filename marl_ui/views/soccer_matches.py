"""Frozen soccer policies against a challenger, or against the user."""

from typing import Any

import streamlit as st

from marl_core import Experiment, games, learners, training
from marl_core.studies.runner import as_table
from marl_core.studies.soccer import littman_training
from marl_ui import controls, widgets, work
from marl_ui.bench import Bench
from marl_ui.scenes import episodes
from marl_ui.takeaway import Shown
from marl_ui.views import grid_training
from marl_ui.views.pictures import show

JUDGES = {"best response": "Its exact best response", "challenger": "A trained Q-learner"}


def show_matches(bench: Bench[Any], trainings: dict[str, Experiment], opponent: str) -> Shown:
    contests = work.contests(*trainings.values(), opponent=opponent)
    if len(contests) < len(trainings):
        show(bench, None, "matches")
        return Shown()
    named = dict(zip(trainings, contests, strict=True))
    scene = episodes.matches(games.soccer(), named, opponent)
    show(bench, scene, "matches")
    rows = [
        {"learner": name, "opponent": opponent, **own.result._asdict()}
        for name, own in named.items()
    ]
    return Shown(scene, lambda: as_table(rows), next(iter(trainings.values())))


def challenger(bench: Bench[Any], side: Any) -> Shown:
    with side:
        st.markdown(
            "Two learners train in self-play, and are then frozen. Each meets a "
            "**challenger** that "
            "has studied it. A policy without dice can be read like a book; a mixed one cannot."
        )
        opponent = widgets.option(bench, "The challenger is", "judge", JUDGES, widgets.menu)
        controls.seed(bench)
    seed = bench.experiment.seed
    trainings = {
        "Q-learning": littman_training("QQ", seed),
        "Minimax-Q": littman_training("MM", seed),
    }
    return show_matches(bench, trainings, opponent)


def play(bench: Bench[Any], side: Any) -> Shown:
    experiment, game = bench.experiment, bench.experiment.game
    assert isinstance(game, games.Soccer)
    ready_made = {"perfect": learners.Perfect(), "hand_built": learners.HandBuilt()}
    names = {id: learner.title for id, learner in ready_made.items()}
    with side:
        rival = widgets.option(
            bench, "You play against", "rival", names | {"trained": "A, as trained"}, widgets.menu
        )
    if rival in ready_made:
        name, subject = names[rival], rival
        policy = training.frozen(game, [ready_made[rival], learners.Fixed()]).policies()[0]
    elif checkpoints := work.checkpoints(experiment):
        with side:
            checkpoint = grid_training.chosen_checkpoint(bench, checkpoints)
        name, policy = experiment.learners[0].title, checkpoint.tables[0]["policy"]
        subject = hash(experiment), checkpoint.step
    else:
        return Shown()
    if rival == "trained":
        with side:
            grid_training.learner_controls(bench, 2e7)
    scene = episodes.duel(game, policy, name, subject)
    show(bench, scene, "duel")
    return Shown(scene)
