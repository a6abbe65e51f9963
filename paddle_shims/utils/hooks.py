"""`torch.utils.hooks`."""

from __future__ import annotations

from .. import _private as private
from .._core import handles
from .._core.lazy import lazy_namespace
from .._core.standing_in import StandsFor

_HANDLES = (private.LayerHookHandle, private.TensorHookHandle, handles.RemovableHandle)


class RemovableHandle(handles.RemovableHandle, metaclass=StandsFor, also_for=_HANDLES):
    """The handles of layers, tensors and optimizers all count as instances."""


__getattr__ = lazy_namespace(__name__)
