"""What libraries ask of a tensor's memory, to find tied weights and to notice writes."""

from __future__ import annotations

from typing import Any, NamedTuple

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.aliases import anchor, leave_family
from .._core.gradients import gradient_of
from .._core.meta import is_meta

__all__ = ["dtype_text"]


class NewStorage(NamedTuple):
    """Memory that no tensor has yet. `tensor.new` allocates it."""

    nbytes: int


class Storage:
    """All the memory that a tensor and its views share, counted in elements of `dtype`."""

    def __init__(self, tensor: Tensor, dtype: Any = paddle.uint8) -> None:
        self._tensor, self.dtype = tensor, dtype
        self.device, self.is_cuda = tensor.device, tensor.is_cuda

    @property
    def _cdata(self) -> int:
        return private.start_of_memory(self._tensor)

    def data_ptr(self) -> int:
        return 0 if is_meta(self._tensor) or not self.nbytes() else self._cdata

    def nbytes(self) -> int:
        return private.memory_size(self._tensor) if self._cdata and (self._tensor.size or self._tensor.offset) else 0

    def element_size(self) -> int:
        return int(self.dtype.itemsize)

    def size(self) -> int:
        return self.nbytes() // self.element_size()

    __len__ = size

    def is_shared(self) -> bool:
        return bool(self._tensor.is_shared())

    def _new_shared(self, size: int, *, device: Any = None) -> NewStorage:
        """For `tensor.new`, in a worker's `collate_fn`. A batch is shared when the worker sends it."""
        return NewStorage(size * self.element_size())

    def untyped(self) -> Storage:
        return Storage(self._tensor)


def swap_tensors(t1: Tensor, t2: Tensor) -> None:
    """The two objects exchange their memory, attributes and gradients. Their classes stay."""
    if not (t1.is_leaf and t2.is_leaf):
        raise RuntimeError("only tensors without a history can be swapped")
    held = [(anchor(t).detach(), t.stop_gradient, gradient_of(t), _own_attributes(t)) for t in (t1, t2)]
    for tensor, (data, is_frozen, gradient, attributes) in zip((t2, t1), held, strict=True):
        tensor.clear_gradient(False)
        private.set_body(tensor, data)
        leave_family(tensor)
        anchor(tensor).stop_gradient = is_frozen
        vars(tensor).update(attributes)
        if gradient is not None:
            tensor.grad = gradient


def _own_attributes(tensor: Tensor) -> dict[str, Any]:
    """Takes away those that the program has set."""
    known = vars(paddle.nn.Parameter(paddle.empty([0], device="cpu"))).keys() | {
        "_family",
        "_view_of",
        "_is_data",
        "_earlier_writes",
    }
    return {name: vars(tensor).pop(name) for name in list(vars(tensor)) if name not in known}


def dtype_text(value: object) -> str:
    """`str`, which spells a dtype as torch does."""
    return str(value).replace("paddle.", "torch.") if isinstance(value, paddle.dtype) else str(value)
