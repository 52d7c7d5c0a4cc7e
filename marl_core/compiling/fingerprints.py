"""A digest of all that a function's machine code depends on.

Numba freezes helpers and global values into compiled code, and does not notice when they change.
"""

import hashlib
import inspect
import re
import sysconfig
import types
from collections.abc import Iterator
from typing import Any

import numpy as np

_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_INSTALLED = re.compile(r"[\\/](site|dist)-packages[\\/]")  # there may be several such folders


def codes_in(code: types.CodeType) -> Iterator[types.CodeType]:
    """With its comprehensions and inner functions."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from codes_in(constant)


def names_in(function: Any) -> list[str]:
    """The globals and attributes that it mentions."""
    return list(dict.fromkeys(n for code in codes_in(function.__code__) for n in code.co_names))


def is_foreign(thing: Any) -> bool:
    """Whether a function or a module belongs to a library other than ours."""
    is_module = inspect.ismodule(thing)
    name = thing.__name__ if is_module else thing.__module__ or ""
    file = getattr(thing, "__file__", None) if is_module else thing.__code__.co_filename
    if name.startswith("marl_core"):
        return False
    return file is None or file.startswith(_STANDARD_LIBRARY) or bool(_INSTALLED.search(file))


def _parts(value: Any, seen: set[int], names: list[str]) -> Iterator[object]:
    value = getattr(value, "py_func", value) if callable(value) else value
    if isinstance(value, str | bytes | int | float | complex | None | np.generic | np.dtype):
        yield repr(value)
    elif isinstance(value, np.ndarray):
        yield value.shape, str(value.dtype), value.tobytes()
    elif isinstance(value, tuple | frozenset):
        for part in value if isinstance(value, tuple) else sorted(value, key=repr):
            yield from _parts(part, seen, names)
        yield len(value)
    elif isinstance(value, types.CodeType):
        yield value.co_code, value.co_names, value.co_argcount
        yield from _parts(value.co_consts, seen, names)
    elif isinstance(value, type):
        yield value.__qualname__, getattr(value, "_fields", ())
    elif inspect.ismodule(value):
        yield value.__name__
        if id(value) not in seen and not is_foreign(value):
            for name in [name for name in names if name in vars(value)]:
                yield from _parts(vars(value)[name], seen | {id(value)}, names)
    elif inspect.isfunction(value):
        yield value.__module__, value.__qualname__
        if id(value) not in seen and not is_foreign(value):
            seen.add(id(value))
            own = names_in(value)
            used = [value.__globals__[name] for name in own if name in value.__globals__]
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            yield from _parts((value.__code__, value.__defaults__, *used, *cells), seen, own)
    else:
        yield type(value).__qualname__


def fingerprint(*values: Any) -> str:
    """Of functions, with all that they call or read, and of plain values."""
    return hashlib.sha256(repr(list(_parts(values, set(), []))).encode()).hexdigest()[:20]
