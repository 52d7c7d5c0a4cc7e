"""What the lab shows, without the app: every screen is an exhibit, to load, run and save."""

from marl_core import Refusal, Run, games
from marl_exhibits import kinds
from marl_exhibits.exhibit import Exhibit
from marl_exhibits.loading import load
from marl_exhibits.pages import plain_view
from marl_exhibits.result import Result
from marl_exhibits.tasks import Results, RunOf

__all__ = ["Exhibit", "Result", "kinds", "load", "show"]


def show(run: Run) -> Result:
    """A run's picture and sentence. A game on a grid is trained again, for its checkpoints."""
    if not isinstance(run, Run):
        raise Refusal(f"show takes a run, as simulate returns it, not {run!r:.60}")
    exhibit = plain_view(run.experiment)
    if isinstance(game := run.experiment.game, games.GridGame):
        return exhibit.run()
    return Result(
        exhibit, exhibit.display(Results({RunOf(run.experiment, game.display_state): [run]}))
    )
