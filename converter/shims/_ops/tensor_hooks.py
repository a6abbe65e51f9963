"""Hooks on the gradient of a tensor."""

from __future__ import annotations

import weakref
from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core import second_order
from .._core.adapting import or_own_method
from .._core.writing import unversioned

__all__ = ["register_hook", "register_post_accumulate_grad_hook"]


def _mode_of_backward_pass() -> Any:
    """torch records nothing in a hook, unless the pass builds a graph. Paddle always does."""
    return paddle.set_grad_enabled(second_order.is_on() and paddle.is_grad_enabled())


@or_own_method
def register_hook(self: Tensor, hook: Callable[[Tensor], Tensor | None]) -> Any:
    def call(gradient: Tensor) -> Tensor | None:
        is_plain = gradient.is_dense() and (gradient.is_leaf or not second_order.is_on())
        with _mode_of_backward_pass():
            return hook(unversioned(gradient) if is_plain else gradient)

    return self.register_hook(call)


@or_own_method
def register_post_accumulate_grad_hook(self: Tensor, hook: Callable[[Tensor], None]) -> Any:
    from ..optim._handles import add_hook

    if self.stop_gradient or not self.is_leaf:
        raise RuntimeError("only a leaf that requires a gradient accumulates one")
    hooks: OrderedDict[int, Any] = OrderedDict()  # Paddle cannot remove its own hook, so that only reads this
    tensor = weakref.ref(self)  # the collector does not see a cycle through Paddle's graph

    def call() -> None:
        with paddle.no_grad():
            for registered in list(hooks.values()) if tensor() is not None else ():
                registered(tensor())

    self._register_backward_hook(call)
    return add_hook(hooks, hook)
