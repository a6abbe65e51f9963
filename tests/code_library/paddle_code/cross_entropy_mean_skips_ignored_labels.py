"""The mean cross entropy divides by the labels that count, not by the ignored ones."""

import paddle_shims as shims
import paddle

logits = paddle.linspace(-2, 2, 15).reshape(5, 3).sin()
labels = paddle.to_tensor([2, -100, 0, -100, 1])
result = shims.nn.functional.cross_entropy(logits, labels)
