"""Masks that are written as a function of indices, under nested `vmap`s. A loop would call it once for each element.

Such a function is written to work element by element, so one call on broadcast indices gives the whole mask. That is
not certain, and so some elements are also computed singly: if one differs, the loop takes over.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from typing import Any

import paddle
from paddle import Tensor

from .threads import Stack

MAPPING = "_mapping"  # on the result of `vmap`: its id, the function, `in_dims` and `out_dims`
_SAMPLES = 8
_entered = Stack()


class TransformGetItemToIndex:
    """What torch needs around such a `vmap`, and so the sign of one."""

    def __enter__(self) -> None:
        _entered.items.append(self)

    def __exit__(self, *error: object) -> None:
        _entered.items.pop()


def _unwrapped(function: Any) -> tuple[Callable[..., Any], list[int]]:
    """The innermost function, and the argument that each level maps, outermost first."""
    places = []
    while (mapping := getattr(function, MAPPING, None)) and mapping[0] == id(function):  # `wraps` copies attributes
        _, inner, in_dims, out_dims = mapping
        if out_dims != 0 or not isinstance(in_dims, tuple) or [dim for dim in in_dims if dim is not None] != [0]:
            break
        function = inner
        places.append(in_dims.index(0))
    return function, places


def at_once(mapped: Any, args: Sequence[Any]) -> Tensor | None:
    """The result of the nested maps. None if it takes the loop."""
    function, places = _unwrapped(mapped) if _entered.items else (mapped, [])
    indices = [args[place] for place in places]
    is_fit = all(isinstance(index, Tensor) and index.ndim == 1 and index.dtype == paddle.int64 for index in indices)
    if not places or len(set(places)) < len(places) or not is_fit or any(index.shape == [0] for index in indices):
        return None

    def called(values: list[Tensor]) -> Any:
        given = dict(zip(places, values, strict=True))
        return function(*(given.get(place, value) for place, value in enumerate(args)))

    shape = [index.shape[0] for index in indices]
    try:
        spread = [index.reshape([-1] + [1] * (len(shape) - 1 - axis)) for axis, index in enumerate(indices)]
        result = paddle.broadcast_to(called(spread), shape)
    except (ValueError, RuntimeError, TypeError, IndexError, AssertionError):
        return None
    chance = random.Random(0)
    spots = [[size - 1 for size in shape], *([chance.randrange(size) for size in shape] for _ in range(_SAMPLES))]
    for spot in spots:
        single = called([index[at] for index, at in zip(indices, spot, strict=True)])
        if not isinstance(single, Tensor) or single.ndim or single.item() != result[tuple(spot)].item():
            return None
    return result
