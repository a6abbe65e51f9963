"""Turn what a program computed, on either framework, into plain data, and compare it."""

from __future__ import annotations

import random
import sys
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

# Paddle's own names for torch's state: a converter that keeps them is not marked wrong.
PADDLE_NAMES = {"running_mean": "_mean", "running_var": "_variance"}
MAX_ELEMENTS = 3_000_000


@dataclass
class Array:
    data: np.ndarray
    dtype: str
    requires_grad: bool


class Raised(str):
    PREFIX = "raised "


def _is_tensor(value: object) -> bool:
    return any(isinstance(value, module.Tensor) for name in ("paddle", "torch") if (module := sys.modules.get(name)))


def plain(value: Any) -> Any:
    if _is_tensor(value):
        dtype = str(value.dtype).rpartition(".")[2]
        if sys.modules.get("paddle"):
            dense = value.to_dense() if value.is_sparse() is True else value
            data = (dense.astype("float32") if dtype == "bfloat16" else dense).numpy()
            return Array(np.array(data), dtype, not value.stop_gradient)
        dense = value.detach().to_dense().resolve_conj().resolve_neg()
        return Array((dense.float() if dtype == "bfloat16" else dense).numpy().copy(), dtype, value.requires_grad)
    if isinstance(value, np.ndarray):
        return Array(value, f"numpy {value.dtype}", False)
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item) for item in value]
    if isinstance(value, np.generic):
        return value.item()
    for kind in (bool, int, float, complex, str):
        if isinstance(value, kind):
            return kind(value)
    if value is None:
        return None
    raise TypeError(f"cannot compare a {type(value).__name__}")


def _close(wanted: np.ndarray, got: np.ndarray, rtol: float, atol: float) -> bool:
    if wanted.dtype.kind not in "fc":
        return bool(np.array_equal(wanted, got))
    scale = float(np.abs(wanted[np.isfinite(wanted)]).max(initial=0))
    return bool(np.allclose(got, wanted, rtol=rtol, atol=atol + rtol * scale / 10, equal_nan=True))


def difference(wanted: Any, got: Any, rtol: float = 1e-3, atol: float = 1e-5) -> str:
    """The first way in which `got` is not `wanted`; empty where they agree."""
    if type(wanted) is not type(got):
        return f"{type(got).__name__}, not {type(wanted).__name__}"
    if isinstance(wanted, Array):
        if wanted.data.shape != got.data.shape:
            return f"shape {got.data.shape}, not {wanted.data.shape}"
        for field in ("dtype", "requires_grad"):
            if getattr(wanted, field) != getattr(got, field):
                return f"{field} {getattr(got, field)}, not {getattr(wanted, field)}"
        return "" if _close(wanted.data, got.data, rtol, atol) else "other values"
    if isinstance(wanted, list):
        if len(wanted) != len(got):
            return f"{len(got)} items, not {len(wanted)}"
        wanted, got = dict(enumerate(wanted)), dict(enumerate(got))
    if isinstance(wanted, dict):
        if wanted.keys() != got.keys():
            return f"other keys: {sorted(map(str, wanted.keys() ^ got.keys()))[:3]}"
        faults = ((key, difference(wanted[key], got[key], rtol, atol)) for key in wanted)
        return next((f"{fault} in [{key}]" for key, fault in faults if fault), "")
    if wanted == got:
        return ""
    if isinstance(wanted, (float, complex)) and _close(np.array(wanted), np.array(got), rtol, atol):
        return ""
    return f"{got!r:.40}, not {wanted!r:.40}"


def _noise(label: str, shape: Any) -> np.ndarray:
    return np.asarray(np.random.RandomState(zlib.crc32(label.encode())).standard_normal(tuple(shape)), "float32")


def _tensors(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        return [tensor for item in value for tensor in _tensors(item)]
    return [value] if _is_tensor(value) else []


def _rebuild(value: Any, tensor: Callable[[np.ndarray], Any]) -> Any:
    if isinstance(value, Array):
        return tensor(value.data.copy())
    if isinstance(value, dict):
        return {key: _rebuild(item, tensor) for key, item in value.items()}
    return [_rebuild(item, tensor) for item in value] if isinstance(value, list) else value


def _call(model: Any, inputs: Any, tensor: Callable[[np.ndarray], Any]) -> Any:
    args, kwargs = _rebuild(inputs, tensor)
    return model(*args, **kwargs)


def _backward(output: Any, tensor: Callable[[np.ndarray], Any], tracked: Callable[[Any], bool]) -> None:
    terms = [
        (item * tensor(_noise(f"grad{index}", item.shape))).sum()
        for index, item in enumerate(_tensors(output))
        if tracked(item) and "float32" in str(item.dtype)
    ]
    if terms:
        sum(terms[1:], terms[0]).backward()


def _joined(arrays: list[np.ndarray]) -> Array:
    """One vector, so that a gradient that is zero but for rounding is judged on the scale of the rest."""
    return Array(np.concatenate([np.zeros(0), *(array.ravel() for array in arrays)]), "float", False)


def torch_module(namespace: dict[str, Any]) -> dict[str, Any]:
    """Outputs and gradients in eval mode, then outputs and running statistics in train mode.

    A part that changes with the seed, or with a rounding-sized change of the
    weights and inputs, is left out; a case whose eval output does is refused.
    """
    import torch

    model, inputs = namespace["build"](), plain(namespace["inputs"]())
    if sum(item.numel() for item in model.state_dict().values()) > MAX_ELEMENTS:
        raise MemoryError("too large for a quick check")
    with torch.no_grad():
        for name, parameter in model.named_parameters():  # zeros and ones would hide faults
            if parameter.is_floating_point():
                parameter += 0.02 * torch.from_numpy(_noise(name, parameter.shape))
    state = {name: item.detach().numpy().copy() for name, item in model.state_dict().items()}
    trained = [name for name, item in model.named_parameters() if item.requires_grad]
    running = [name for name in state if name.rpartition(".")[2] in PADDLE_NAMES]

    def observe(seed: int, jitter: float) -> dict[str, Any]:
        def shaken(array: np.ndarray) -> Any:
            factor = 1 + jitter * _noise("jitter", array.shape)
            return torch.from_numpy(np.asarray(array * factor if array.dtype.kind == "f" else array, array.dtype))

        for reseed in (torch.manual_seed, np.random.seed, random.seed):
            reseed(seed)
        model = namespace["build"]()
        model.load_state_dict({name: shaken(array) for name, array in state.items()})
        model.eval()
        output = _call(model, inputs, shaken)
        if not 0 < sum(item.numel() for item in _tensors(output)) <= MAX_ELEMENTS:
            raise ValueError("no tensor output, or too large")
        parts = {"forward": plain(output)}
        try:
            _backward(output, torch.from_numpy, lambda item: item.requires_grad)
            parameters = dict(model.named_parameters())
            grads = {name: parameters[name].grad for name in trained}
            parts["gradients"] = _joined(
                [np.zeros(state[name].shape) if grad is None else plain(grad).data for name, grad in grads.items()]
            )
            model.train()
            parts["train"] = plain(_call(model, inputs, shaken))
            parts["running statistics"] = {n: _joined([plain(model.state_dict()[n]).data]) for n in running}
        except (RuntimeError, ValueError):
            pass
        return parts

    first, second = observe(1, 0), observe(2, 1e-6)
    stable = {n: part for n, part in first.items() if n in second and not difference(part, second[n], 3e-4, 3e-6)}
    if "train" not in stable:
        stable.pop("running statistics", None)
    if "forward" not in stable:
        raise ValueError("the output is random or ill-conditioned")
    stable["state_dict"] = {name: list(array.shape) for name, array in state.items()}
    return {"parts": stable, "state": state, "inputs": inputs, "trained": trained, "running": running}


def paddle_module(namespace: dict[str, Any], reference: dict[str, Any], card: str | None = None) -> dict[str, Any]:
    """The parts of `torch_module`, from the converted model holding the same weights."""
    import paddle

    def tensor(array: np.ndarray) -> Any:
        return paddle.to_tensor(array).to(card) if card else paddle.to_tensor(array)

    model = namespace["build"]().to(card) if card else namespace["build"]()
    saved, layer = model.state_dict(), paddle.nn.Layer
    state = {**saved, **layer.state_dict(model), **dict(layer.named_parameters(model, remove_duplicate=False))}
    layers = dict(layer.named_sublayers(model, include_self=True, remove_duplicate=False))
    found, flipped = {}, set()
    for name, array in reference["state"].items():
        owner, dot, leaf = name.rpartition(".")
        spellings = (leaf, PADDLE_NAMES.get(leaf, "scale" if leaf == "weight" else leaf), f"_{leaf}")
        key = next((key for spelling in spellings if (key := owner + dot + spelling) in state), None)
        if key is None and leaf == "num_batches_tracked":
            continue
        if key is None:
            raise KeyError(f"the converted model has no {leaf}")
        if leaf == "weight" and type(layers.get(owner)) is paddle.nn.Linear:
            flipped.add(name)
        found[name] = state[key]
        state[key].set_value((array.T if name in flipped else array).copy())

    parts: dict[str, Any] = {"state_dict": {name: list(item.shape) for name, item in saved.items()}}

    def gradient(name: str) -> np.ndarray:
        if found[name].grad is None:
            return np.zeros(reference["state"][name].shape)
        data = plain(found[name].grad).data
        return data.T if name in flipped else data

    try:
        model.eval()
        output = _call(model, reference["inputs"], tensor)
        parts["forward"] = plain(output)
        if "gradients" in reference["parts"]:
            _backward(output, tensor, lambda item: not item.stop_gradient)
            parts["gradients"] = _joined([gradient(name) for name in reference["trained"]])
        if "train" in reference["parts"]:
            model.train()
            parts["train"] = plain(_call(model, reference["inputs"], tensor))
            parts["running statistics"] = {n: _joined([plain(found[n]).data]) for n in reference["running"]}
    except Exception as error:
        raised = Raised(f"{Raised.PREFIX}{type(error).__name__}: {' '.join(str(error).split())[:250]}")
        parts = dict.fromkeys(reference["parts"], raised) | parts
    return parts
