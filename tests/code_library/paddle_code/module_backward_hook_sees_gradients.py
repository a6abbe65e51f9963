"""A full backward hook on a module receives the gradients of its input and its output."""

import paddle_shims  # noqa: F401
import paddle
from paddle import nn

seen = []
squash = nn.Tanh()
squash.register_full_backward_hook(lambda module, into, out_of: seen.extend([into[0], out_of[0]]))
signal = paddle.to_tensor([[0.2, -1.0, 0.7]], stop_gradient=False)
(squash(signal) * 2).sum().backward()
result = [gradient.detach() for gradient in seen]
