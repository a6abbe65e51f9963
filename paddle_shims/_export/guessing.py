"""Making up an input for a module that was scripted and never called. A static graph needs a rank and a dtype."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .. import nn
from .calls import Call

_BATCH, _LENGTH = 2, 5
_SIDES = (32, 28, 64, 224, 256, 96, 128, 299, 84)  # of the images that models are usually made for


def guessed_call(model: Layer) -> Call | None:
    """A call on one tensor that suits the first layer with weights, if the model accepts such a tensor."""
    for tensor in _candidates(model):
        with suppress(Exception):  # whatever the model says to a wrong guess
            call = Call(model, model, [tensor], {})
            call.eager(call.inputs)
            return call
    return None


def _candidates(model: Layer) -> Iterator[Tensor]:
    for layer in model.sublayers(include_self=True):
        if shapes := _shapes_for(layer):
            weight, is_table = next(iter(layer.parameters())), isinstance(layer, nn.Embedding)
            for shape in shapes:
                ramp = paddle.arange(paddle.Size(shape).numel(), dtype="int64").reshape(shape)
                values = ramp % layer.num_embeddings if is_table else paddle.sin(ramp.astype("float32"))
                yield (values if is_table else values.astype(weight.dtype)).to(weight.place)
            return


def _shapes_for(layer: Layer) -> list[list[int]]:
    if isinstance(layer, nn.Embedding):
        return [[_BATCH, _LENGTH]]
    if isinstance(layer, nn.RNNBase | nn.MultiheadAttention):
        return [[_BATCH, _LENGTH, layer.input_size if isinstance(layer, nn.RNNBase) else layer.embed_dim]]
    if isinstance(layer, nn.Linear):
        squares = ((channels, math.isqrt(layer.in_features // channels)) for channels in (1, 3))
        images = [[_BATCH, c, side, side] for c, side in squares if c * side**2 == layer.in_features and side >= 8]
        return [*images, [_BATCH, layer.in_features], [_BATCH, _LENGTH, layer.in_features]]
    if isinstance(layer, nn._ConvNd):
        rank = len(layer.kernel_size)
        sides = (1, 4) if layer.transposed else _SIDES[: 3 if rank == 3 else None]
        return [[_BATCH, layer.in_channels, *[side] * rank] for side in sides]
    return []
