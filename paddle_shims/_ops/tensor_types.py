"""The class `torch.Tensor`, and the old classes that name a dtype, such as `FloatTensor`."""

from __future__ import annotations

import sys
import warnings
from functools import cache
from typing import Any

import numpy as np
import paddle

from .. import _private as private
from .._core import meta, placing
from .._core.aliases import add_view
from .._core.devices import HOST, card, current_index, is_on_card
from .._core.dtypes import DType, category, default_dtype
from .._core.lazy import ROOT
from .._core.moving import moved
from .._core.stages import Stage, reach
from .._core.standing_in import StandsFor
from .._core.tensors import is_eager, is_tensor
from .construction import as_tensor, tensor
from .factories import empty

__all__ = [
    "BFloat16Tensor",
    "BoolTensor",
    "ByteTensor",
    "CharTensor",
    "DoubleTensor",
    "FloatTensor",
    "HalfTensor",
    "IntTensor",
    "LongTensor",
    "ShortTensor",
    "Tensor",
    "set_default_dtype",
    "set_default_tensor_type",
    "typename",
]

TYPE_NAMES = {
    paddle.bool: "Bool",
    paddle.uint8: "Byte",
    paddle.int8: "Char",
    paddle.int16: "Short",
    paddle.int32: "Int",
    paddle.int64: "Long",
    paddle.float16: "Half",
    paddle.bfloat16: "BFloat16",
    paddle.float32: "Float",
    paddle.float64: "Double",
    paddle.complex64: "ComplexFloat",
    paddle.complex128: "ComplexDouble",
}


def from_sizes_or_data(dtype: DType, device: Any, *args: Any, size: Any = None) -> paddle.Tensor:
    """The old constructors take sizes, a `Size`, a sequence of values, or a tensor whose memory they share."""
    if size is not None or not args:
        return empty([0] if size is None else size, dtype=dtype, device=device)
    data = args[0]
    if len(args) > 1 or isinstance(data, int | np.integer | paddle.Size):
        return empty(*args, dtype=dtype, device=device)
    if is_tensor(data):
        return as_tensor(data, dtype, device)
    if not hasattr(data, "__len__"):
        raise TypeError(f"the data of a new tensor must be a sequence, not {type(data).__name__}")
    return tensor(data, dtype=dtype, device=device)


def as_subclass(self: paddle.Tensor, cls: type) -> paddle.Tensor:
    """The same memory and history, as an instance of `cls`."""
    if cls == Tensor or not is_eager(self):
        cls = paddle.Tensor
    if hasattr(cls, "__torch_function__") or hasattr(cls, "__torch_dispatch__"):
        _warn_of_override(f"{cls.__module__}.{cls.__qualname__}")
    instance = paddle.Tensor.__new__(cls)
    paddle.Tensor.__init__(instance)
    private.rebind(instance, self[...] if not self.stop_gradient and self.ndim else self)
    return add_view(instance, self)


@cache
def _warn_of_override(name: str) -> None:
    """The mark on such a class can lie unseen in a library."""
    message = f"{name} overrides torch's operators. Paddle's ignore that, and their results are plain tensors."
    warnings.warn(message, RuntimeWarning, stacklevel=3)


class _TensorClass(StandsFor):
    def __getattribute__(cls, name: str) -> Any:
        """On the class itself, a method is torch's: `Tensor.max(x, 1)` gives values and indices."""
        if not name.startswith("_") and type.__getattribute__(cls, "_paddle_class") is not None:
            methods = getattr(sys.modules[ROOT], "methods", None)
            if hasattr(methods, name):
                return getattr(methods, name)
        return super().__getattribute__(name)


class Tensor(paddle.Tensor, metaclass=_TensorClass, paddle_class=paddle.Tensor):
    """Calling it gives a plain Paddle tensor; calling a subclass gives an instance of that."""

    def __new__(cls, *args: Any, device: Any = None, **keywords: Any) -> Any:
        if len(args) == 1 and is_tensor(args[0]):
            data = moved(args[0], device)
        else:
            device = HOST if device is None and placing.default_place() is meta.PLACE else device  # as torch's does
            data = from_sizes_or_data(default_dtype(), device, *args, **keywords)
        return data if cls is Tensor else as_subclass(data, cls)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        """`__new__` has done the work."""

    @staticmethod
    def _make_subclass(cls: type, data: paddle.Tensor, require_grad: bool = False) -> paddle.Tensor:
        instance = as_subclass(data.detach(), cls)
        instance.stop_gradient = not require_grad
        return instance


class TensorType(type):
    """Calling such a class makes a tensor, and `isinstance` tests a tensor's dtype and device."""

    dtype: DType
    is_cuda: bool

    def __call__(cls, *args: Any, device: Any = None, **keywords: Any) -> Any:
        return from_sizes_or_data(cls.dtype, cls.device() if device is None else device, *args, **keywords)

    def device(cls) -> Any:
        return card(current_index()) if cls.is_cuda else HOST

    def __instancecheck__(cls, instance: Any) -> bool:
        return is_tensor(instance) and instance.dtype == cls.dtype and is_on_card(instance) == cls.is_cuda


def _tensor_type(dtype: DType, is_cuda: bool) -> Any:
    body = {"dtype": dtype, "is_cuda": is_cuda, "is_sparse": False, "__module__": __name__}
    return TensorType(f"{TYPE_NAMES[dtype]}Tensor", (), body)


TENSOR_CLASSES = {
    f"torch.{'cuda.' * is_cuda}{name}Tensor": _tensor_type(dtype, is_cuda)
    for dtype, name in TYPE_NAMES.items()
    for is_cuda in (False, True)
}
BFloat16Tensor = TENSOR_CLASSES["torch.BFloat16Tensor"]
BoolTensor = TENSOR_CLASSES["torch.BoolTensor"]
ByteTensor = TENSOR_CLASSES["torch.ByteTensor"]
CharTensor = TENSOR_CLASSES["torch.CharTensor"]
DoubleTensor = TENSOR_CLASSES["torch.DoubleTensor"]
FloatTensor = TENSOR_CLASSES["torch.FloatTensor"]
HalfTensor = TENSOR_CLASSES["torch.HalfTensor"]
IntTensor = TENSOR_CLASSES["torch.IntTensor"]
LongTensor = TENSOR_CLASSES["torch.LongTensor"]
ShortTensor = TENSOR_CLASSES["torch.ShortTensor"]


def tensor_class(name_or_class: Any) -> Any:
    """The class for a name such as "torch.FloatTensor"."""
    if name_or_class in ("torch.Tensor", paddle.Tensor):
        return TENSOR_CLASSES[f"torch.{TYPE_NAMES[default_dtype()]}Tensor"]
    if isinstance(name_or_class, str) and name_or_class not in TENSOR_CLASSES:
        raise ValueError(f"{name_or_class!r} is not a type of dense tensors")
    return TENSOR_CLASSES.get(name_or_class, name_or_class)


def typename(obj: Any) -> str:
    if is_tensor(obj):
        return f"torch.{'cuda.' * (is_eager(obj) and obj.is_cuda)}{TYPE_NAMES[obj.dtype]}Tensor"
    named = obj if hasattr(obj, "__name__") else type(obj)
    module = getattr(obj, "__module__", None)
    return (
        getattr(named, "__qualname__", named.__name__)
        if module in (None, "builtins")
        else f"{module}.{named.__qualname__}"
    )


def set_default_dtype(d: DType, /) -> None:
    paddle.set_default_dtype(d)
    if default_dtype() != paddle.float32:
        reach(Stage.DEFAULT_DTYPE)


def set_default_tensor_type(t: Any) -> None:
    chosen = tensor_class(t)
    if category(chosen.dtype) != 2:
        raise TypeError("the default tensor type must be a floating-point one")
    set_default_dtype(chosen.dtype)
    placing.set_default_place(chosen.device())
