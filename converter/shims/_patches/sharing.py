"""The methods of tensors for memory that processes share."""

from __future__ import annotations

from paddle import Tensor

from .._core.patching import add


def _share_memory(self: Tensor) -> Tensor:
    from .._core.shared_memory import share

    return share(self)


def _is_shared(self: Tensor) -> bool:
    from .._core.shared_memory import is_shared

    return is_shared(self)


add("share_memory_", _share_memory, [Tensor])
add("is_shared", _is_shared, [Tensor])
