"""`torch.testing`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import paddle
from paddle import Tensor

from ._core.dtypes import DType, cast, category, promoted
from ._core.lazy import lazy_namespace
from ._core.tensors import unpacked
from ._ops import sampling

_TOLERANCES = {
    paddle.float16: (1e-3, 1e-5),
    paddle.bfloat16: (1.6e-2, 1e-5),
    **dict.fromkeys((paddle.float32, paddle.complex64), (1.3e-6, 1e-5)),
    **dict.fromkeys((paddle.float64, paddle.complex128), (1e-7, 1e-7)),
}


def _as_tensor(value: Any) -> Tensor:
    if isinstance(value, Tensor):
        return value.detach()
    return paddle.to_tensor(value, "float64" if isinstance(value, float) else None)


def _mismatch(actual: Any, expected: Any, tolerance: Any, equal_nan: bool, check_dtype: bool) -> str | None:
    if isinstance(actual, Mapping) and isinstance(expected, Mapping):
        if actual.keys() != expected.keys():
            return f"the keys differ: {list(actual)} != {list(expected)}"
        actual, expected = list(actual.values()), [expected[key] for key in actual]
    if isinstance(actual, Sequence) and isinstance(expected, Sequence) and not isinstance(actual, str):
        if len(actual) != len(expected):
            return f"the lengths differ: {len(actual)} != {len(expected)}"
        found = (_mismatch(*pair, tolerance, equal_nan, check_dtype) for pair in zip(actual, expected, strict=True))
        return next(filter(None, found), None)
    if actual is None or expected is None:
        return None if actual is expected else f"{actual} is not {expected}"
    actual, expected = _as_tensor(actual), _as_tensor(expected)
    if list(actual.shape) != list(expected.shape):
        return f"the shapes differ: {list(actual.shape)} != {list(expected.shape)}"
    if check_dtype and actual.dtype != expected.dtype:
        return f"the dtypes differ: {actual.dtype} != {expected.dtype}"
    rtol, atol = tolerance or max(_TOLERANCES.get(tensor.dtype, (0.0, 0.0)) for tensor in (actual, expected))
    first, second = promoted(actual.cpu(), expected.cpu())
    if category(first.dtype) < 3:
        first, second = cast(first, paddle.float64), cast(second, paddle.float64)
    error = (first - second).abs()
    is_close = (first == second) | (paddle.isfinite(error) & (error <= atol + rtol * second.abs()))
    is_close = is_close | ((first != first) & (second != second)) if equal_nan else is_close
    if wrong := int((~is_close).sum()):
        return f"{wrong} of {int(error.size)} elements are not close; the greatest difference is {float(error.max())}"
    return None


def assert_close(
    actual: Any,
    expected: Any,
    *,
    allow_subclasses: bool = True,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_layout: bool = True,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    if (rtol is None) != (atol is None):
        raise ValueError("give both rtol and atol, or neither")
    problem = _mismatch(actual, expected, None if rtol is None else (rtol, atol), equal_nan, check_dtype)
    if not problem and isinstance(actual, Tensor) and isinstance(expected, Tensor):
        checks = {
            "types": not allow_subclasses and type(actual) is not type(expected),
            "devices": check_device and actual.place != expected.place,
            "layouts": check_layout and actual.is_dense() != expected.is_dense(),
            "strides": check_stride and actual.strides != expected.strides,
        }
        problem = next((f"the {name} differ" for name, differs in checks.items() if differs), None)
    if problem:
        raise AssertionError(msg(problem) if callable(msg) else msg or problem)


def assert_allclose(
    actual: Any,
    expected: Any,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = True,
    msg: str = "",
) -> None:
    actual = _as_tensor(actual)
    tolerance = (rtol or 0.0, atol or 0.0) if rtol is not None or atol is not None else (1e-4, 1e-5)
    if problem := _mismatch(actual, cast(_as_tensor(expected), actual.dtype), tolerance, equal_nan, False):
        raise AssertionError(msg or problem)


def make_tensor(
    *shape: Any,
    dtype: DType,
    device: Any,
    low: float | None = None,
    high: float | None = None,
    requires_grad: bool = False,
) -> Tensor:
    sizes, kind = unpacked(shape), category(dtype)
    low = (0 if dtype in (paddle.bool, paddle.uint8) else -9) if low is None else low
    high = (10, 10, 9, 9)[kind] if high is None else high
    if kind < 2:
        return sampling.randint(int(low), int(high) if kind else 2, sizes, dtype=dtype, device=device)
    values = sampling.uniform_(paddle.empty(sizes, dtype, device=device), low, high)
    return values.requires_grad_(requires_grad)


__getattr__ = lazy_namespace(__name__)
