"""A table as a file that a spreadsheet opens without running any of it."""

from typing import TYPE_CHECKING

from marl_core.games.numbers import as_text

if TYPE_CHECKING:
    import pandas as pd


def as_csv(table: "pd.DataFrame") -> str:
    safe = table.copy()
    for name in table.select_dtypes(exclude=["number", "bool"]):
        safe[name] = table[name].map(lambda cell: as_text(cell) if isinstance(cell, str) else cell)
    return safe.to_csv(index=False)
