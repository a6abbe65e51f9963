"""Roots and logarithms of a rectified tensor, as in `relu(x).sqrt()`.

Their slope at zero is infinite. torch's rectifiers drop that gradient; Paddle's multiply it by zero, which gives NaN.
"""

from __future__ import annotations

import functools
from typing import Any

import paddle
from paddle import Tensor

from .._core.patching import Function
from .._core.writing import VIEW_NODES

_RECTIFIERS = frozenset(f"{name}GradNode" for name in ("Relu", "Relu6", "Hardtanh", "Maximum", "Minimum"))
_KEEP_ZEROS = VIEW_NODES | {"AssignGradNode", "CastGradNode", "ScaleGradNode"}
_LONGEST_WAY = 6
_where = paddle.where


def _is_rectified(x: Any) -> bool:
    node = x.grad_fn if type(x) is Tensor and not x.stop_gradient else None
    for _ in range(_LONGEST_WAY):
        if node is None or (name := node.name()) not in _KEEP_ZEROS:
            return node is not None and name in _RECTIFIERS
        node = node.next_functions[0]
    return False


def _shielded(own: Function) -> Function:
    @functools.wraps(own)
    def call(*args: Any, **kwargs: Any) -> Any:
        is_gentle = len(args) > 1 and isinstance(args[1], int | float) and args[1] >= 1
        if args and not is_gentle and _is_rectified(x := args[0]):
            return own(_where((x <= 0) & (x >= 0), x.detach(), x), *args[1:], **kwargs)
        return own(*args, **kwargs)

    call.is_shielded = True  # type: ignore[attr-defined]
    return call


for _name in ("sqrt", "rsqrt", "log", "log2", "log10", "pow", "__pow__"):
    for _owner in (paddle, Tensor):
        if (_own := getattr(_owner, _name, None)) and not hasattr(_own, "is_shielded"):
            setattr(_owner, _name, _shielded(_own))
