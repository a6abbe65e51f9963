"""RMSprop adds its epsilon outside the square root, which matters when gradients are small."""

import paddle_shims as shims
import paddle

weight = shims.nn.Parameter(paddle.to_tensor([1.0, -2.0, 0.5]))
slope = paddle.to_tensor([1e-4, 1e-3, 1.0])
optimizer = shims.optim.RMSprop([weight], lr=0.01)
for _ in range(3):
    optimizer.zero_grad()
    (weight * slope).sum().backward()
    optimizer.step()
result = weight.detach()
