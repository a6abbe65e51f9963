"""Reading the two ways in which `onnx.export` is told which axes vary."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .._core.tensors import is_tensor
from ..export import Dim, DimHint
from . import outlines
from .calls import Call
from .sizes import Axis

# The name of each axis that varies. None: it varies if the model allows that.
Labels = dict[Axis, str | None]


def by_names(dynamic_axes: Mapping[str, Any], names: Sequence[str], ranks: Sequence[int]) -> Labels:
    """Of the tensors that have these names and ranks."""
    labels: Labels = {}
    for index, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        axes = dynamic_axes.get(name, {})
        if not isinstance(axes, Mapping):
            axes = {axis: f"{name}_dynamic_axes_{count}" for count, axis in enumerate(axes, 1)}
        for axis, label in axes.items():
            if -rank <= axis < rank:
                labels[index, axis % rank] = label
            else:
                warnings.warn(
                    f"onnx.export: dynamic_axes names axis {axis} of {name!r}, which has {rank}", stacklevel=3
                )
    return labels


def by_arguments(dynamic_shapes: Any, call: Call) -> Labels:
    """`dynamic_shapes` is nested as the arguments are."""
    if isinstance(dynamic_shapes, Mapping) and len(call.arguments) == 1 and {*dynamic_shapes} - {*call.arguments}:
        dynamic_shapes = [dynamic_shapes]  # of `**kwargs`
    elif not isinstance(dynamic_shapes, Mapping) and len(dynamic_shapes) != len(call.arguments) == 1:
        dynamic_shapes = [dynamic_shapes]  # of `*args`
    labels: Labels = {}
    for index, (tensor, axes) in enumerate(zip(call.inputs, _of_tensors(dynamic_shapes, call.arguments), strict=True)):
        for axis, size in axes.items() if isinstance(axes, Mapping) else enumerate(axes or ()):
            if not isinstance(axis, int) or not -tensor.ndim <= axis < tensor.ndim:
                raise ValueError(
                    f"dynamic_shapes names axis {axis!r} of {call.names[index]!r}, which has {tensor.ndim}"
                )
            if isinstance(size, Dim | str):
                labels[index, axis % tensor.ndim] = size if isinstance(size, str) else size.__name__
            elif size in (DimHint.AUTO, DimHint.DYNAMIC):
                labels[index, axis % tensor.ndim] = None if size is DimHint.AUTO else f"{call.names[index]}_{axis}"
    return labels


def _of_tensors(shapes: Any, value: Any) -> Iterator[Any]:
    if is_tensor(value):
        yield shapes
    elif shapes is None or not outlines.tensors_in(value):
        yield from [None] * len(outlines.tensors_in(value))
    else:
        if isinstance(shapes, Mapping) and isinstance(value, Mapping):
            if unknown := {*shapes} - {*value}:
                raise ValueError(f"dynamic_shapes names {sorted(unknown)}, but the arguments are {list(value)}")
            shapes = [shapes.get(key) for key in value]
        items = list(value.values() if isinstance(value, Mapping) else value)
        if isinstance(shapes, Mapping) or len(shapes) != len(items):
            raise ValueError("dynamic_shapes must be nested as the arguments are")
        for inner, item in zip(shapes, items, strict=True):
            yield from _of_tensors(inner, item)
