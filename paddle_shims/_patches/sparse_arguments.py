"""Paddle's functions, which converted code calls where it cannot know that a tensor is sparse."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .._core.adapting import renamed
from .._core.computing import own
from .._core.patching import Function
from .._core.tensors import is_sparse_stand_in
from ..sparse import _shapes
from ..sparse._arithmetic import ZERO_KEEPING
from .deciding import (
    of_call,
)
from .registry import divert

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


def _divert(name: str, test: Function, shim: Function, owners: list[Any]) -> None:
    divert(name, shim, of_call(test), owners=owners, data=None, why="Takes the shims' sparse tensors.")


for _name in (*ZERO_KEEPING, *_METHODS):
    if hasattr(paddle, _name):
        _divert(_name, _comes_first, _calling(_name), [paddle, own])
_divert("relu", _comes_first, _calling("relu"), [paddle.nn.functional])
_divert("index_select", _comes_first, _index_select, [paddle])
_divert("zeros_like", _comes_first, lambda x, dtype=None: x.detach().clone().to(dtype=dtype).zero_(), [paddle])
_divert("add", _comes_second, lambda x, y, alpha=1: y * alpha + x, [paddle, own, paddle.Tensor])
_divert("subtract", _comes_second, lambda x, y, alpha=1: y * -alpha + x, [paddle, own, paddle.Tensor])
_divert("multiply", _comes_second, lambda x, y: y * x, [paddle, own, paddle.Tensor])
_divert("concat", _is_listed, _shapes.cat, [paddle])
_divert("cat", _is_listed, _shapes.cat, [paddle])
_divert("stack", _is_listed, _shapes.stack, [paddle])
