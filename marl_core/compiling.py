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
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Solvers step out to Python for their rare second method.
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
    """A kernel's entry point, which skips the search for its arguments' types."""
    if numba.config.DISABLE_JIT:
        return np.errstate(over="ignore")(function)  # type: ignore[no-any-return]
    return cast(Callable[..., Any], function.compile(signature))


@functools.cache
def address_of(function: Any, signature: Any) -> Any:
    """Where a kernel's machine code lies, for `call`.

    Given the kernel itself, Numba would look this up at every entry, under a lock that all
    threads share: then one starved background thread holds up every page.
    """
    if numba.config.DISABLE_JIT:
        return function
    compiled = function.get_compile_result(signature)
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


def call(function: Any, *arguments: Any) -> None:
    """Call what `address_of` gave, so that the caller compiles once for all such kernels."""
    function(*arguments)


@intrinsic  # type: ignore[untyped-decorator]
def _call_address(_typing: Any, address: Any, arguments: Any) -> Any:
    def generate(context: Any, builder: Any, _signature: Any, values: Any) -> Any:
        convention, kinds = context.call_conv, tuple(arguments)
        pointer = convention.get_function_type(numba.void, kinds).as_pointer()
        callee, given = (
            builder.inttoptr(values[0], pointer),
            cgutils.unpack_tuple(builder, values[1]),
        )
        status, _ = convention.call_function(builder, callee, numba.void, kinds, given)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return context.get_dummy_value()

    return numba.void(address, arguments), generate


@overload(call, jit_options={"forceinline": True}, strict=False)  # type: ignore[untyped-decorator]
def _call(function: Any, *arguments: Any) -> Any:
    return lambda function, *arguments: _call_address(function, arguments)
