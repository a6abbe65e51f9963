"""`float(t)`, `int(t)` and `range(t)` for a tensor of one element that is not 0-d."""

from __future__ import annotations

import operator

from paddle import Tensor

from .._core.patching import rescue

rescue("__float__", lambda self: float(self.item()), [Tensor])
rescue("__int__", lambda self: int(self.item()), [Tensor])
rescue("__complex__", lambda self: complex(self.item()), [Tensor])
rescue("__index__", lambda self: operator.index(self.item()), [Tensor])
