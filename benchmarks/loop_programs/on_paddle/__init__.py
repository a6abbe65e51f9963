"""The same loops as a user of Paddle writes them. They run without the shims."""

import paddle
from inputs import floats
from paddle import nn


def filled(model: nn.Layer) -> nn.Layer:
    transposed = {id(layer.weight) for layer in model.sublayers(include_self=True) if isinstance(layer, nn.Linear)}
    trained = [parameter for parameter in model.parameters() if not parameter.stop_gradient]
    for seed, parameter in enumerate(trained):
        shape = list(parameter.shape)
        values = floats(seed, *shape[::-1]).T if id(parameter) in transposed else floats(seed, *shape)
        parameter.set_value(paddle.to_tensor(values.copy() * 0.2))
    return model


def mlp(inputs: int, outputs: int, activation: type[nn.Layer] = nn.ReLU) -> nn.Layer:
    layers = nn.Linear(inputs, 64), activation(), nn.Linear(64, 64), activation(), nn.Linear(64, outputs)
    return filled(nn.Sequential(*layers))
