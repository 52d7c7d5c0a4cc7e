"""A mistake in a learner, told in a few lines that point at its author's own."""

import difflib
import dis
import inspect
import linecache
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from marl_core.checks import Refusal
from marl_core.learners.base import Learner
from marl_core.learners.running.reading import (
    Mention,
    entries_of,
    functions_of,
    mentions_in,
    methods_of,
)
from marl_core.learners.running.sights import OBSERVED, sights

_DICE = ("numpy.random", "random")


class Where(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{Path(self.file).name}, line {self.line}"

    @property
    def source(self) -> str:
        linecache.checkcache(self.file)
        return linecache.getline(self.file, self.line).strip()


class Slip(Refusal):
    """Bad input that is code."""


def slip(where: Where, cause: str) -> Slip:
    quoted = f"\n    {where.source}" if where.source else ""
    return Slip(f"{where}: {cause}{quoted}")


def first_line(function: Any) -> Where:
    return Where(function.__code__.co_filename, function.__code__.co_firstlineno)


def own_functions(kind: type[Learner]) -> list[Any]:
    """The part of its rule that is not the lab's."""
    everything = functions_of(kind)
    return [own for own in everything if not own.__module__.startswith("marl_core")] or everything


def _advice(name: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(name, known := sorted(known), 1)
    return f"Did you mean {close[0]}?" if close else f"It has {', '.join(known)}."


def _about_step(kind: type[Learner], mention: Mention, seen: set[str]) -> str | None:
    if mention.is_stored:
        return f"step.{mention.name} says what happened, and cannot be changed. Use a variable."
    if mention.name in seen:
        return None
    for need, fields in OBSERVED.items():
        if mention.name in fields and need not in kind.needs:
            wanted = ", ".join(f"Need.{own.name}" for own in (*kind.needs, need))
            return (
                f"{kind.title} reads step.{mention.name}, but has not declared that it sees "
                f"{need.value}. Add to the class: needs = [{wanted}]"
            )
    return f"step has no {mention.name}. {_advice(mention.name, seen)}"


def _about_self(kind: type[Learner], mention: Mention, stored: set[str]) -> str | None:
    name, tables, settings = mention.name, kind.tables(), kind.settings()
    if mention.is_stored and not mention.in_place and name in tables:
        return f"this would replace the table {name}. Write into it: self.{name}[step.state] = ..."
    if mention.is_stored and name in settings:
        return f"the setting {name} cannot be changed. To let a rate decay, give it a half-life."
    if name in tables or name in stored or hasattr(kind, name):
        return None
    return f"{kind.title} has no {name}. {_advice(name, {*tables, *settings})}"


def _about_global(mention: Mention) -> str | None:
    if not mention.is_defined:
        return f"the name {mention.name} is not defined. Is it misspelt, or an import missing?"
    value = mention.function.__globals__.get(mention.name)
    used = getattr(value, mention.after, value) if inspect.ismodule(value) else value
    maker = type(getattr(used, "__self__", used))
    if getattr(used, "__name__", "") in _DICE or f"{maker.__module__}.".startswith(
        tuple(f"{module}." for module in _DICE)
    ):
        return "these random numbers ignore the run's seed. step.random() gives one in [0, 1)."
    return None


def check_reading(kind: type[Learner]) -> None:
    """Refuse what is wrong on sight, also in a branch that a short run would never take."""
    entries, methods = entries_of(kind), methods_of(kind).values()
    if not entries and kind.learns:
        raise Slip(f"{kind.__name__} has no method learn(self, step)")
    for name, function in entries.items():
        if not inspect.isfunction(function) or function.__code__.co_argcount != 2:
            raise slip(first_line(function), f"write this as {name}(self, step)")
    mentions = [mention for own in functions_of(kind) for mention in mentions_in(own)]
    stored = {own.name for own in mentions if own.is_stored and not own.in_place}
    for mention in mentions:
        code = mention.function.__code__
        arguments, cause = code.co_varnames[: code.co_argcount], None
        roles = [name for name, function in entries.items() if function is mention.function]
        if not mention.owner:
            cause = _about_global(mention)
        elif mention.function in methods and mention.owner in arguments[:1]:
            cause = _about_self(kind, mention, stored)
        elif mention.owner in arguments and mention.owner == (arguments[1] if roles else "step"):
            seen = {field for role in roles or entries for field in sights(kind.needs, role)}
            cause = _about_step(kind, mention, seen | {"random"})
        if cause:
            raise slip(Where(code.co_filename, mention.line), cause)
    _check_tables_are_reached(kind, {own.name for own in mentions if own.owner})


def _check_tables_are_reached(kind: type[Learner], attributes: set[str]) -> None:
    """`policy = ...` in place of `self.policy[s] = ...` would run, and learn nothing."""
    unreached = kind.tables().keys() - attributes - ({"policy"} if hasattr(kind, "act") else set())
    for function in methods_of(kind).values():
        for word in dis.get_instructions(function):
            if word.opname == "STORE_FAST" and word.argval in unreached and word.positions:
                raise slip(
                    Where(function.__code__.co_filename, word.positions.lineno or 0),
                    f"this makes a variable, and the table {word.argval} never changes. "
                    f"Write into it: self.{word.argval}[step.state] = ...",
                )


def raised(kind: type[Learner], error: Exception, when: str) -> Slip:
    """Points at the last of the author's lines that the error passed."""
    functions = own_functions(kind)
    files = {own.__code__.co_filename for own in functions}
    frames = [own for own in traceback.extract_tb(error.__traceback__) if own.filename in files]
    where = (
        Where(frames[-1].filename, frames[-1].lineno or 0) if frames else first_line(functions[0])
    )
    return slip(where, f"{type(error).__name__}: {str(error).rstrip('.')}, {when}.")
