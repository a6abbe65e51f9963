"""What `paddle.jit.to_static` and `paddle.jit.save` need to compile converted code.

With `full_graph=True` Paddle rewrites the source of whatever is called, except for its own functions, which are
written for both modes. The shims are written so too, and are left alone in the same way.
"""

from __future__ import annotations

import os
from types import ModuleType
from typing import Any

import paddle
from paddle.jit.dy2static.convert_operators import convert_shape
from paddle.jit.dy2static.program_translator import SymbolicStaticFunction
from paddle.jit.dy2static.utils import TransformOptions
from paddle.pir import Value

from .._core.patching import Function, guard

_FOLDER = os.path.dirname(os.path.dirname(__file__))


class _CallableSize(Value):
    """`x.size` in a static graph: the number of elements, and as in eager mode a function that gives the shape."""

    source: Value

    def __call__(self, dim: int | None = None, *, axis: int | None = None) -> Any:
        sizes, index = convert_shape(self.source), axis if dim is None else dim
        if index is not None:
            return sizes[index]
        return paddle.Size(sizes) if min(self.source.shape, default=0) >= 0 else tuple(sizes)


def _size(self: Value) -> Value:
    size = _CallableSize(paddle.numel(self))
    size.source = self
    return size


def _prepared(perform_call: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        from .._core.symbolic import prepare  # as Paddle does, load the bytecode translator only when it is used
        from .to_static import IN_PLACE_METHODS

        prepare(_FOLDER, IN_PLACE_METHODS)
        return perform_call(*args, **kwargs)

    return call


# Paddle reads only the path of a module to ignore, but would search the members of a real one at every call.
_place = ModuleType(__name__)
_place.__file__ = os.path.join(_FOLDER, "__init__.py")
paddle.jit.ignore_module([_place])
_as_it_is = TransformOptions(TransformOptions.ToStaticMode.AST)
setattr(_CallableSize, TransformOptions.TRANSFORM_OPTIONS_ATTR_NAME, _as_it_is)
Value.size = property(_size)
guard("_perform_call", _prepared, [SymbolicStaticFunction])
