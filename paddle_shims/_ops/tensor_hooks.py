"""Hooks on the gradient of a tensor."""

from __future__ import annotations

import weakref
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core import tensor_hooks
from .._core.adapting import or_own_method
from .._core.handles import add_hook

__all__ = ["register_hook", "register_post_accumulate_grad_hook"]

register_hook = or_own_method(tensor_hooks.register_hook)


@or_own_method
def register_post_accumulate_grad_hook(self: Tensor, hook: Callable[[Tensor], None]) -> Any:
    if self.stop_gradient or not self.is_leaf:
        raise RuntimeError("only a leaf that requires a gradient accumulates one")
    hooks: OrderedDict[int, Any] = OrderedDict()  # Paddle cannot remove its own hook, so that only reads this
    tensor = weakref.ref(self)  # the collector does not see a cycle through Paddle's graph

    def call() -> None:
        with paddle.no_grad():
            for registered in list(hooks.values()) if tensor() is not None else ():
                registered(tensor())

    private.after_accumulation(self, call)
    return add_hook(hooks, hook)
