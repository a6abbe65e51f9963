"""Shape operations with what Paddle refuses: numpy and tensor sizes, torch's keywords, narrow dtypes, 0-d tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .._core.adapting import renamed
from .._core.patching import add, guard, rescue
from .._ops import joining, shapes
from ._sizes import rescue_sized

_TORCH_KEYWORDS = {"x": "input", "axis": "dim", "start_axis": "start_dim", "stop_axis": "end_dim"}


def _rescue_both(name: str, fallback: Callable[..., Any], **keywords: str) -> None:
    """The method, and Paddle's function of that name under its own keywords."""
    names = {**_TORCH_KEYWORDS, **keywords}
    rescue(name, fallback)
    rescue(name, lambda *args, **kwargs: fallback(*args, **renamed(kwargs, names)), [paddle])


for _name in ("reshape", "permute", "squeeze", "unsqueeze", "flatten", "repeat_interleave"):
    _rescue_both(_name, getattr(shapes, _name))
_rescue_both("unflatten", shapes.unflatten, shape="sizes")
_rescue_both("broadcast_to", shapes.expand, shape="size")
_rescue_both("moveaxis", shapes.movedim)
_rescue_both("flip", shapes.flip, axis="dims")
_rescue_both("roll", shapes.roll, axis="dims")
_rescue_both("tile", shapes.tile, repeat_times="dims")
_rescue_both("chunk", joining.chunk)
_rescue_both("unbind", joining.unbind)
rescue("concat", lambda x, axis=0: joining.cat(x, axis), [paddle])
rescue("stack", lambda x, axis=0: joining.stack(x, axis), [paddle])


def _view(own: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def view(self: Tensor, *sizes: Any, **keywords: Any) -> Tensor:
        # Paddle would take a numpy integer for its dtype, and show the tensor's bytes as integers.
        if not (sizes and isinstance(sizes[0], np.integer)):
            try:
                return own(self, *sizes, **keywords)
            except (TypeError, ValueError, RuntimeError, AssertionError):
                pass
        return shapes.view(self, *sizes, **keywords)

    return view


def _shape_of(other: Tensor) -> Any:
    return other.shape if -1 not in other.shape else list(paddle.shape(other).unbind())


def _reshape_as(self: Tensor, other: Tensor) -> Tensor:
    return shapes.reshape(self, _shape_of(other))


def _swapaxes(self: Tensor, axis0: int, axis1: int) -> Tensor:
    return shapes.transpose(self, axis0, axis1)


guard("view", _view, [Tensor])
rescue("view", shapes.view, [paddle.pir.Value])
rescue("view_as", _reshape_as)
rescue_sized("expand", shapes.expand, 1)
rescue_sized("transpose", shapes.transpose, 1)
rescue_sized("transpose", lambda x, dim0, dim1: shapes.transpose(x, dim0, dim1), 1, [paddle])
rescue("expand_as", lambda self, other: shapes.expand(self, _shape_of(other)))
rescue("repeat", shapes.repeat)
rescue_sized("swapaxes", _swapaxes, 1, [Tensor])
rescue_sized("swapdims", shapes.transpose, 1, [Tensor])
add("reshape_as", _reshape_as)
add("swapaxes_", lambda self, axis0, axis1: shapes.transpose_(self, axis0, axis1))
add("swapdims_", shapes.transpose_)
for _name in ("movedim", "select", "narrow_copy", "fliplr", "flipud", "sum_to_size"):
    add(_name, getattr(shapes, _name))
