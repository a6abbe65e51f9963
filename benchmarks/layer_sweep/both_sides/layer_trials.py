"""Runs layers in the process of either framework. Programs import this module unconverted."""

from __future__ import annotations

import pickle
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import graphs
import numpy as np

framework: Any = sys.modules.get("torch") or sys.modules["paddle"]
ON_TORCH = framework.__name__ == "torch"


def attempt_all(namespace: dict[str, Any], samples_file: str) -> list[dict[str, Any]]:
    """For each sample its `output`, `state` and `gradients`, or the `error` that came instead."""
    results = []
    for name, inputs, dtype, mode in pickle.loads(Path(samples_file).read_bytes()):
        try:
            results.append(_attempt(namespace[name], [_tensor(*parts) for parts in inputs], dtype, mode))
            if not ON_TORCH and mode != "inference" and not _frees_its_graph(namespace[name], inputs, dtype, mode):
                results[-1] = {"error": "the call does not free its graph"}
        except Exception as error:
            results.append({"error": f"{type(error).__name__}: {' '.join(str(error).split())[:200]}"})
    return results


def _attempt(build: Callable[..., Any], inputs: list[Any], dtype: str, mode: str) -> dict[str, Any]:
    (framework.manual_seed if ON_TORCH else framework.seed)(0)
    layer, call = build(*(tensor.clone() for tensor in inputs))
    layer.to(getattr(framework, dtype))
    layer.train() if mode == "train" else layer.eval()
    if hasattr(layer, "initialize_parameters"):
        call()  # gives a lazy layer its shapes
    initial = {name: parameter.detach().clone() for name, parameter in layer.named_parameters()}
    _seed(layer, dtype)
    with framework.set_grad_enabled(mode != "inference"):
        output = call()
    weights = np.random.RandomState(0)
    tracked = [part for part in _tensors(output) if part.requires_grad]
    terms = [(part * _tensor(weights.uniform(0.5, 1.5, tuple(part.shape)).astype(dtype))).sum() for part in tracked]
    if terms:
        sum(terms[1:], terms[0]).backward()
    leaves = [tensor for tensor in (*inputs, *layer.parameters()) if tensor.requires_grad]
    gradients = [(framework.zeros_like(leaf) if leaf.grad is None else leaf.grad).detach() for leaf in leaves]
    state = {name: tensor.detach() for name, tensor in layer.state_dict().items()}
    return {"initial weights": initial, "output": output, "state": state, "gradients": gradients}


def _frees_its_graph(build: Callable[..., Any], samples: list[Any], dtype: str, mode: str) -> bool:
    """Without a backward pass, and while the layer lives on."""
    inputs = [_tensor(*parts).clone() for parts in samples]
    witnesses = [graphs.witnessed(tensor) for tensor in inputs if tensor.requires_grad]
    layer, call = build(*inputs)
    layer.to(getattr(framework, dtype))
    layer.train() if mode == "train" else layer.eval()
    witnesses += [graphs.witnessed(part) for part in _tensors(call()) if not part.is_leaf]
    kept = [*layer.parameters(), *layer.buffers()]
    if any(tensor is other for tensor in inputs for other in kept):  # an argument of the constructor
        return True
    del call, inputs
    return graphs.is_freed(witnesses)


def _seed(layer: Any, dtype: str) -> None:
    """Give the parameters values that depend only on their names and shapes."""
    for name, parameter in layer.named_parameters():
        values = np.random.RandomState(zlib.crc32(name.encode())).uniform(-0.5, 0.5, tuple(parameter.shape))
        data = _tensor(values.astype(dtype))
        parameter.detach().copy_(data) if ON_TORCH else framework.assign(data, parameter.detach())


def _tensor(array: np.ndarray, requires_grad: bool = False) -> Any:
    tensor = framework.from_numpy(np.array(array)) if ON_TORCH else framework.to_tensor(array, array.dtype)
    tensor.requires_grad = requires_grad
    return tensor


def _tensors(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for item in value:
            yield from _tensors(item)
    elif isinstance(value, framework.Tensor):
        yield value
