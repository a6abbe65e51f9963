"""Dropping whole samples, or blocks of an image."""

from __future__ import annotations

import math

import paddle
from paddle import Tensor

from ... import nn
from ..._core import draws
from ..._core.dtypes import cast
from ..._core.random import drawing
from ..._core.writing import update

__all__ = ["DropBlock2d", "DropBlock3d", "StochasticDepth", "drop_block2d", "drop_block3d", "stochastic_depth"]


def _require_probability(p: float) -> None:
    if not 0 <= p <= 1:
        raise ValueError(f"the probability {p} is not between 0 and 1")


def stochastic_depth(input: Tensor, p: float, mode: str, training: bool = True) -> Tensor:
    _require_probability(p)
    if mode not in ("batch", "row"):
        raise ValueError(f"the mode must be 'batch' or 'row', not {mode!r}")
    if not training or p == 0:
        return input
    kept = _trials(input, [input.shape[0] if mode == "row" else 1] + [1] * (input.ndim - 1), 1 - p)
    return input * cast(kept / (1 - p or 1), input.dtype)


def _trials(input: Tensor, shape: list[int], p: float) -> Tensor:
    with drawing(None, input) as stream:
        return draws.trials(stream, draws.Layout(shape), paddle.float32, p)


class StochasticDepth(nn.Module):
    def __init__(self, p: float, mode: str) -> None:
        super().__init__()
        self.p, self.mode = p, mode

    def forward(self, input: Tensor) -> Tensor:
        return stochastic_depth(input, self.p, self.mode, self.training)

    def extra_repr(self) -> str:
        return f"p={self.p}, mode={self.mode}"


def _drop_block(rank: int, input: Tensor, p: float, size: int, inplace: bool, eps: float, training: bool) -> Tensor:
    _require_probability(p)
    if input.ndim != rank + 2:
        raise ValueError(f"expected an input of {rank + 2} dimensions, not {input.ndim}")
    if not training or p == 0:
        return input
    if (size := min(size, *input.shape[2:])) % 2 == 0:
        raise ValueError(f"the size of a block must be odd, not {size}")
    places = [length - size + 1 for length in input.shape[2:]]
    chance = p * math.prod(input.shape[2:]) / (size**rank * math.prod(places))
    corners = _trials(input, [*input.shape[:2], *places], chance)
    spread = getattr(paddle.nn.functional, f"max_pool{rank}d")
    kept = 1 - spread(nn.functional.pad(corners, [size - 1] * 2 * rank), size, 1)
    factors = cast(kept * (math.prod(kept.shape) / (kept.sum() + eps)), input.dtype)
    return update(input, paddle.multiply, factors) if inplace else input * factors


def drop_block2d(
    input: Tensor, p: float, block_size: int, inplace: bool = False, eps: float = 1e-6, training: bool = True
) -> Tensor:
    return _drop_block(2, input, p, block_size, inplace, eps, training)


def drop_block3d(
    input: Tensor, p: float, block_size: int, inplace: bool = False, eps: float = 1e-6, training: bool = True
) -> Tensor:
    return _drop_block(3, input, p, block_size, inplace, eps, training)


class DropBlock2d(nn.Module):
    _rank = 2

    def __init__(self, p: float, block_size: int, inplace: bool = False, eps: float = 1e-6) -> None:
        super().__init__()
        self.p, self.block_size, self.inplace, self.eps = p, block_size, inplace, eps

    def forward(self, input: Tensor) -> Tensor:
        return _drop_block(self._rank, input, self.p, self.block_size, self.inplace, self.eps, self.training)

    def extra_repr(self) -> str:
        return f"p={self.p}, block_size={self.block_size}, inplace={self.inplace}"


class DropBlock3d(DropBlock2d):
    _rank = 3
