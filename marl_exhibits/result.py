"""An exhibit whose work is done, for programs and notebooks."""

import html
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from marl_core.studies.runner import CORES, as_table
from marl_exhibits.display import Display
from marl_exhibits.export.html import offline_page
from marl_exhibits.tasks import Results, Stages

if TYPE_CHECKING:
    import pandas as pd

    from marl_exhibits.exhibit import Exhibit


def computed(stages: Stages) -> Results:
    results = Results()
    with ThreadPoolExecutor(CORES) as threads:
        for task in (task for stage in stages for task in stage):
            results[task] = [item for item in task.run(threads) if not isinstance(item, float)]
    return results


@dataclass(frozen=True, repr=False)
class Result:
    exhibit: "Exhibit"
    display: Display

    @property
    def sentence(self) -> str:
        return self.display.sentence

    @cached_property
    def table(self) -> "pd.DataFrame":
        return self.display.table() if self.display.table else as_table([])

    def to_html(self) -> str:
        """One page that plays without a server or a network."""
        return offline_page(self.exhibit, self.display)

    def _repr_html_(self) -> Any:
        """A frame keeps each player's keys and styles to itself."""
        source, title = html.escape(self.to_html()), html.escape(self.exhibit.title)
        look = "width: 100%; height: 640px; border: 0"
        return f'<div><iframe title="{title}" style="{look}" srcdoc="{source}"></iframe></div>'

    def __repr__(self) -> str:
        return f"<{self.exhibit.title}: {self.sentence}>"
