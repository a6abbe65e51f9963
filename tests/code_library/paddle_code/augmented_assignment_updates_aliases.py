"""An augmented assignment changes the tensor in place, so every other name for it sees the change."""

import paddle_shims as shims
import paddle


def accumulate(total, amount):
    total = shims.iadd(total, amount)


running = paddle.zeros(3)
history = {"running": running}
accumulate(running, paddle.to_tensor([1.0, 2.0, 3.0]))
running = shims.imul(running, 10)
result = history["running"]
