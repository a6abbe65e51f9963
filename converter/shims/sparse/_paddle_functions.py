"""Paddle's functions, which converted code calls where it cannot know that a tensor is sparse."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .._core.adapting import renamed
from .._core.computing import own
from .._core.patching import intercept
from .._core.tensors import is_sparse_stand_in
from . import _shapes
from ._arithmetic import ZERO_KEEPING

_METHODS = ("add", "clone", "divide", "multiply", "permute", "pow", "subtract", "sum", "t", "transpose", "unsqueeze")


def _comes_first(x: Any = None, *args: Any, **kwargs: Any) -> bool:
    return is_sparse_stand_in(x)


def _comes_second(x: Any = None, y: Any = None, *args: Any, **kwargs: Any) -> bool:
    return is_sparse_stand_in(y)


def _is_listed(x: Any = None, *args: Any, **kwargs: Any) -> bool:
    return isinstance(x, list | tuple) and any(map(is_sparse_stand_in, x))


def _calling(name: str) -> Callable[..., Any]:
    return lambda x, *args, **kwargs: getattr(x, name)(*args, **renamed(kwargs, {"y": "other", "perm": "dims"}))


def _index_select(x: Any, *args: Any, **kwargs: Any) -> Any:
    """Paddle takes the index and the dimension in either order."""
    dim, index = sorted([*args, *kwargs.values()], key=lambda value: getattr(value, "ndim", 0))
    return x.index_select(dim, index)


for _name in (*ZERO_KEEPING, *_METHODS):
    if hasattr(paddle, _name):
        intercept(_name, _comes_first, _calling(_name), [paddle, own])
intercept("relu", _comes_first, _calling("relu"), [paddle.nn.functional])
intercept("index_select", _comes_first, _index_select, [paddle])
intercept("zeros_like", _comes_first, lambda x, dtype=None: x.detach().clone().to(dtype=dtype).zero_(), [paddle])
intercept("add", _comes_second, lambda x, y, alpha=1: y * alpha + x, [paddle, own, paddle.Tensor])
intercept("subtract", _comes_second, lambda x, y, alpha=1: y * -alpha + x, [paddle, own, paddle.Tensor])
intercept("multiply", _comes_second, lambda x, y: y * x, [paddle, own, paddle.Tensor])
intercept("concat", _is_listed, _shapes.cat, [paddle])
intercept("cat", _is_listed, _shapes.cat, [paddle])
intercept("stack", _is_listed, _shapes.stack, [paddle])
