"""The picture that follows a dragged slider. Its work is done at once, or not at all."""

from collections.abc import Callable

from marl_core import games
from marl_exhibits.tasks import BRIEF, LEAST_PATIENCE, Results, Stages
from marl_ui.jobs.job_queue import JOB_QUEUE


def can_follow(stages: Stages) -> bool:
    """Whether this kind of work can keep up with a dragged slider, when it has few enough steps."""
    tasks = stages[0] if stages else []
    played = [experiment.game for task in tasks for experiment in task.experiments]
    on_grid = any(isinstance(game, games.GridGame) for game in played)
    is_queued_soon = any(task.patience < LEAST_PATIENCE for task in tasks)
    return bool(tasks) and not (on_grid or is_queued_soon)


def at_once(stages: Stages, while_waiting: Callable[[], object] = str) -> Results:
    """The results of the first stages, as many as are brief. `while_waiting` may raise."""
    watcher, results, effort = object(), Results(), 0
    for stage in stages:
        effort += sum(task.effort for task in stage)
        if effort > BRIEF or not can_follow([stage]):
            break
        jobs = [JOB_QUEUE.watch(watcher, task) for task in stage]
        try:
            JOB_QUEUE.run_now(jobs, while_waiting)
        finally:
            JOB_QUEUE.leave(watcher)  # the page that a release asks for may take the jobs over
        is_finished = all(job.state == "finished" for job in jobs)
        JOB_QUEUE.cancel(watcher, stage)
        if not is_finished:
            break
        results |= {job.task: job.items for job in jobs}
    return results
