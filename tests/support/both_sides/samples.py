"""Inputs that are the same on both frameworks. Test programs import this module unconverted."""

import sys
import zlib

import numpy as np

framework = sys.modules.get("torch") or sys.modules["paddle"]
ON_TORCH = framework.__name__ == "torch"
_random = np.random.RandomState(0)
_leaves = []
_transposed = []


def start():
    _random.seed(0)
    _leaves.clear()
    _transposed.clear()


def array(values, dtype=None):
    """A tensor that needs no gradient. Python floats become float32."""
    data = np.array(values)
    dtype = dtype or ("float32" if data.dtype == "float64" and not isinstance(values, np.ndarray) else str(data.dtype))
    if ON_TORCH:
        return framework.from_numpy(data).to(getattr(framework, dtype))
    return framework.to_tensor(data, data.dtype).astype(dtype)


def leaf(values, dtype=None):
    """A leaf that requires a gradient, which `gradients` reports."""
    tensor = array(values, dtype)
    tensor.requires_grad = True
    _leaves.append(tensor)
    return tensor


def floats(*shape, low=-2.0, high=2.0, dtype="float32", grad=True):
    """Uniform values. With `grad` they come from a leaf, and can still be changed in place."""
    values = np.asarray(_random.uniform(low, high, shape))
    if dtype.startswith("complex"):
        values = values + 1j * _random.uniform(low, high, shape)
    return leaf(values, dtype).clone() if grad else array(values, dtype)


def ints(*shape, low=0, high=10, dtype="int64"):
    return array(np.asarray(_random.randint(low, high, shape)), dtype)


def bools(*shape):
    return array(np.asarray(_random.rand(*shape)) < 0.5)


def seeded(module):
    """The module, with parameters that depend only on their names and shapes."""
    for name, parameter, is_transposed in sorted(_parameters(module), key=lambda entry: entry[0]):
        shape = tuple(parameter.shape)[:: -1 if is_transposed else 1]
        values = np.asarray(np.random.RandomState(zlib.crc32(name.encode())).uniform(-0.5, 0.5, shape))
        with framework.no_grad():
            data = array(np.ascontiguousarray(values.T) if is_transposed else values, _dtype(parameter))
            parameter.copy_(data) if ON_TORCH else framework.assign(data, parameter.detach())
        if parameter.requires_grad:
            _leaves.append(parameter)
            _transposed.extend([parameter] * is_transposed)
    return module


def _parameters(module):
    """Each under torch's name, and whether it is laid out the other way, as in the output of --plain."""
    layers = dict(module.named_modules())
    for name, parameter in module.named_parameters():
        owner, dot, leaf = name.rpartition(".")
        kind = type(layers.get(owner))
        if not ON_TORCH and "paddle_shims" not in kind.__module__ and leaf in ("_mean", "_variance"):
            continue
        is_renamed = kind.__module__.startswith("paddle.") and leaf in ("_weight", "scale")
        is_transposed = not ON_TORCH and kind is framework.nn.Linear and leaf == "weight"
        yield owner + dot + ("weight" if is_renamed else leaf), parameter, is_transposed


def gradients(result):
    """Run backward from every tracked tensor in `result`, and give the gradient of each sample leaf."""
    outputs = [tensor for tensor in _tensors(result) if tensor.requires_grad and _dtype(tensor) in _DIFFERENTIATED]
    if not outputs or not _leaves:
        return []
    weights = np.random.RandomState(1)
    terms = [
        (out * array(np.asarray(weights.uniform(0.5, 1.5, tuple(out.shape))), _dtype(out))).sum() for out in outputs
    ]
    if ON_TORCH:
        framework.autograd.backward(terms)
    else:
        sum((term.astype("float64") for term in terms[1:]), terms[0].astype("float64")).backward()
    found = [(framework.zeros_like(tensor) if tensor.grad is None else tensor.grad).detach() for tensor in _leaves]
    return [g.T if any(t is other for other in _transposed) else g for t, g in zip(_leaves, found, strict=True)]


_DIFFERENTIATED = ("float32", "float64")


def _dtype(tensor):
    return str(tensor.dtype).rpartition(".")[2]


def _tensors(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return [tensor for item in value for tensor in _tensors(item)]
    return [value] if isinstance(value, framework.Tensor) else []
