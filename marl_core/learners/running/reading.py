"""What a learner's code mentions, read from its bytecode, since a prompt keeps no source."""

import builtins
import dis
import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

from marl_core.compiling.fingerprints import codes_in, is_foreign, names_in
from marl_core.learners.base import Learner


class Mention(NamedTuple):
    """`owner.name`, or with no owner a global name."""

    function: Any
    line: int
    owner: str
    name: str
    is_stored: bool = False
    in_place: bool = False
    after: str = ""  # the attribute that is read from it in turn

    @property
    def is_defined(self) -> bool:
        return self.name in self.function.__globals__ or hasattr(builtins, self.name)


def entries_of(kind: type[Learner]) -> dict[str, Any]:
    """The methods that the loop calls."""
    found = {name: getattr(kind, name, None) for name in ("learn", "act")}
    return {name: own for name, own in found.items() if own not in (None, Learner.learn)}


def methods_of(kind: type[Learner]) -> dict[str, Any]:
    """Those, and the other methods that they call."""
    methods = entries_of(kind)
    waiting = list(methods.values())
    while waiting:
        for name in names_in(waiting.pop(0)):
            own = inspect.getattr_static(kind, name, None)
            if inspect.isfunction(own) and name not in methods and not hasattr(Learner, name):
                methods[name] = own
                waiting.append(own)
    return methods


def helpers_of(function: Any) -> dict[str, Any]:
    """The plain functions that it calls, other than libraries' own."""
    found = {name: function.__globals__.get(name) for name in names_in(function)}
    return {
        name: own for name, own in found.items() if inspect.isfunction(own) and not is_foreign(own)
    }


def functions_of(kind: type[Learner]) -> list[Any]:
    """All the Python that its rule is made of, the rule first."""
    functions = list(methods_of(kind).values())
    for function in functions:
        functions += [own for own in helpers_of(function).values() if own not in functions]
    return functions


def mentions_in(function: Any) -> Iterator[Mention]:
    for code in codes_in(function.__code__):
        words = [own for own in dis.get_instructions(code) if own.opname != "EXTENDED_ARG"]
        for word, after, later in zip(words, words[1:], words[2:], strict=False):
            in_place = after.opname == "COPY" and later.opname == "LOAD_ATTR"  # as in self.x += 1
            after = later if in_place else after
            line = (word.positions and word.positions.lineno) or code.co_firstlineno
            attribute = after.argval if after.opname.endswith(("_ATTR", "_METHOD")) else ""
            if word.opname == "LOAD_GLOBAL":
                yield Mention(function, line, "", word.argval, after=attribute)
            elif attribute and word.opname.startswith(("LOAD_FAST", "LOAD_DEREF")):
                owner = word.argval[-1] if isinstance(word.argval, tuple) else word.argval
                is_stored = in_place or after.opname == "STORE_ATTR"
                yield Mention(function, line, owner, attribute, is_stored, in_place)
