"""A small project whose conversion and files stand for those of an earlier release."""

import functools

import paddle
import paddle_shims as shims
from paddle import nn


def doubled(module, grad_input, grad_output):
    return tuple(gradient * 2 for gradient in grad_input)


class Net(shims.nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = shims.nn.Sequential(shims.nn.Conv1d(1, 2, 2), shims.nn.BatchNorm1d(2), shims.nn.ReLU(inplace=True), nn.Flatten())
        self.gru = shims.nn.GRU(3, 2, batch_first=True)
        self.head = shims.nn.utils.weight_norm(shims.nn.Linear(2, 2))
        self.head.register_full_backward_hook(doubled)
        self.activation, self.size, self.join = shims.nn.functional.gelu, shims.norm, functools.partial(shims.cat, dim=1)
        self.register_buffer("scale", paddle.to_tensor([1.0, 2.0]))
        self.device = paddle.device.Device("cpu")

    def forward(self, x):
        h = self.conv(x).view(-1, 2, 3) / 2
        shims.write_through(h)[:, 0][0] = shims.imul(shims.write_through(h)[:, 0][0], 3)
        h = shims.iadd(h, 1)
        y = self.head(self.gru(h)[0][:, -1]) * self.scale
        y.retain_grads()
        return self.join([self.activation(y), shims.max(y, 1, keepdim=True)[0] / self.size(y)])


def step(model, optimizer):
    optimizer.zero_grad()
    loss = shims.nn.functional.cross_entropy(model(paddle.arange(12.0).view(3, 1, 4).sin()), paddle.to_tensor([0, 1, 2]))
    try:
        loss.backward()
    except shims.runtime_errors():
        return None
    optimizer.step()
    return loss.item()
