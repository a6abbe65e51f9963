"""One seed gives the numbers that it gives on torch."""

import paddle_shims as shims
import paddle

paddle.seed(1337)
result = [
    shims.rand(5),
    shims.randn(3),
    shims.randn(4, 9),
    shims.randint(1000, (6,)),
    shims.randperm(10),
    shims.multinomial(paddle.to_tensor([0.1, 0.2, 0.3, 0.4]), 1),
    shims.uniform_(paddle.empty(7), -2, 3),
    shims.rand(3, generator=shims.Generator().manual_seed(4)),
]
