"""A small problem that optimizers and schedulers work on, the same on both frameworks."""

import numpy as np
from samples import array, framework


def weights(dtype="float32", shapes=((3, 4), (2, 3))):
    random = np.random.RandomState(3)
    draw = lambda shape: np.asarray(random.uniform(-1, 1, shape))  # noqa: E731
    values = [draw(shape) + 1j * draw(shape) if "complex" in dtype else draw(shape) for shape in shapes]
    return [framework.nn.Parameter(array(np.asarray(value), dtype)) for value in values]


def parameters_of(optimizer):
    return [parameter for group in optimizer.param_groups for parameter in group["params"]]


def loss_of(parameters):
    total = 0
    for parameter in parameters:
        count = int(np.prod(tuple(parameter.shape)))
        size = parameter.abs() if parameter.is_complex() else parameter
        size = size if "64" in str(size.dtype) else size.float()
        target = array(np.linspace(-1.5, 2, count).reshape(tuple(parameter.shape)), str(size.dtype).split(".")[1])
        total = total + ((size - target) * (size - target) * (target * target + 0.5) + size.sin()).sum()
    return total


def in_order(value):
    """The order of a state dict's keys means nothing."""
    if type(value) is dict:
        return {key: in_order(value[key]) for key in sorted(value)}
    return [in_order(item) for item in value] if type(value) is list else value


def descend(optimizer, steps=6):
    """The losses, the final parameters and the state dict."""

    def closure():
        optimizer.zero_grad()
        loss = loss_of(parameters_of(optimizer))
        loss.backward()
        return loss

    losses = [optimizer.step(closure).detach() for _ in range(steps)]
    return (
        losses,
        [parameter.detach().clone() for parameter in parameters_of(optimizer)],
        in_order(optimizer.state_dict()),
    )


def follow(scheduler, arguments=((),) * 14):
    """The options of every group after each step, and the state dict."""
    seen = []
    for given in arguments:
        scheduler.optimizer.step()
        scheduler.step(*given)
        seen.append(
            ([{**group, "params": None} for group in scheduler.optimizer.param_groups], scheduler.get_last_lr())
        )
    return seen, in_order(scheduler.state_dict())
