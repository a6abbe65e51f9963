"""BatchNorm tracks the unbiased batch variance, which shows in eval mode after training."""

import paddle_shims  # noqa: F401
import paddle
from paddle_shims import nn

norm = nn.BatchNorm1d(2, momentum=0.5)
batch = paddle.to_tensor([[1.0, 8.0], [5.0, -2.0]])
for scale in (1.0, 2.0):
    norm(batch * scale)
norm.eval()
result = norm(batch).detach()
