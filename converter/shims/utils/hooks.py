"""`torch.utils.hooks`."""

from __future__ import annotations

from paddle.base.dygraph.tensor_patch_methods import TensorHookRemoveHelper
from paddle.nn.layer.layers import HookRemoveHelper

from .._core.adapting import StandsFor
from .._core.lazy import lazy_namespace
from ..optim import _handles

_HANDLES = (HookRemoveHelper, TensorHookRemoveHelper, _handles.RemovableHandle)


class RemovableHandle(_handles.RemovableHandle, metaclass=StandsFor, also_for=_HANDLES):
    """The handles of layers, tensors and optimizers all count as instances."""


__getattr__ = lazy_namespace(__name__)
