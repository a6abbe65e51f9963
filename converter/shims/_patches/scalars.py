"""Python numbers from tensors: `float(t)` and its kin for one element that is not 0-d, and `tolist` for bfloat16."""

from __future__ import annotations

import operator

import paddle
from paddle import Tensor

from .._core.patching import intercept, rescue

rescue("__float__", lambda self: float(self.item()), [Tensor])
rescue("__int__", lambda self: int(self.item()), [Tensor])
rescue("__complex__", lambda self: complex(self.item()), [Tensor])
rescue("__index__", lambda self: operator.index(self.item()), [Tensor])
intercept("tolist", lambda self: self.dtype == paddle.bfloat16, lambda self: self.astype("float32").tolist(), [Tensor])
