"""The loops as a user of torch writes them. The benchmark also converts this folder."""

import torch
from inputs import floats
from torch import nn


def filled(model: nn.Module) -> nn.Module:
    with torch.no_grad():
        for seed, parameter in enumerate(model.parameters()):
            parameter.copy_(torch.tensor(floats(seed, *parameter.shape) * 0.2))
    return model


def mlp(inputs: int, outputs: int, activation: type[nn.Module] = nn.ReLU) -> nn.Module:
    layers = nn.Linear(inputs, 64), activation(), nn.Linear(64, 64), activation(), nn.Linear(64, outputs)
    return filled(nn.Sequential(*layers))
