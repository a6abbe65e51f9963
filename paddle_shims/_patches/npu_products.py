"""On a device named "npu", Paddle drops the elements of a factor when the other one needs no gradient.

A plug-in whose kernel still reads them fails in the backward pass. There the other factor gets an alias that needs one.
"""

from __future__ import annotations

import functools
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.derivatives import is_partly_tracked, tracked_alias
from .._core.devices import accelerator_kind, is_on_card
from .._core.patching import Function
from .._core.saving import is_hooked
from .._core.tensor_hooks import backward_pass
from .registry import wrap

_multiply = private.kernels.multiply


@functools.cache
def _reads_dropped_factor(index: int) -> bool:
    one = paddle.ones([2], device=index)
    factor = one.clone().requires_grad_()
    try:
        with paddle.enable_grad():
            product = _multiply(factor, one)
        with backward_pass(retains_graph=False, builds_graph=False):  # this may be the middle of a `paddle.grad`
            private.plain_backward([product], [one], False)
    except RuntimeError:
        return True
    return False


def _keeping_factors(own: Function) -> Function:
    def multiply(x: Any, y: Any, *args: Any, **kwargs: Any) -> Any:
        if isinstance(y, Tensor) and is_partly_tracked(x, y):
            on_card = x if is_on_card(x) else y
            # Under a checkpoint the trial's own backward pass would be refused.
            if is_on_card(on_card) and (is_hooked() or _reads_dropped_factor(on_card.get_device())):
                x, y = tracked_alias(x), tracked_alias(y)
        return own(x, y, *args, **kwargs)

    return multiply


if accelerator_kind() == "npu":
    _WHY = "Keeps both factors for the backward pass, where the plug-in reads them."
    wrap("multiply", _keeping_factors, [private.kernels], _WHY)
    for _name in ("__mul__", "__rmul__"):
        wrap(_name, _keeping_factors, [Tensor], _WHY)
