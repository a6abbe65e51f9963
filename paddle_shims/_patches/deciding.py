"""Choosing between Paddle's function and a shim, from the arguments and before either runs.

A call that no test objects to is Paddle's, so a mistake gets Paddle's own error.
"""

from __future__ import annotations

import functools
import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .._core.adapting import renamed
from .._core.computing import is_number
from .._core.devices import has_host_kernels
from .._core.dtypes import DType, category
from .._core.patching import Function
from .._core.spatial import is_half_without_kernels
from .._core.tensors import TENSOR_TYPES, is_tracked

Arguments = tuple[Any, ...]
Keywords = dict[str, Any]
Test = Callable[[Arguments, Arguments, Keywords], object]  # of the data, and of the whole call

_DATA_KEYWORDS = frozenset(
    [
        "x",
        "y",
        "input",
        "other",
        "exponent",
        "end",
        "values",
        "weight",
        "bias",
        "label",
        "target",
        "mat1",
        "mat2",
        "vec",
        "vec2",
        "batch1",
        "batch2",
        "tensor",
    ]
)
# Paddle takes a tensor for these.
_KEPT_KEYWORDS = _DATA_KEYWORDS | {"condition", "fill_value", "index", "mask", "max", "min", "out", "repeats", "value"}
# What decorators add to the signature of a shim.
_UNLISTED_KEYWORDS = {"out", "layout", "device", "requires_grad", "pin_memory", "memory_format", "generator", "dtype"}
_IDLE_AS_NONE = ("name", "out")
_SIMPLE = frozenset((int, float, bool, str, type(None), paddle.dtype))
_SEQUENCES = (list, tuple, paddle.Size)
_FLOAT32, _FLOAT16, _BFLOAT16 = paddle.float32, paddle.float16, paddle.bfloat16


def deciding(
    own: Function, shim: Function, tests: Sequence[Test], data: int | None, keywords: Mapping[str, str]
) -> Function:
    """The first `data` arguments are operands. The others are sizes and options, which become Python's values.

    With `data=None` all arguments stay as they are. `keywords` gives the shim's names for Paddle's.
    """

    def call(*args: Any, **kwargs: Any) -> Any:
        operands = args
        if data is not None and len(args) > data:
            operands = args[:data]
            if not _are_plain(options := args[data:]):
                args = (*operands, *map(plain, options))
        if kwargs:
            if not _DATA_KEYWORDS.isdisjoint(kwargs):
                operands = (*operands, *(value for name, value in kwargs.items() if name in _DATA_KEYWORDS))
            if data is not None and not _are_plain(kwargs.values()):
                kwargs = {name: value if name in _KEPT_KEYWORDS else plain(value) for name, value in kwargs.items()}
        for test in tests:
            if test(operands, args, kwargs):
                given = {
                    name: value for name, value in kwargs.items() if value is not None or name not in _IDLE_AS_NONE
                }
                named = renamed(given, keywords)
                if _fits(shim, len(args), tuple(named)):
                    return shim(*args, **named)
                break
        return own(*args, **kwargs)

    return call


def _are_plain(values: Any) -> bool:
    for value in values:
        if type(value) not in _SIMPLE and not (type(value) in _SEQUENCES and _SIMPLE.issuperset(map(type, value))):
            return False
    return True


def plain(value: Any) -> Any:
    """torch reads a numpy value, or a tensor of one element, where a number is due."""
    if type(value) in _SEQUENCES:
        return (tuple if type(value) is tuple else list)(map(plain, value))
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return value.item() if type(value) is Tensor and math.prod(value.shape) == 1 else value


@functools.cache
def _fits(shim: Function, count: int, names: tuple[str, ...]) -> bool:
    """A call in a form that only Paddle has stays Paddle's."""
    signature = inspect.signature(shim)
    known = signature.parameters
    numpy_names = {"axis": "dim", "keepdims": "keepdim"}
    given = {name if name in known else numpy_names.get(name, name) for name in names}
    given = (given - (_UNLISTED_KEYWORDS - known.keys())) | {
        name for name in ("dtype",) if name in known and _is_keyword(known[name])
    }
    try:
        signature.bind(*[None] * count, **dict.fromkeys(given))
    except TypeError:
        return False
    return True


def _is_keyword(parameter: inspect.Parameter) -> bool:
    return parameter.kind is parameter.KEYWORD_ONLY


def argument(args: Arguments, kwargs: Keywords, position: int, *names: str, default: Any = None) -> Any:
    if len(args) > position:
        return args[position]
    return next((kwargs[name] for name in names if name in kwargs), default)


def tensors_among(values: Sequence[Any]) -> list[Tensor]:
    return [value for value in values if isinstance(value, TENSOR_TYPES)]


def is_on_cpu(tensor: Tensor) -> bool:
    return has_host_kernels(tensor) if isinstance(tensor, Tensor) else paddle.get_device() == "cpu"


def dtypes_without(kernels: str, suffix: str = "") -> Callable[[DType, Callable[[], bool]], bool]:
    """Tells whether one of these kernels is missing for a dtype. Its second argument is asked whether on a CPU."""
    answers: dict[int, tuple[bool, bool]] = {}  # by identity: hashing a dtype is slow

    def lacks(dtype: DType, is_on_cpu: Callable[[], bool]) -> bool:
        if (answer := answers.get(id(dtype))) is None:
            names = [kernel + suffix for kernel in kernels.split() if not suffix or private.has_kernel(kernel + suffix)]
            name, variants = str(dtype).rpartition(".")[2], list(map(private.kernel_types, names))
            on_cpu = not all((True, name) in found for found in variants)
            # An accelerator falls back on the CPU's kernel.
            anywhere = not all({(True, name), (False, name)} & found for found in variants)
            answer = answers[id(dtype)] = on_cpu, anywhere
        return answer[1] or (answer[0] and is_on_cpu())

    return lacks


def lacks_kernel(kernels: str) -> Test:
    """An operand has a dtype for which Paddle lacks one of these kernels, where the operand lies.

    For a 16-bit operand that needs a gradient, the kernels of the backward pass count too.
    """
    lacks, lacks_backward = dtypes_without(kernels), dtypes_without(kernels, "_grad")
    served: set[int] = set()  # the dtypes that have these kernels everywhere

    def test(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        for value in data:
            dtype = value.dtype if isinstance(value, TENSOR_TYPES) else _FLOAT32
            if dtype is not _FLOAT32 and id(dtype) not in served:
                if dtype is not _BFLOAT16 and dtype is not _FLOAT16 and not lacks(dtype, lambda: True):
                    served.add(id(dtype))
                    continue
                where = functools.partial(is_on_cpu, value)
                if lacks(dtype, where) or (
                    (dtype is _BFLOAT16 or dtype is _FLOAT16) and is_tracked(value) and lacks_backward(dtype, where)
                ):
                    return True
        return False

    return test


def lacks_float_kernel(kernels: str) -> Test:
    """For an operator that refuses integers on torch too."""
    lacks = lacks_kernel(kernels)
    return lambda data, args, kwargs: lacks(data, args, kwargs) and category(tensors_among(data)[0].dtype) > 1


def sums_in_16_bits(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """For an operator whose backward kernel adds up in its operand's dtype: in bfloat16, 256 + 1 is 256."""
    return any(is_half_without_kernels(tensor) and is_tracked(tensor) for tensor in tensors_among(data))


def always(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return True


def has_dtype(*dtypes: DType) -> Test:
    return lambda data, args, kwargs: bool(data) and any(getattr(data[0], "dtype", None) is one for one in dtypes)


def mixes_dtypes(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    first = None
    for value in data:
        if isinstance(value, TENSOR_TYPES):
            if first is not None and value.dtype is not first:
                return True
            first = value.dtype
    return False


def mixes_kinds(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    """For an operator that promotes between floats itself."""
    return mixes_dtypes(data, args, kwargs) and any(category(tensor.dtype) < 2 for tensor in tensors_among(data))


def has_number(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return any(map(is_number, data))


def has_numpy_number(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return any(isinstance(value, np.generic) for value in data)


def has_0d(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return any(tensor.ndim == 0 for tensor in tensors_among(data))


def has_empty(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    for value in data:  # noqa: SIM110 - a generator costs twice as much, on every call
        if isinstance(value, TENSOR_TYPES) and 0 in value.shape:
            return True
    return False


def has_keyword(names: str) -> Test:
    refused = frozenset(names.split())
    return lambda data, args, kwargs: kwargs and not refused.isdisjoint(kwargs)


def is_no_bool(position: int, *names: str) -> Test:
    """torch reads a number where a flag is due."""
    return lambda data, args, kwargs: type(argument(args, kwargs, position, *names)) is int


def of_call(test: Callable[..., object]) -> Test:
    """From a function that takes the arguments of the call."""
    return lambda data, args, kwargs: test(*args, **kwargs)
