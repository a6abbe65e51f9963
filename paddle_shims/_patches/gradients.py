"""The autograd methods that Paddle's tensors lack, and the end of a backward pass."""

from __future__ import annotations

import functools
from typing import Any

from paddle import Tensor

from .. import _private as private
from .._core.custom_nodes import handing_contexts_back
from .._core.gradients import gradient_of, set_gradient
from .._core.patching import Function
from .._core.tensor_hooks import backward_pass, retain_grad, retains_grad
from .deciding import argument
from .registry import add, wrap


def _dropping_hooks(own: Function) -> Function:
    def backward(self: Tensor, *args: Any, **kwargs: Any) -> None:
        with backward_pass(bool(argument(args, kwargs, 1, "retain_graph")), builds_graph=False):
            own(self, *args, **kwargs)

    return backward


wrap("backward", _dropping_hooks, [Tensor])
for _name, _position in private.ENGINE_ENTRANCES.items():
    _why = "Lets a second backward pass go through the shims' own nodes, where Paddle would abort."
    wrap(_name, functools.partial(handing_contexts_back, _position), [private.engine], _why)
add("_grad", property(gradient_of, set_gradient), [Tensor], "torch's private name for `grad`, which old code assigns.")
add("retain_grad", retain_grad, [Tensor])
add("retains_grad", property(retains_grad), [Tensor])
