"""Copies between devices. Paddle's own record no gradient."""

from __future__ import annotations

from typing import Any

from paddle import Tensor

from .. import _private as private
from . import meta
from .custom_nodes import CustomNode
from .devices import HOST, accelerator_kind, card_index, place_of
from .tensors import is_eager, is_tracked

_HAS_CARDS = accelerator_kind() is not None
_PINNED = "_stands_for_pinned"


class _Move(CustomNode):
    @staticmethod
    def forward(ctx: Any, tensor: Tensor, place: Any) -> Tensor:
        ctx.source = tensor.place
        return private.copied_to(tensor, place)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        return moved(gradient, ctx.source)


def moved(tensor: Tensor, device: Any, non_blocking: bool = False) -> Tensor:
    """The same object if it lies there already."""
    if device is None or not is_eager(tensor):
        return tensor
    if not _HAS_CARDS and not meta.users and isinstance(device, private.Place) and device is not meta.PLACE:
        return tensor
    place = place_of(device)
    if place is meta.PLACE:
        return (
            tensor if meta.is_meta(tensor) else meta.blank(tensor.clone()) if is_tracked(tensor) else meta.like(tensor)
        )
    if meta.is_meta(tensor):
        raise meta.refuse_reading()
    if card_index(tensor.place) == card_index(place):
        return tensor
    place = HOST if card_index(place) is None else place
    if is_tracked(tensor):
        return _Move.run(tensor, place)
    # Only pinned memory can be read while the program goes on.
    result = private.copied_to(tensor, place, wait=not (non_blocking and private.is_pinned_place(tensor.place)))
    result.stop_gradient = True
    return result


def beside(value: Any, tensor: Tensor) -> Any:
    """What is to be written into a tensor: Paddle would move that to the place of the value."""
    return moved(value, tensor.place) if _HAS_CARDS and is_eager(value) else value


def is_pinned(tensor: Tensor) -> bool:
    return private.is_pinned_place(tensor.place) or getattr(tensor, _PINNED, False)


def pinned(tensor: Tensor) -> Tensor:
    """Pinning only speeds up the copy to a card. Where Paddle has no pinned memory, a plain copy stands in."""
    if accelerator_kind() is None or not is_eager(tensor) or is_pinned(tensor):
        return tensor
    if card_index(tensor.place) is not None:
        raise RuntimeError("only a tensor on the host can be pinned")
    if (place := private.pinned_place()) is not None:
        return _Move.run(tensor, place) if is_tracked(tensor) else private.copied_to(tensor, place)
    result = tensor.clone()
    setattr(result, _PINNED, True)
    return result
