"""Private helpers of torch's optimizers, on which those of libraries are modelled."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle

__all__ = ["_default_to_fused_or_foreach", "_use_grad_for_differentiable"]


def _default_to_fused_or_foreach(params: Any, differentiable: bool, use_fused: bool = False) -> tuple[bool, bool]:
    return False, False


def _use_grad_for_differentiable(func: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(func)
    def step(self: Any, *args: Any, **kwargs: Any) -> Any:
        with paddle.set_grad_enabled(bool(self.defaults["differentiable"])):
            return func(self, *args, **kwargs)

    return step
