"""What tests observe of a layer, in the same way on both frameworks."""

from math import erf

import numpy as np


def state(layer):
    return dict(layer.state_dict())


def facts(layer, *attributes):
    """Its class name, printed settings, state shapes, trained parameters, and these attributes."""
    return {
        "name": type(layer).__name__,
        "settings": layer.extra_repr(),
        "state": {key: tuple(tensor.shape) for key, tensor in layer.state_dict().items()},
        "trained": [name for name, parameter in layer.named_parameters() if parameter.requires_grad],
        **{name: getattr(layer, name) for name in attributes},
    }


def follows(tensor, distribution, *parameters):
    """Whether the elements pass a Kolmogorov-Smirnov test against a distribution. Raises if not."""
    values = np.sort(tensor.detach().numpy().astype("float64").ravel())
    expected = distribution(values, *parameters)
    distance = np.abs(expected - (np.arange(values.size) + 0.5) / values.size).max()
    # A sample of the right distribution exceeds this once in a million.
    assert distance < 2.7 / np.sqrt(values.size), f"the distance to {distribution.__name__}{parameters} is {distance}"
    return True


def uniform(values, low, high):
    return np.clip((values - low) / (high - low), 0, 1)


def normal(values, mean, std, low=-np.inf, high=np.inf):
    cumulative = np.vectorize(lambda value: erf((value - mean) / (std * 2**0.5)))
    return np.clip((cumulative(values) - cumulative(low)) / (cumulative(high) - cumulative(low)), 0, 1)
