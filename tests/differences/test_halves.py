"""16-bit floats on a CPU, where Paddle lacks backward kernels, or adds up in 16 bits."""

import pytest
from support.sides import on_paddle, on_torch
from torch2paddle.verify.compare import Comparison

GRADIENTS = """
x, result = floats(2, 2, 2).detach().abs().add(1).to(torch.{}).requires_grad_(), []
for y in (
    torch.cat([x.detach(), x]), x.log(), x.log2(), x.log10(), x.log1p(), x.exp(), x.tile(2), x.repeat(1, 2, 1),
    x.topk(1).values, x.repeat_interleave(1000), F.interpolate(x[None], (60, 60)), x.sum_to_size(1, 2),
    F.interpolate(x[None], scale_factor=30, mode="bilinear"), F.prelu(x, x[0, 0]), x.as_strided((2, 2), (1, 1)),
):
    result.append(torch.autograd.grad(y.float().sum(), x)[0].to(y.dtype))
"""
UNDER_AUTOCAST = """
x = floats(1, 2, 4, 4)
half, matrix = x.bfloat16(), x[0, 0]
with torch.autocast("cpu"):
    result = [
        F.scaled_dot_product_attention(x, x, x), F.prelu(x, x[0, 0, 0, :2]), torch.addmm(matrix[0], matrix, matrix),
        torch.addbmm(matrix, x[0], x[0]), torch.baddbmm(matrix, x[0], x[0]), torch.linalg.vecdot(x, x),
        F.grid_sample(half, x[..., :2].tanh()), F.pad(half, (1, 1, 1, 1), "reflect"), F.pad(half, (1, 1)),
        F.avg_pool3d(half[None], 2), half.prod(-1), half[0, 0].trace(), half.quantile(0.5),
        torch.stft(half.flatten(), 8, window=torch.ones(8), return_complex=True).abs(),
    ]
"""


@pytest.mark.parametrize(
    "code",
    [GRADIENTS.format("bfloat16"), GRADIENTS.format("float16"), UNDER_AUTOCAST],
    ids=["bf16", "fp16", "autocast"],
)
def test_agrees_with_torch(code):
    assert Comparison().difference(on_torch(code), on_paddle(code)) is None
