"""A rule as plain Python, called from the compiled loop or by itself."""

import bdb
import copy
import sys
import weakref
from collections.abc import Callable
from types import FrameType, SimpleNamespace
from typing import Any, Self

import numba
import numpy as np

from marl_core.compiling import compiled
from marl_core.compiling.pointers import carve
from marl_core.learners.base import Learner
from marl_core.learners.running import kernels, slips
from marl_core.learners.running.reading import entries_of
from marl_core.learners.tables import Layout
from marl_core.step import STEP, Floats, Step

_SCALARS = [name for name in STEP.names or () if STEP[name].kind in "ifb"]
_ARRAYS = [name for name in STEP.names or () if STEP[name].shape]

# Compiled code knows each by a number, the last of its settings.
RUNNING: weakref.WeakValueDictionary[int, "PlainRule"] = weakref.WeakValueDictionary()


def moment_of(step: Step) -> str:
    return f"at step {step.t + 1:,}, in state {step.state}"


class PlainRule:
    """`self` is a real instance of the learner's class, so `super()` and properties work."""

    def __init__(
        self, learner: Learner, layout: Layout, memory: Floats, settings: Floats, step: Step
    ) -> None:
        self._kind = kind = type(learner)
        self._own: Any = object.__new__(_unfrozen(kind))
        for owner in reversed(kind.__mro__):  # or a dict in the class would outlive the run
            for name, value in vars(owner).items():
                if isinstance(value, dict | list | set | np.ndarray) and not name.startswith("__"):
                    vars(self._own)[name] = copy.deepcopy(value)
        vars(self._own).update(learner)
        for name, place in layout.places.items():
            vars(self._own)[name] = carve(memory, place.first, place.shape)
        codes = ", ".join(f"{name!r}: {code}" for name, code in kernels.setting_code(kind).items())
        self._settings, self._read_settings = settings, eval(f"lambda settings: {{{codes}}}")
        self._seers = {name: kernels.seer(kind, name) for name in entries_of(kind)}
        self._read_from(step)

    def with_record(self, step: Step, settings: Floats) -> Self:
        """The same player, in another simulation."""
        other = copy.copy(self)
        other._settings = settings
        other._read_from(step)
        return other

    def _read_from(self, step: Step) -> None:
        """By views, since reading a NumPy record's attributes takes longer than most rules."""
        record = np.asarray(step.base).view(STEP)
        self._scalars = record[_SCALARS]
        self._rest = {name: record[name][0] for name in _ARRAYS} | {"report": step.report}

    def __call__(self, method: str) -> None:
        step = SimpleNamespace(
            **dict(zip(_SCALARS, self._scalars.item(), strict=True)), **self._rest
        )
        vars(self._own).update(self._read_settings(self._settings))
        try:
            with np.errstate(all="ignore"):  # the loop looks for NaN itself
                result = getattr(self._own, method)(self._seers[method](step))
            if method == "act":
                step.actions[step.seat] = kernels.checked_action(result, step.action_count)
        except bdb.BdbQuit:
            raise
        except Exception as error:
            raise slips.raised(self._kind, error, moment_of(step)) from None

    def traced(self, method: str, after_line: Callable[[slips.Where, FrameType], None]) -> None:
        """Call a method, and report after each of the author's lines."""
        files = {own.__code__.co_filename for own in slips.own_functions(self._kind)}
        lines: dict[FrameType, int] = {}

        def trace(frame: FrameType, event: str, _: Any) -> Any:
            if frame.f_code.co_filename not in files:
                return None
            if frame in lines:
                after_line(slips.Where(frame.f_code.co_filename, lines[frame]), frame)
            if event == "line":
                lines[frame] = frame.f_lineno
            return trace

        debugger = sys.gettrace()
        sys.settrace(trace)
        try:
            self(method)
        finally:
            sys.settrace(debugger)


def _unfrozen(kind: type[Learner]) -> Any:
    """Made without the hook that would register it as a learner of its own."""
    quiet = type("Quiet", (), {"__init_subclass__": classmethod(lambda _: None)})
    return type(kind.__name__, (quiet, kind), {"__setattr__": object.__setattr__})


def _run(number: float, acts: bool) -> None:
    RUNNING[int(number)]("act" if acts else "learn")


@compiled
def _step_out(number: float, acts: bool) -> None:
    with numba.objmode():
        _run(number, acts)


@compiled
def _learn(_memory: Floats, settings: Floats, _step: Step) -> None:
    _step_out(settings[-1], False)


@compiled
def _act(_memory: Floats, settings: Floats, _step: Step) -> None:
    _step_out(settings[-1], True)


KERNELS = {"learn": _learn, "act": _act}
