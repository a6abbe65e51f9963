"""What the functions that make a tensor share: sizes, dtypes, places and torch's keyword options."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from . import meta
from .adapting import with_out
from .devices import accelerator_kind, names_meta, place_of
from .dtypes import DType, category
from .moving import moved, pinned
from .ordinary import is_unwatched
from .placing import creating_on, is_meta_for_caller, place_for_caller
from .random import drawing_from
from .tensors import is_eager, is_tensor, unpacked

_OPTIONS = frozenset(("out", "layout", "requires_grad", "pin_memory", "memory_format", "generator"))
_PYTHON_TYPES = {bool: paddle.bool, int: paddle.int64, float: paddle.float64, complex: paddle.complex128}


def as_int(value: Any) -> Any:
    """A Python int for anything that torch takes as one. A value of a static graph stays as it is."""
    if type(value) is int:
        return value
    if is_tensor(value):
        return operator.index(value.item()) if is_eager(value) else value
    return operator.index(value)


def as_ints(values: Any) -> list[Any]:
    """One size or dimension, or a sequence of them, as a list."""
    if type(values) in (list, tuple):
        return [value if type(value) is int else as_int(value) for value in values]
    is_single = not hasattr(values, "__len__") or getattr(values, "ndim", 1) == 0
    return [as_int(value) for value in ([values] if is_single else values)]


def sizes_of(arguments: Sequence[Any], keyword: Any = None) -> list[Any]:
    """Sizes given one by one, as one sequence, or by keyword."""
    if keyword is None and len(arguments) == 1 and isinstance(arguments[0], np.ndarray):
        keyword = arguments[0]
    return as_ints(unpacked(arguments) if keyword is None else keyword)


def as_dtype(dtype: Any) -> DType:
    """torch reads Python's number types as dtypes."""
    if isinstance(dtype, str):
        return getattr(paddle, dtype)
    return _PYTHON_TYPES.get(dtype, dtype) if isinstance(dtype, type) else dtype


def factory(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """Add torch's options to a function that takes `dtype`. A memory format has no effect on values."""

    @with_out
    def make(
        *args: Any,
        layout: Any = None,
        device: Any = None,
        requires_grad: bool = False,
        pin_memory: bool = False,
        memory_format: Any = None,
        generator: Any = None,
        **kwargs: Any,
    ) -> Tensor:
        if layout is not None and str(layout) != "torch.strided":
            raise NotImplementedError(f"{function.__name__} makes only dense tensors; convert its result to {layout}")
        with drawing_from(generator):
            result = moved(function(*args, **kwargs), device)
        if requires_grad and category(result.dtype) < 2:
            raise RuntimeError("only a floating-point or complex tensor can require a gradient")
        return pinned(result) if pin_memory else result

    @functools.wraps(function)
    def call(*args: Any, dtype: Any = None, **kwargs: Any) -> Tensor:
        if is_unwatched() and _OPTIONS.isdisjoint(kwargs) and is_host(kwargs.get("device")):
            kwargs.pop("device", None)
            result = function(*args, dtype=as_dtype(dtype), **kwargs)
            result.stop_gradient = True
            return result
        out = kwargs.get("out")
        dtype = out.dtype if dtype is None and out is not None else as_dtype(dtype)
        device = out.place if isinstance(out, Tensor) else kwargs.get("device")
        if names_meta(device) or (device is None and meta.is_in_use() and is_meta_for_caller(skip=1)):
            result = _on_meta(functools.partial(make, *args, dtype=dtype, **{**kwargs, "device": meta.PLACE}))
        elif (accelerator_kind() is None and not meta.is_in_use()) or not paddle.in_dynamic_mode():
            result = make(*args, dtype=dtype, **kwargs)
        else:
            with creating_on(place_for_caller(skip=1) if device is None else place_of(device)):
                result = make(*args, dtype=dtype, **kwargs)
        result.stop_gradient = not kwargs.get("requires_grad")
        return result

    return call


def is_host(device: Any) -> bool:
    if isinstance(device, str):
        return str.__eq__(device, "cpu")
    return device is None or (type(device) is private.Place and device is not meta.PLACE)


def _on_meta(make: Callable[[], Tensor]) -> Tensor:
    release = meta.hold()
    try:
        with creating_on(meta.PLACE):
            return make()
    finally:
        release()


def like(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """From a factory, one that takes its size, dtype and device from a tensor."""

    def call(input: Tensor, *args: Any, dtype: Any = None, device: Any = None, **options: Any) -> Tensor:
        device = input.place if device is None and is_eager(input) else device
        size = input.shape if -1 not in input.shape else list(paddle.shape(input).unbind())
        return function(size, *args, dtype=input.dtype if dtype is None else dtype, device=device, **options)

    call.__name__ = call.__qualname__ = f"{function.__name__}_like"
    return call
