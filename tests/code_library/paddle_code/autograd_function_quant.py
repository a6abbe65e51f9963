"""Quantisation-aware training with a straight-through estimator, plus gradient reversal."""

import numpy as np
import paddle_shims as shims
import paddle
from paddle_shims import nn
from paddle_shims.nn import functional as F
from paddle_shims.autograd import Function


class FakeQuant(Function):
    @staticmethod
    def forward(ctx, weight, scale, bits):
        top = 2 ** (bits - 1) - 1
        ctx.save_for_backward(weight, scale)
        ctx.top = top
        return shims.clamp(paddle.round(weight / scale), -top, top) * scale

    @staticmethod
    def backward(ctx, grad):
        weight, scale = ctx.saved_tensors
        grad_weight = None
        if ctx.needs_input_grad[0]:
            grad_weight = grad.clone()
            grad_weight[weight.abs() > ctx.top * scale] = 0
        return grad_weight, None, None


class Reverse(shims.autograd.Function):
    @staticmethod
    def forward(ctx, x, strength):
        ctx.strength = strength
        return x.view_as(x)

    @staticmethod
    def backward(ctx, grad):
        return grad.neg() * ctx.strength, None


class QuantLinear(nn.Linear):
    def forward(self, x):
        return F.linear(x, FakeQuant.apply(self.weight, paddle.to_tensor(0.125), 3), self.bias)


def fill(model, seed, scale=0.3):
    rng = np.random.RandomState(seed)
    with paddle.no_grad():
        for _, p in sorted(model.named_parameters()):
            if not p.stop_gradient:
                shims.copy_(p, paddle.from_numpy(rng.normal(0, scale, tuple(p.shape)).astype("float32")))


net = nn.ModuleDict({"body": QuantLinear(5, 4), "task": nn.Linear(4, 1), "domain": nn.Linear(4, 1)})
fill(net, 14)
x = shims.tensor(np.random.RandomState(15).randn(12, 5).astype(np.float32))
optimizer = shims.optim.SGD(net.parameters(), lr=0.2)
losses = []
for _ in range(5):
    h = paddle.tanh(net["body"](x))
    domain = F.binary_cross_entropy_with_logits(net["domain"](Reverse.apply(h, 0.5)), (x[:, 1:2] > 0).float())
    loss = F.mse_loss(net["task"](h), x[:, :1]) + domain
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    losses.append(loss.item())

result = {"losses": losses, "weight": net["body"].weight.data, "grad": shims.grad(net["body"].weight)}
