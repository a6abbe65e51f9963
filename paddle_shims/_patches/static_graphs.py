"""What `paddle.jit.to_static` and `paddle.jit.save` need to compile converted code.

With `full_graph=True` Paddle rewrites the source of whatever is called, except for its own functions, which are
written for both modes. The shims are written so too, and are left alone in the same way.
"""

from __future__ import annotations

import dis
import os
from types import ModuleType
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import exporting
from .._core.patching import Function
from .._core.stages import Stage, reach
from .registry import wrap

FOLDER = os.path.dirname(os.path.dirname(__file__))


class _CallableSize(private.Value):
    """`x.size` in a static graph: the number of elements, and as in eager mode a function that gives the shape."""

    source: Tensor

    def __call__(self, dim: int | None = None, *, axis: int | None = None) -> Any:
        sizes, index = private.static_shape(self.source), axis if dim is None else dim
        if index is not None:
            return sizes[index]
        return paddle.Size(sizes) if min(self.source.shape, default=0) >= 0 else tuple(sizes)


def _size(self: Tensor) -> Tensor:
    size = _CallableSize(paddle.numel(self))
    size.source = self
    return size


def _always_raises(branch: Function) -> bool:
    """Paddle has made a function of each inner branch, so a `raise` that is left is unconditional."""
    return any(step.opname == "RAISE_VARARGS" for step in dis.get_instructions(branch))


def _without_guards(own: Function) -> Function:
    def branch(condition: Any, if_true: Function, if_false: Function, *args: Any, **kwargs: Any) -> Any:
        if exporting.state.format and isinstance(condition, private.Value):
            condition = False if _always_raises(if_true) else True if _always_raises(if_false) else condition
        return own(condition, if_true, if_false, *args, **kwargs)

    return branch


def _without_assertions(own: Function) -> Function:
    def check(condition: Any, *args: Any) -> Any:
        return None if exporting.state.format and isinstance(condition, private.Value) else own(condition, *args)

    return check


def _of_known_length(own: Function) -> Function:
    def unbind(x: Tensor, axis: int = 0) -> Any:
        if isinstance(x, private.Value) and x.shape[axis] < 0:
            raise ValueError(f"a static graph cannot unbind axis {axis}, whose size varies")
        return own(x, axis)

    return unbind


def _prepared(perform_call: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        reach(Stage.BYTECODE)
        return perform_call(*args, **kwargs)

    return call


# Paddle reads only the path of a module to ignore, but would search the members of a real one at every call.
_place = ModuleType(__name__)
_place.__file__ = os.path.join(FOLDER, "__init__.py")
paddle.jit.ignore_module([_place])
private.leave_untranslated(_CallableSize)
wrap("size", lambda own: property(_size), [private.Value], "Lets `x.size` be called in a static graph.")
_owner, _name = private.BYTECODE_CALL
wrap(_name, _prepared, [_owner], "Loads the additions to the bytecode translator.")
_WHY = "Leaves the checks of a model's input out of an exported graph, as a trace does."
wrap("IfElse", _without_guards, [private.TRANSLATED_STATEMENTS], _WHY)
wrap("Assert", _without_assertions, [private.TRANSLATED_STATEMENTS], _WHY)
wrap("unbind", _of_known_length, [private.kernels], "Raises where Paddle would abort the process.")
