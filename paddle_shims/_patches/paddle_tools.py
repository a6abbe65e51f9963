"""Paddle's tools know a layer by its class. These patches show them each shim as Paddle's layer of that kind."""

from __future__ import annotations

import re
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .. import _private as private
from .._core.layers import is_module
from .._core.lazy import ROOT
from .._core.patching import Function
from .registry import wrap

_CONTAINERS = ("Sequential", "ModuleList")


def _shim_name(layer: Layer) -> str:
    """The name of the nearest public class of the shims that a layer derives from."""
    names = (kind.__name__ for kind in type(layer).__mro__ if kind.__module__.startswith(f"{ROOT}.nn."))
    return next((name for name in names if not name.startswith(("_", "Lazy", "Parametrized"))), "")


def _paddle_class(layer: Layer) -> type[Layer]:
    name = re.sub(r"(Transpose)?(\d)d$", r"\2D\1", _shim_name(layer))
    return getattr(paddle.nn, name, Layer)


def _seen_as(kind: type[Layer], layer: Layer) -> Layer:
    """The same layer under another class."""
    twin = object.__new__(kind)
    object.__setattr__(twin, "__dict__", vars(layer))
    return twin


def _modules(model: Layer) -> list[Layer]:
    return list(filter(is_module, model.sublayers(include_self=True)))


def _is_parametrized(layer: Layer) -> bool:
    return "parametrizations" in private.sublayers(layer)


@contextmanager
def _laid_out_as_paddles(model: Layer) -> Iterator[None]:
    """For a time, no parameter is None, and a layer that computes with its children's parameters has no children."""
    before = [(layer, dict(vars(layer))) for layer in _modules(model)]
    try:
        for layer, own in before:
            state = vars(layer)
            state.update({name: None for name, value in own["_parameters"].items() if value is None})
            if _shim_name(layer) == "MultiheadAttention" or _is_parametrized(layer):
                parameters = {name.replace(".", "_"): value for name, value in layer.named_parameters()}
                state.update({**own[private.SUBLAYERS], private.SUBLAYERS: OrderedDict()})
            else:
                parameters = {name: value for name, value in own["_parameters"].items() if value is not None}
            state["_parameters"], state["_buffers"] = parameters, own["_buffers"].copy()
            if _shim_name(layer) in _CONTAINERS and own[private.SUBLAYERS]:  # which get no row in a summary
                state["register_forward_post_hook"] = lambda hook: private.LayerHookHandle(OrderedDict())
        yield
    finally:
        for layer, own in before:
            vars(layer).clear()
            vars(layer).update(own)


def _count(layer: Layer, inputs: tuple[Tensor, ...], output: Tensor) -> None:
    """Paddle's own formula, given the settings under Paddle's names."""
    kind, weight = _paddle_class(layer), getattr(layer, "weight", None)
    settings = SimpleNamespace(
        weight=weight.T if kind is paddle.nn.Linear and weight is not None else weight,
        bias=getattr(layer, "bias", None),
        _groups=getattr(layer, "groups", 1),
        training=layer.training,
        total_ops=0,
    )
    private.FLOP_FORMULAS[kind](settings, inputs, output)
    layer.total_ops += settings.total_ops


def _count_projections(layer: Layer, inputs: tuple[Tensor, ...], outputs: tuple[Tensor, ...]) -> None:
    """Paddle's attention holds four linear layers, and they are all that it counts."""
    key, value = (*inputs, inputs[-1], inputs[-1])[1:3]
    layer.total_ops += layer.embed_dim * sum(int(part.size) for part in (inputs[0], key, value, outputs[0]))


def _counting_shims(own: Function) -> Function:
    def count(model: Layer, inputs: Tensor, custom_ops: Any = None, print_detail: bool = False) -> Any:
        layers = _modules(model)
        formulas = {type(layer): _count for layer in layers if _paddle_class(layer) in private.FLOP_FORMULAS}
        attention = {type(layer): _count_projections for layer in layers if _shim_name(layer) == "MultiheadAttention"}
        with _laid_out_as_paddles(model):
            return own(model, inputs, {**formulas, **attention, **(custom_ops or {})}, print_detail)

    return count


def _summarising_shims(own: Function) -> Function:
    def summarise(model: Layer, *args: Any, **kwargs: Any) -> Any:
        with _laid_out_as_paddles(model):
            return own(model, *args, **kwargs)

    return summarise


def _knowing_norms(own: Function) -> Function:
    return lambda layer, dtype: own(_seen_as(_paddle_class(layer), layer) if is_module(layer) else layer, dtype)


def _casting_modules(own: Function) -> Function:
    """Paddle would call `_apply`, which takes other arguments in a module."""

    def cast(self: Layer, *args: Any, include_sublayers: bool = True, **kwargs: Any) -> Any:
        layers = self.sublayers(include_self=True) if include_sublayers else [self]
        if not any(map(is_module, layers)):
            return own(self, *args, include_sublayers=include_sublayers, **kwargs)
        for layer in layers:
            own(_seen_as(Layer, layer), *args, include_sublayers=False, **kwargs)
        return self

    return cast


def _synchronising_shims(own: Any) -> classmethod[Any, ..., Layer]:
    def convert_sync_batchnorm(cls: type, layer: Layer) -> Layer:
        if is_module(layer):
            from ..nn._sync_batch_norm import SyncBatchNorm, synchronised

            if isinstance(layer := synchronised(layer), SyncBatchNorm):
                return layer
        return own.__func__(cls, layer)

    return classmethod(convert_sync_batchnorm)


_WHY = "Lets this tool of Paddle recognise the layers of the shims."
for (_owner, _name), _wrapper in (
    (private.FLOP_COUNT, _counting_shims),
    (private.SUMMARY, _summarising_shims),
    (private.KEEPS_FLOAT32, _knowing_norms),
    (private.LAYER_CAST, _casting_modules),
    ((paddle.nn.SyncBatchNorm, "convert_sync_batchnorm"), _synchronising_shims),
):
    wrap(_name, _wrapper, [_owner], _WHY)
