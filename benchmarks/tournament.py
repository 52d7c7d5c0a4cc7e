"""Marking a folder of 40 entries, of which eight are bad in different ways."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

from benchmarks.timing import row, table

SECONDS = 5
LEARNER = """import ctypes, os, sys, time
from marl_core.learners import Learner, Need, rate, table
{at_import}
class MyLearner(Learner):
    alpha = rate({alpha}, "Learning rate")
    q = table("actions")

    def learn(self, step):
        {in_learn}
        s, a = step.state, step.action
        self.q[s, a] += self.alpha * (step.reward + {bonus} * a - self.q[s, a])
        best = self.q[s] == self.q[s].max()
        self.policy[s] = best / best.sum()
"""
BAD = {
    "loop_at_import.py": {"at_import": "while True: pass"},
    "loop_in_learn.py": {"in_learn": "while step.t >= 0: self.q[0, 0] += 1"},
    "exit.py": {"in_learn": "if step.t == 20: os._exit(0)"},
    "segfault.py": {"in_learn": "if step.t == 20: ctypes.string_at(0)"},
    "print.py": {"in_learn": "while True: print(step.t)"},
    "memory.py": {"at_import": "kept = []", "in_learn": "while True: kept.append(b'x' * 10**7)"},
    "syntax.py": {"at_import": "def broken(:"},
    "late_error.py": {"in_learn": "if step.t == step.horizon - 1: self.q[0, 99] = 1"},
}
LOOPS = 2
COMPILE_ALL = """import pathlib, runpy, sys
from marl_core.engine.rules.selection import rule_of
for file in pathlib.Path(sys.argv[1]).glob("*.py"):
    assert rule_of(runpy.run_path(str(file), run_name=file.stem)["MyLearner"]).is_compiled
"""


def source(number: int = 0, at_import: str = "", in_learn: str = "pass") -> str:
    """Each number gives other code, so that no compiled rule can serve two entries."""
    alpha, bonus = 0.02 * (1 + number % 16), number / 16 - 1
    return LEARNER.format(alpha=alpha, bonus=bonus, at_import=at_import, in_learn=in_learn)


def _seconds_for(*arguments: object) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - began


def class_of_forty() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "entries"
        folder.mkdir()

        def mark(out: str) -> tuple[float, pd.DataFrame]:
            options = "--seconds", SECONDS, "--out", Path(scratch) / out
            taken = _seconds_for("-m", "marl_ui.launcher", "tournament", folder, *options)
            return taken, pd.read_csv(Path(scratch) / out / "marks.csv", index_col="file")

        for number in range(32):
            (folder / f"student_{number}.py").write_text(source(number))
        compiling = _seconds_for("-c", COMPILE_ALL, folder)
        _, alone = mark("alone")
        for name, parts in BAD.items():
            (folder / name).write_text(source(**parts))
        taken, marks = mark("all")
        resumed, again = mark("all")
    assert marks["score"].dropna().equals(alone["score"]) and marks.equals(again)
    floor = compiling + LOOPS * SECONDS
    table(["40 entries in the prisoner's dilemma, 8 of them bad", "Measured", "Ratio"])
    row("Compiling the 32 in one process, and waiting out two loops", f"{floor:.1f} s", "")
    row("The tournament", f"{taken:.1f} s", f"{taken / floor:.2f} times that")
    row("The same command again", f"{resumed:.1f} s", "")
