"""The mean cross entropy divides by the labels that count, not by the ignored ones."""

import paddle_shims  # noqa: F401
import paddle
from paddle_shims.nn import functional as F

logits = paddle.linspace(-2, 2, 15).reshape(5, 3).sin()
labels = paddle.to_tensor([2, -100, 0, -100, 1])
result = F.cross_entropy(logits, labels)
