"""torch's ways to give sizes, devices and options to Paddle's factories."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import renamed
from .._core.dtypes import COMPLEX, FLOATS, category, default_dtype
from .._core.factories import as_dtype
from .._core.patching import add, original, rescue
from .._core.tensors import is_eager
from .._ops import construction, factories, sampling
from .._ops.tensor_types import as_subclass, from_sizes_or_data
from ._sizes import rescue_sized

_TORCH_KEYWORDS = {"x": "input", "shape": "size", "stop": "end", "num": "steps", "num_rows": "n", "num_columns": "m"}


def _from_paddle_keywords(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    return lambda *args, **kwargs: function(*args, **renamed(kwargs, _TORCH_KEYWORDS))


for _function in (factories.zeros, factories.ones, factories.empty, sampling.rand, sampling.randn):
    rescue_sized(_function.__name__, _from_paddle_keywords(_function), 0, [paddle])
for _name in ("zeros_like", "ones_like", "empty_like", "full_like", "full", "arange", "linspace", "eye"):
    rescue(_name, _from_paddle_keywords(getattr(factories, _name)), [paddle])
for _name in ("rand_like", "randn_like", "randint", "randperm"):
    rescue(_name, _from_paddle_keywords(getattr(sampling, _name)), [paddle])
rescue("multinomial", _from_paddle_keywords(sampling.multinomial), [paddle])
rescue("multinomial", sampling.multinomial)
rescue("uniform_", sampling.uniform_)
rescue("normal_", sampling.normal_)
add("bernoulli", sampling.bernoulli)


def _method(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    def new(self: Tensor, *args: Any, dtype: Any = None, device: Any = None, **options: Any) -> Tensor:
        device = self.place if device is None and is_eager(self) else device
        return function(*args, dtype=dtype or self.dtype, device=device, **options)

    return new


for _name in ("zeros", "ones", "empty"):
    rescue_sized(f"new_{_name}", _method(getattr(factories, _name)), 1)
rescue("new_full", _method(factories.full))
add("new_empty_strided", _method(factories.empty_strided))
add("new_tensor", _method(construction.tensor))
add("new", _method(lambda *args, dtype, device, **size: from_sizes_or_data(dtype, device, *args, **size)))
add("as_subclass", as_subclass, [Tensor])

add("is_floating_point", property(lambda self: self in FLOATS), [paddle.dtype])
add("is_complex", property(lambda self: self in COMPLEX), [paddle.dtype])
add("is_signed", property(lambda self: category(self) > 0 and self != paddle.uint8), [paddle.dtype])
add("itemsize", property(lambda self: paddle.empty([0], self).element_size()), [paddle.dtype])


def _finfo(dtype: Any = None) -> Any:
    return original(paddle.finfo)(as_dtype(dtype) or default_dtype())


rescue("finfo", _finfo, [paddle])
rescue("iinfo", lambda dtype: original(paddle.iinfo)(as_dtype(dtype)), [paddle])
