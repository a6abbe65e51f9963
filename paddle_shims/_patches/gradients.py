"""The autograd methods that Paddle's tensors lack."""

from __future__ import annotations

from paddle import Tensor

from .._core.gradients import gradient_of, set_gradient
from .._core.tensor_hooks import retain_grad, retains_grad
from .registry import add

add("_grad", property(gradient_of, set_gradient), [Tensor])
add("retain_grad", retain_grad, [Tensor])
add("retains_grad", property(retains_grad), [Tensor])
