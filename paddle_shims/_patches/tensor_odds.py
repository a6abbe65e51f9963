"""Small and old methods that Paddle's tensors lack."""

from __future__ import annotations

from paddle import Tensor

from .._core.aliases import version_of
from .._ops import conversions, joining, shapes, tensor_odds
from .._ops.storages import Storage
from .registry import add


def _hermitian(self: Tensor) -> Tensor:
    if self.ndim > 2:
        raise RuntimeError("H is for one matrix; use mH for a batch")
    return tensor_odds.adjoint(self)


def _module_load(self: Tensor, other: Tensor, assign: bool = False) -> Tensor:
    return (other if assign else conversions.copy_(self, other)).detach()


add("H", property(_hermitian))
add("mH", property(tensor_odds.adjoint))
for _name in ("adjoint", "unsafe_split", "unsafe_split_with_sizes"):
    add(_name, getattr(tensor_odds, _name))
add("unsafe_chunk", joining.chunk)
add("map_", lambda self, other, callable: tensor_odds.mapped(self, callable, other), [Tensor])
add("map2_", lambda self, x, y, callable: tensor_odds.mapped(self, callable, x, y), [Tensor])
add("const_data_ptr", Tensor.data_ptr, [Tensor])
add("module_load", _module_load, [Tensor])
add("untyped_storage", lambda self: Storage(self), [Tensor])
add("storage", lambda self: Storage(self, self.dtype), [Tensor])
add("_version", property(version_of), [Tensor])
add("is_inference", lambda self: False)
add("resize", shapes.reshape)
add("resize_as", lambda self, tensor: shapes.reshape(self, tensor.shape))
# In torch too these are always false, and assigning `volatile` has no effect.
add("is_distributed", lambda self: False)
add("volatile", property(lambda self: False, lambda self, value: None))
