"""A run that is already made, shown from its own samples."""

from dataclasses import replace

import numpy as np

from marl_core import Experiment, Refusal, Run, Simulation, training
from marl_exhibits import kinds
from marl_exhibits.display import Display
from marl_exhibits.exhibit import Exhibit
from marl_exhibits.kinds.of_experiments import runs_table
from marl_exhibits.kinds.training import sentence_for
from marl_exhibits.pages import plain_view
from marl_exhibits.result import Result
from marl_exhibits.scenes import episodes
from marl_exhibits.tasks import Results, RunOf


def show(subject: Run | Experiment | Exhibit) -> Result:
    """The picture, sentence and table of a run as it stands. The other two are run first."""
    if isinstance(subject, Experiment):
        subject = plain_view(subject)
    if isinstance(subject, Exhibit):
        return subject.run()
    if not isinstance(subject, Run):
        raise Refusal(f"show takes a run, an Experiment or an exhibit, not {subject!r:.60}")
    run, experiment = subject, subject.experiment
    if len(run.steps) < 2:
        raise Refusal("this run has no sample after its start yet; advance it further")
    exhibit = plain_view(experiment)
    if isinstance(exhibit, kinds.Training):
        display = _on_a_grid(run)
    else:
        state = _watched_state(run)
        exhibit = exhibit.but(state=state)
        display = exhibit.display(Results({RunOf(experiment, state): [run]}))
    if run.steps[-1] < experiment.steps:
        so_far = f"This is the first {run.steps[-1]:,} of {experiment.steps:,} steps."
        display = replace(display, sentence=f"{so_far} {display.sentence}")
    return Result(exhibit, display)


def _watched_state(run: Run) -> int:
    """A run does not say, so its start is replayed until one state's tables fit its samples."""
    game = run.experiment.game
    if game.state_count == 1:
        return 0
    replay, fits = Simulation(run.experiment, samples=1), np.ones(game.state_count, bool)
    for sample, step in enumerate(run.steps.tolist()):
        replay.advance(step - replay.steps_done)
        for seat in range(game.players):
            recorded = run.tables(seat)
            for name, table in replay.tables(seat).items():
                fits &= np.isclose(table, recorded[name][sample], 0, 0, equal_nan=True).all(axis=1)
        if fits.sum() <= 1:
            break
    if not fits.any():
        raise Refusal("this run does not follow from its experiment, so its state cannot be named")
    return game.display_state if fits[game.display_state] else int(fits.argmax())


def _on_a_grid(run: Run) -> Display:
    if not run.final_policies:
        raise Refusal("this run has no policies to play on the grid; leave out policies=False")
    game = run.experiment.game
    frozen = training.frozen(game, run.final_policies, seed=run.experiment.seed)
    played = training.episodes_of(frozen, training.FINAL_SHOWN_STEPS)
    return Display(
        sentence_for(game, int(run.steps[-1]), training.scores_of(frozen)),
        episodes.after(run, played),
        table=lambda: runs_table([("current", run)]),
    )
