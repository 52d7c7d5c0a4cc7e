"""The bounds that Numba's own checks leave out.

It checks `q[s, a] = 1`, but neither `q[s] = row` nor an index that is an array.
"""

from typing import Any

import numba
from numba import types
from numba.core import compiler, compiler_machinery, ir, untyped_passes
from numba.extending import overload


def guard(_indexed: Any, _index: Any) -> None:
    """Raise IndexError if the index leaves the array. Python does that by itself."""


@overload(guard, strict=False)
def _guard(indexed: Any, index: Any) -> Any:
    parts = list(index) if isinstance(index, types.BaseTuple) else [index]
    tests, axis = [], 0
    for place, part in enumerate(parts if isinstance(indexed, types.Array) else []):
        own = f"index[{place}]" if isinstance(index, types.BaseTuple) else "index"
        size, is_array = f"indexed.shape[{axis}]", isinstance(part, types.Array)
        if isinstance(part, types.EllipsisType):
            axis += indexed.ndim - len(parts)
        elif isinstance(part, types.Integer):
            tests.append(f"    if not -{size} <= {own} < {size}: raise IndexError")
        elif is_array and part.dtype == types.boolean:
            lengths = f"indexed.shape[{axis}:{axis + part.ndim}]"
            tests.append(f"    if {own}.shape != {lengths}: raise IndexError")
            axis += part.ndim - 1
        elif is_array:
            tests.append(f"    for at in {own}.flat:")
            tests.append(f"        if not -{size} <= at < {size}: raise IndexError")
        elif isinstance(part, types.List):
            raise numba.TypingError("a list as an index is not checked when compiled")
        axis += 0 if isinstance(part, types.NoneType) else 1
    names: dict[str, Any] = {}
    exec("\n".join(["def guard(indexed, index):", *tests, "    return None"]), names)
    return names["guard"]


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _GuardIndices(compiler_machinery.FunctionPass):  # type: ignore[misc]
    _name = "guard_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            block.body = [
                own for line in block.body for own in (*_guarding(line, block.scope), line)
            ]
        return True


def _guarding(line: Any, scope: Any) -> list[Any]:
    if isinstance(line, ir.SetItem):
        arguments = [line.target, line.index]
    elif isinstance(line, ir.Assign) and getattr(line.value, "op", "") == "getitem":
        arguments = [line.value.value, line.value.index]
    else:
        return []
    function, result = scope.make_temp(line.loc), scope.make_temp(line.loc)
    return [
        ir.Assign(ir.Global("guard", guard, line.loc), function, line.loc),
        ir.Assign(ir.Expr.call(function, arguments, (), line.loc), result, line.loc),
    ]


class Guarded(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(_GuardIndices, untyped_passes.InlineClosureLikes)
        passes.finalize()
        return [passes]
