"""`torch.utils.tensorboard`. It writes TensorBoard's files without needing TensorBoard."""

from ..._core.lazy import lazy_namespace as _lazy_namespace
from ._writer import SummaryWriter as SummaryWriter

__getattr__ = _lazy_namespace(__name__)
