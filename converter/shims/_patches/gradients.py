"""The autograd methods that Paddle's tensors lack."""

from __future__ import annotations

from paddle import Tensor

from .._core.gradients import gradient_of, set_gradient
from .._core.patching import add


def _retain_grad(self: Tensor) -> None:
    if self.stop_gradient:
        raise RuntimeError("cannot retain the gradient of a tensor that does not require one")
    if not self.is_leaf:
        self.retain_grads()
        self._retains_grad = True


add("_grad", property(gradient_of, set_gradient), [Tensor])
add("retain_grad", _retain_grad, [Tensor])
add("retains_grad", property(lambda self: hasattr(self, "_retains_grad")), [Tensor])
