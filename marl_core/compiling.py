"""How code is compiled, and where the compiled code is kept."""

import functools
import hashlib
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
import platformdirs
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# The loop takes tuples of kernels; solvers step out to Python for their rare second method.
warnings.filterwarnings("ignore", "First-class function type", numba.NumbaWarning)
warnings.filterwarnings("ignore", "Code running in object mode", numba.NumbaWarning)


def source_fingerprint(package: Path) -> str:
    """Numba misses an edit to a helper in another file, so any edit gets a fresh cache."""
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    for source in sorted(package.rglob("*.py")):
        if source.parent.name != "studies":  # which compiled code never calls
            digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


_CACHE_ROOT = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("marl-lab"))
CACHE_DIR = _CACHE_ROOT / source_fingerprint(Path(__file__).parent)


def _jit(function: Function, *, allocates: bool) -> Function:
    # Numba reads its cache folder when a function is decorated; other code keeps its own.
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE_DIR)
    try:
        decorate = numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=allocates)
        return cast(Function, decorate(function))
    finally:
        numba.config.CACHE_DIR = theirs


def kernel(function: Function) -> Function:
    """Compile code that runs at every step.

    It counts no references (Numba's private `_nrt` option), which makes it three times
    as fast and means that it cannot create arrays.
    """
    return _jit(function, allocates=False)


def compiled(function: Function) -> Function:
    """Compile code that creates arrays, such as a solver. A kernel may call it."""
    return _jit(function, allocates=True)


def helper(function: Function) -> Function:
    """Leave a function as plain Python, and let compiled code inline it."""
    return cast(Function, register_jitable(forceinline=True, error_model="numpy")(function))


@functools.cache
def for_signature(function: Any, signature: Any) -> Callable[..., Any]:
    """A kernel that takes other kernels as arguments, compiled once for all of them."""
    if numba.config.DISABLE_JIT:
        return np.errstate(over="ignore")(function)  # type: ignore[no-any-return]
    return cast(Callable[..., Any], function.compile(signature))
