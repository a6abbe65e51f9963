"""Building large models cheaply, and what tests observe of them."""

import contextlib
import math
import zlib
from unittest import mock

import numpy as np
from samples import ON_TORCH, array, framework

init = framework.nn.init if ON_TORCH else __import__("paddle_shims").nn.init
_FILLERS = ("kaiming_normal_", "kaiming_uniform_", "normal_", "trunc_normal_", "uniform_", "xavier_uniform_")
_POOL = np.random.RandomState(0).uniform(-1, 1, 10007).astype("float32")
_HUGE, _ROWS = 2_500_000, 16


@contextlib.contextmanager
def _filling(wrap):
    with contextlib.ExitStack() as stack:
        for name in _FILLERS:
            stack.enter_context(mock.patch.object(init, name, wrap(getattr(init, name))))
        yield


def unfilled():
    """Layers that are made in this block leave their memory untouched."""
    return _filling(lambda fill: lambda tensor, *args, **kwargs: tensor)


def _head(tensor):
    return tensor.detach()[:_ROWS] if tensor.ndim == 2 and math.prod(tensor.shape) > _HUGE else tensor


def partly_filled():
    """Of a huge matrix, only the first rows are initialised."""
    return _filling(lambda fill: lambda tensor, *args, **kwargs: fill(_head(tensor), *args, **kwargs))


def spreads(model):
    """The root mean square of each parameter, with the number of elements that it was taken from."""
    parts = [_head(parameter).detach().numpy().astype("float64") for parameter in model.parameters()]
    return np.array([[np.sqrt(np.mean(part**2)), part.size] for part in parts])


def tree(model):
    """Every layer's name, class and settings, and the shape of the state."""
    layers = [f"{name}: {type(layer).__name__}({_settings(layer)})" for name, layer in model.named_modules()]
    return layers + [f"{key}: {list(tensor.shape)}" for key, tensor in model.state_dict().items()]


def _settings(layer):
    return (
        ""
        if type(layer).__name__ in ("FrozenBatchNorm2d", "Hardswish", "Hardsigmoid", "StochasticDepth")
        else layer.extra_repr()
    )


def filled(model):
    """The model, with a state that depends only on names and shapes, and that keeps activations near 1."""
    state = {}
    for key, tensor in model.state_dict().items():
        shape, size = list(tensor.shape), math.prod(tensor.shape)
        values = np.roll(_POOL, zlib.crc32(key.encode()))
        if len(shape) > 1:
            values = values * np.float32(math.sqrt(3 * shape[0] / size))
        else:
            values = values / 4 + key.endswith(("weight", "running_var"))
        state[key] = tensor if key.endswith("num_batches_tracked") else array(np.resize(values, shape))
    model.load_state_dict(state)
    return model
