"""A fresh convolution draws its weight and its bias from within one over the root of its fan-in."""

import paddle_shims  # noqa: F401
import paddle
from paddle_shims import nn

conv = nn.Conv2d(4, 64, kernel_size=5)
bound = (4 * 5 * 5) ** -0.5 + 1e-6
result = {
    "weight_in_bound": conv.weight.abs().max().item() <= bound,
    "bias_in_bound": conv.bias.abs().max().item() <= bound,
    "bias_is_not_zero": bool(paddle.any(conv.bias != 0)),
}
