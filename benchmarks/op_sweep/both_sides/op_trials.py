"""Runs the calls of one program on its samples. Both frameworks import this module unconverted."""

from __future__ import annotations

import functools
import pickle
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import graphs
import numpy as np

framework: Any = sys.modules.get("torch") or sys.modules["paddle"]
_HAS_CARDS = framework.__name__ == "paddle" and framework.cuda.device_count() > 1
_DIFFERENTIATED = ("float16", "bfloat16", "float32", "float64", "complex64", "complex128")


def attempt_all(namespace: dict[str, Any], samples_file: str) -> list[dict[str, Any]]:
    """For each sample its `output` and `gradients`, or the `error` or `backward_error` that came instead."""
    path, results = Path(samples_file), []
    with path.with_suffix(".progress").open("wb", buffering=0) as progress:  # tells which sample killed the process
        for name, inputs, is_strided, order in pickle.loads(path.read_bytes()):
            tensors = [_tensor(*parts) for parts in inputs]
            results.append(_attempt(namespace[name], tensors, is_strided, order, namespace.get("gradients")))
            if "error" not in results[-1] and framework.__name__ == "paddle":
                results[-1].update(_lasting_faults(namespace[name], [_tensor(*parts) for parts in inputs]))
            progress.write(b".")
    return results


def determined(parts: Any, name: str) -> list[Any]:
    """What a decomposition fixes: not the signs of its vectors, nor those that only complete a basis."""
    if not name.endswith("svd"):
        return [abs(part) for part in parts]
    left, values, right = parts
    rank = values.shape[-1]
    kept = right[..., :rank] if name == "svd" else right[..., :rank, :]
    return [abs(left[..., :rank]), values, abs(kept), tuple(left.shape), tuple(right.shape)]


def _strided(tensor: Any) -> Any:
    """The same elements, as every second one of a buffer whose dimensions are in reverse order."""
    if tensor.ndim == 0 or 0 in tensor.shape:
        return tensor.clone()
    reverse = list(range(tensor.ndim))[::-1]
    return framework.stack([tensor.permute(reverse)] * 2, -1)[..., 1].permute(reverse)


def _attempt(
    call: Callable[..., Any], inputs: list[Any], is_strided: bool, order: int, gradients_of: Any
) -> dict[str, Any]:
    leaves = [tensor for tensor in inputs if tensor.requires_grad]
    (framework.manual_seed if framework.__name__ == "torch" else framework.seed)(0)
    try:
        output = call(*(_strided(tensor) if is_strided else tensor.clone() for tensor in inputs))
    except Exception as error:
        return {"error": _described(error)}
    if isinstance(output, framework.Tensor) and _dtype(output) == "complex32":  # which numpy lacks
        output = "complex32", output.cfloat()
    tracked = [tensor for tensor in _tensors(output) if tensor.requires_grad and _dtype(tensor) in _DIFFERENTIATED]
    if not tracked or not leaves:
        return {"output": output, **_places(output)}
    if order > 1:
        return {"output": output, **_derivatives(tracked, leaves, order, gradients_of)}
    try:
        _weighted_sum(tracked).backward()
    except Exception as error:
        return {"output": output, "backward_error": _described(error)}
    gradients = [framework.zeros_like(leaf) if leaf.grad is None else leaf.grad for leaf in leaves]
    places = _places(output, gradients if all(map(_is_on_card, _tensors(output))) else ())
    return {"output": output, "gradients": [gradient.detach() + 0 for gradient in gradients], **places}


def _weighted_sum(tensors: list[Any], function: Callable[[Any], Any] = lambda part: part) -> Any:
    weights = np.random.RandomState(0)
    terms = [
        (function(part) * _weight(weights, part)).sum()
        for whole in tensors
        for part in ([framework.real(whole), framework.imag(whole)] if whole.is_complex() else [whole])
    ]
    return sum(terms[1:], terms[0])


def _bent(order: int, values: Any) -> Any:
    """A polynomial in values that are scaled down, or rounding would swamp the higher derivatives of large ones."""
    values = values.to(framework.float64)
    y = values / (1 + abs(values.detach()))
    return y + y * y * (1 + y + y * y if order > 2 else 1)


def _derivatives(outputs: list[Any], leaves: list[Any], order: int, gradients_of: Any) -> dict[str, Any]:
    """The gradients of each order: the next are those of a weighted sum of the last. A plain pass gives the highest.

    The first sum is not linear, so that the gradient that an operator receives has derivatives too.
    """
    found: list[list[Any]] = []
    try:
        total = _weighted_sum(outputs, functools.partial(_bent, order))
        for step in range(1, order + 1):
            if step == order:
                total.backward()
            new = [leaf.grad for leaf in leaves] if step == order else gradients_of(total, leaves)
            pairs = zip(new, leaves, strict=True)
            found.append([(framework.zeros_like(x) if g is None else g).detach() + 0 for g, x in pairs])
            if not (tracked := [gradient for gradient in new if gradient is not None and gradient.requires_grad]):
                break
            total = _weighted_sum(tracked)
    except Exception as error:
        return {"gradients": found, "backward_error": _described(error)}
    return {"gradients": found, **_places(outputs, found if all(map(_is_on_card, outputs)) else ())}


def _weight(weights: np.random.RandomState, part: Any) -> Any:
    return _tensor(np.asarray(weights.uniform(0.5, 1.5, tuple(part.shape))), _dtype(part), False).to(part.device)


def _is_on_card(tensor: Any) -> bool:
    return _HAS_CARDS and tensor.device.type != "cpu"


def _places(*values: Any) -> dict[str, list[str]]:
    return {"places": [str(tensor.device) for tensor in _tensors(values)]} if _HAS_CARDS else {}


def _lasting_faults(call: Callable[..., Any], leaves: list[Any]) -> dict[str, str]:
    """What one more call leaves behind that would harm a long run."""
    inputs = [leaf.clone() for leaf in leaves]
    witnesses = [graphs.witnessed(tensor) for tensor in inputs if tensor.requires_grad]
    if not all(_is_recorded(result, tensor) for result in _tensors(call(*inputs)) for tensor in inputs):
        return {"fault": "a result shows the memory of an input, and a write would not know"}
    inputs.clear()
    return {} if graphs.is_freed(witnesses) else {"fault": "the call does not free its graph"}


def _is_recorded(result: Any, tensor: Any) -> bool:
    aliases = sys.modules["paddle_shims._core.aliases"]
    is_alias = type(result) is framework.Tensor and result is not tensor and aliases.shows_same_memory(result, tensor)
    return not is_alias or any(result is alias for alias in aliases.aliases_of(tensor))


def _tensor(array: np.ndarray, dtype: str, requires_grad: bool) -> Any:
    if framework.__name__ == "torch":
        tensor = framework.from_numpy(array.copy()).to(getattr(framework, dtype))
    else:
        tensor = framework.to_tensor(array, array.dtype).astype(dtype).to("cuda:1" if _HAS_CARDS else "cpu")
    tensor.requires_grad = requires_grad
    return tensor


def _tensors(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _tensors(item)
    elif isinstance(value, framework.Tensor):
        yield value


def _dtype(tensor: Any) -> str:
    return str(tensor.dtype).rpartition(".")[2]


def _described(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"
