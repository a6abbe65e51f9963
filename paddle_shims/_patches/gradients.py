"""The autograd methods that Paddle's tensors lack, and the end of a backward pass."""

from __future__ import annotations

import functools
import inspect
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.custom_nodes import handing_contexts_back, pass_retains_graph
from .._core.gradients import gradient_of, set_gradient
from .._core.patching import Function
from .._core.tensor_hooks import backward_pass, retain_grad, retains_grad
from .deciding import argument
from .registry import add, wrap


def _dropping_hooks(own: Function) -> Function:
    undecorated = inspect.unwrap(own)  # its decorator only refuses a static graph, and takes long over that

    def backward(self: Tensor, *args: Any, **kwargs: Any) -> None:
        with backward_pass(bool(argument(args, kwargs, 1, "retain_graph")), builds_graph=False):
            (undecorated if paddle.in_dynamic_mode() else own)(self, *args, **kwargs)

    return backward


def _keeping_softmax(own: Function) -> Function:
    """Paddle writes the gradient over the saved softmax unless something else holds that, even in a retained graph."""

    def cross_entropy_with_softmax(*args: Any, **kwargs: Any) -> Any:
        softmax, losses = results = own(*args, **kwargs)
        if type(losses) is Tensor and not losses.stop_gradient:
            held = [private.detached(softmax)]
            private.add_gradient_hook(losses, lambda gradient: None if pass_retains_graph() else held.clear())
        return results

    return cross_entropy_with_softmax


wrap("cross_entropy_with_softmax", _keeping_softmax, [private.kernels], "Gives a retained graph its gradient again.")
wrap("backward", _dropping_hooks, [Tensor])
for _name, _position in private.ENGINE_ENTRANCES.items():
    _why = "Lets a second backward pass go through the shims' own nodes, where Paddle would abort."
    wrap(_name, functools.partial(handing_contexts_back, _position), [private.engine], _why)
add("_grad", property(gradient_of, set_gradient), [Tensor], "torch's private name for `grad`, which old code assigns.")
add("retain_grad", retain_grad, [Tensor])
add("retains_grad", property(retains_grad), [Tensor])
