"""Counting the operations of matrix products and convolutions, two for each term, as `FlopCounterMode` does."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
import paddle.nn.functional as F
from paddle import Tensor
from paddle.nn import Layer

from .._core.flops import state
from .._core.patching import Function
from .._core.tensors import is_eager, is_tracked
from .deciding import tensors_among
from .registry import wrap

_WHY = "Counts its operations inside a `FlopCounterMode`."
# Of a call's result, tensors and arguments: the name of torch's operator, its terms, and its factors.
Formula = Callable[[Tensor, list[Tensor], tuple[Any, ...]], tuple[str, int, list[Tensor]]]


def _matmul(result: Tensor, tensors: list[Tensor], args: tuple[Any, ...]) -> tuple[str, int, list[Tensor]]:
    first, second = tensors[-2:]
    terms = math.prod(result.shape) * first.shape[-2 if args[2:3] and args[2] is True else -1]
    return "bmm" if second.ndim > 2 else "mm", terms * (second.ndim > 1), [first, second]  # torch leaves out `mv`


def _convolution(result: Tensor, tensors: list[Tensor], args: tuple[Any, ...]) -> tuple[str, int, list[Tensor]]:
    return "convolution", math.prod(result.shape) * math.prod(tensors[1].shape[1:]), tensors[:2]


def _transposed(result: Tensor, tensors: list[Tensor], args: tuple[Any, ...]) -> tuple[str, int, list[Tensor]]:
    return _convolution(tensors[0], tensors, args)


def _einsum(result: Tensor, tensors: list[Tensor], args: tuple[Any, ...]) -> tuple[str, int, list[Tensor]]:
    if len(tensors) != 2 or not isinstance(args[0], str):
        return "bmm", 0, []
    operands, arrow, kept = args[0].replace(" ", "").partition("->")
    first, second = map(_sizes, operands.split(","), tensors)
    summed = [first[letter] for letter in first.keys() & second.keys() if not (arrow and letter in kept)]
    return "bmm", math.prod(result.shape) * math.prod(summed) * bool(summed), tensors


def _sizes(letters: str, tensor: Tensor) -> dict[str, int]:
    before, _, after = letters.partition("...")
    return dict([*zip(before, tensor.shape, strict=False), *zip(after[::-1], tensor.shape[::-1], strict=False)])


def _counting(formula: Formula) -> Callable[[Function], Function]:
    def wrapper(own: Function) -> Function:
        def call(*args: Any, **kwargs: Any) -> Any:
            if not state.counters or state.is_in_product:
                return own(*args, **kwargs)
            state.is_in_product = True
            try:
                result = own(*args, **kwargs)
            finally:
                state.is_in_product = False
            listed = args[1] if len(args) == 2 and isinstance(args[1], list | tuple) else ()
            if is_eager(result):
                tensors = tensors_among((*args, *listed, *(item for key, item in kwargs.items() if key != "out")))
                _count(result, *formula(result, tensors, args))
            return result

        return call

    return wrapper


def _count(result: Tensor, operator: str, terms: int, factors: list[Tensor]) -> None:
    counters, layers = state.counters, set(state.layers)

    def add(name: str, products: int) -> None:
        for counts in counters:
            for layer in layers:
                counts[layer][f"aten.{name}"] += 2 * terms * products

    if terms:
        add(operator, 1)
        if is_tracked(result):
            name, gradients = operator + "_backward" * (operator == "convolution"), sum(map(is_tracked, factors))
            result.register_hook(lambda gradient: add(name, gradients))


def _naming(own: Function) -> Function:
    def call(self: Layer, *args: Any, **kwargs: Any) -> Any:
        if not state.counters:
            return own(self, *args, **kwargs)
        if id(self) not in state.names:
            inner = self.named_sublayers(type(self).__name__, include_self=True)
            state.names = {id(layer): name for name, layer in inner} | state.names
        state.layers.append(state.names[id(self)])
        try:
            return own(self, *args, **kwargs)
        finally:
            state.layers.pop()

    return call


for _name in ("matmul", "mm", "bmm", "addmm", "baddbmm"):
    wrap(_name, _counting(_matmul), [paddle, Tensor], _WHY)
wrap("__matmul__", _counting(_matmul), [Tensor], _WHY)
wrap("einsum", _counting(_einsum), [paddle], _WHY)
for _rank in (1, 2, 3):
    wrap(f"conv{_rank}d", _counting(_convolution), [F], _WHY)
    wrap(f"conv{_rank}d_transpose", _counting(_transposed), [F], _WHY)
wrap("__call__", _naming, [Layer], "Tells a `FlopCounterMode` which layer runs.")
