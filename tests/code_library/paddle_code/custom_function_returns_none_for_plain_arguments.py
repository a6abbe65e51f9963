"""A custom Function's backward returns one value per input, with None for those that are not tensors."""

import paddle_shims as shims
import paddle


class ScaleGradient(shims.autograd.Function):
    @staticmethod
    def forward(ctx, values, factor):
        ctx.factor = factor
        return values * 1.0

    @staticmethod
    def backward(ctx, upstream):
        return upstream * ctx.factor, None


point = paddle.to_tensor([1.0, -3.0], stop_gradient=False)
ScaleGradient.apply(point, -0.25).pow(2).sum().backward()
result = shims.grad(point).detach()
