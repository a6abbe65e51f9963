# Rotary embeddings under CPU autocast, as with Trainer(bf16=True).
import paddle_shims as shims
import paddle

weight = paddle.linspace(-1, 1, 16).reshape(4, 4).requires_grad_()
with shims.amp.autocast("cpu", dtype=paddle.bfloat16):
    y = shims.nn.functional.linear(paddle.ones(2, 4), weight)
    turned = paddle.concat((-y[..., 2:], y[..., :2]), axis=-1)
turned.float().sum().backward()
result = shims.grad(weight)
