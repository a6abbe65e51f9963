"""torch's ways to give sizes, devices and options to Paddle's factories."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .._core.devices import names_meta
from .._core.dtypes import COMPLEX, FLOATS, category, default_dtype
from .._core.factories import as_dtype
from .._core.patching import Function, original
from .._core.tensors import TENSOR_TYPES, is_eager
from .._ops import construction, factories, sampling
from .._ops.storages import NewStorage
from .._ops.tensor_types import as_subclass, from_sizes_or_data
from .deciding import (
    Arguments,
    Keywords,
    Test,
    argument,
    dtypes_without,
    has_dtype,
    has_keyword,
    is_no_bool,
    lacks_kernel,
    tensors_among,
)
from .registry import FOR_EARLIER_OUTPUT, add, divert

FACTORIES = "zeros ones empty full arange linspace logspace eye rand randn randint randperm"
FROM_A_MODEL = "zeros_like ones_like empty_like full_like rand_like randn_like randint_like"
NEW_BESIDE = "new_zeros new_ones new_empty new_full"
_HAS_TORCH_OPTION = has_keyword("layout memory_format generator")
_DRAWN_INTEGERS = (None, "int32", "int64", np.int32, np.int64, paddle.int32, paddle.int64)
_TORCH_KEYWORDS = {"x": "input", "shape": "size", "stop": "end", "num": "steps", "num_rows": "n", "num_columns": "m"}


def _divert(name: str, shim: Function, *tests: Test, data: int | None = 0) -> None:
    why = FOR_EARLIER_OUTPUT if name.startswith("rand") else None

    def is_refused(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        for test in (_HAS_TORCH_OPTION, _has_odd_options, *tests):
            if test(data, args, kwargs):
                return not any(isinstance(value, paddle.dtype | str) for value in args)  # Paddle's way to give a dtype
        return False

    divert(name, shim, is_refused, owners=[paddle], data=data, keywords=_TORCH_KEYWORDS, why=why)


def _has_odd_options(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """torch reads a number as a GPU, and Python's number types as dtypes. Paddle has no meta device."""
    if not kwargs:
        return False
    device = kwargs.get("device")
    return type(device) is int or names_meta(device) or kwargs.get("dtype") in (int, float, bool, complex)


def _asks_for_dtype_without(kernel: str) -> Test:
    """Without `dtype`, that of the model counts, or else the default."""
    lacks = dtypes_without(kernel)

    def test(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        models, dtype = tensors_among(data), kwargs.get("dtype")
        dtype = (models[0].dtype if models else default_dtype()) if dtype is None else dtype
        is_known = isinstance(dtype, paddle.dtype) and dtype is not paddle.float32
        return is_known and lacks(dtype, lambda: str(kwargs.get("device") or paddle.get_device()) == "cpu")

    return test


def _has_wide_bounds(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Paddle's bounds are 32-bit, and it takes the size third."""
    bounds = [value for value in (*args[:2], kwargs.get("low"), kwargs.get("high")) if isinstance(value, int)]
    return any(abs(bound) >= 2**31 for bound in bounds) or (len(args) == 2 and isinstance(args[1], list | tuple))


def _has_odd_ends(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return any(isinstance(end, complex) for end in (*args[:2], kwargs.get("start"), kwargs.get("stop")))


def _is_out_of_range(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Paddle checks the value of `full_like` against the range of a narrow dtype, where torch wraps it."""
    dtype = kwargs.get("dtype") or next((model.dtype for model in tensors_among(data)), None)
    value = argument(args, kwargs, 1, "fill_value")
    return is_eager(value) or (
        isinstance(value, int | float) and value not in (0, 1) and dtype in (paddle.bool, paddle.uint8)
    )


def _may_run_out(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """Without replacement, Paddle refuses to go on to categories of weight 0."""
    weights, count = argument(args, kwargs, 0, "x", "input"), argument(args, kwargs, 1, "num_samples", default=1)
    if argument(args, kwargs, 2, "replacement") or not is_eager(weights) or count == 1 or not weights.ndim:
        return False
    return count <= weights.shape[-1] and bool(((weights > 0).sum(-1) < count).any())


def _has_equal_bounds(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return bool(
        argument(args, kwargs, 1, "min", "from", default=0) == argument(args, kwargs, 2, "max", "to", default=1)
    )


_FILLED = {"zeros": "full", "ones": "full", "empty": "empty", "rand": "uniform", "randn": "gaussian"}
for _name, _kernel in _FILLED.items():
    _module = sampling if _name.startswith("rand") else factories
    _of_model = [has_dtype(paddle.int16)] * (_module is sampling)
    _divert(_name, getattr(_module, _name), _asks_for_dtype_without(_kernel))
    _divert(
        f"{_name}_like",
        getattr(_module, f"{_name}_like"),
        _asks_for_dtype_without(_kernel),
        *_of_model,
        data=1,
    )
_divert("full", factories.full, data=None)
_divert("full_like", factories.full_like, _is_out_of_range, data=2)
_divert("arange", factories.arange, _asks_for_dtype_without("range"))
_divert("linspace", factories.linspace, _asks_for_dtype_without("linspace"), _has_odd_ends)
_divert("eye", factories.eye, _asks_for_dtype_without("eye"))
_divert("randperm", sampling.randperm, _asks_for_dtype_without("randperm"))
_divert(
    "randint",
    sampling.randint,
    _has_wide_bounds,
    has_keyword("device requires_grad pin_memory out"),
    lambda data, args, kwargs: kwargs.get("dtype", "int64") not in _DRAWN_INTEGERS,
)
_MULTINOMIAL = (has_keyword("generator"), lacks_kernel("multinomial"), is_no_bool(2, "replacement"), _may_run_out)
divert(
    "multinomial",
    sampling.multinomial,
    *_MULTINOMIAL,
    owners=(*TENSOR_TYPES, paddle),
    keywords={"x": "input"},
    why=FOR_EARLIER_OUTPUT,
)
divert(
    "uniform_",
    sampling.uniform_,
    has_keyword("generator"),
    lacks_kernel("uniform_inplace"),
    _has_equal_bounds,
    why=FOR_EARLIER_OUTPUT,
)
divert("normal_", sampling.normal_, has_keyword("generator"), lacks_kernel("gaussian_inplace"), why=FOR_EARLIER_OUTPUT)
add("bernoulli", sampling.bernoulli)


def _method(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def new(self: Tensor, *args: Any, dtype: Any = None, device: Any = None, **options: Any) -> Tensor:
        device = self.place if device is None and is_eager(self) else device
        return function(*args, dtype=dtype or self.dtype, device=device, **options)

    return new


def _has_sizes_of_a_graph(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return len(args) > 2 and private.Value in map(type, args[1:])


for _name in ("zeros", "ones", "empty"):
    _shim = _method(getattr(factories, _name))
    divert(f"new_{_name}", _shim, _HAS_TORCH_OPTION, _has_odd_options, _has_sizes_of_a_graph)
divert("new_full", _method(factories.full), _HAS_TORCH_OPTION, _has_odd_options)
add("new_empty_strided", _method(factories.empty_strided))
add("new_tensor", _method(construction.tensor))


def _new(*args: Any, dtype: Any, device: Any, **size: Any) -> Tensor:
    if args and type(args[0]) is NewStorage:
        args = (args[0].nbytes // dtype.itemsize,)
    return from_sizes_or_data(dtype, device, *args, **size)


add("new", _method(_new))
add("as_subclass", as_subclass, [Tensor])

add("is_floating_point", property(lambda self: self in FLOATS), [paddle.dtype])
add("is_complex", property(lambda self: self in COMPLEX), [paddle.dtype])
add("is_signed", property(lambda self: category(self) > 0 and self != paddle.uint8), [paddle.dtype])
add("itemsize", property(lambda self: paddle.empty([0], self).element_size()), [paddle.dtype])


def _finfo(dtype: Any = None) -> Any:
    return original(paddle.finfo)(as_dtype(dtype) or default_dtype())


def _names_no_dtype(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return argument(args, kwargs, 0, "dtype", "type") in (None, int, float)


divert("finfo", _finfo, _names_no_dtype, owners=[paddle], keywords={"type": "dtype"})
divert(
    "iinfo",
    lambda dtype: original(paddle.iinfo)(as_dtype(dtype)),
    _names_no_dtype,
    owners=[paddle],
    keywords={"type": "dtype"},
)
