"""`torch.sparse`, and the sparse tensors themselves. It is loaded when a program makes its first one."""

from .._core import stages as _stages
from .._core.lazy import gather as _gather
from .._core.lazy import lazy_namespace as _lazy_namespace

__all__ = _gather(__name__)
__getattr__ = _lazy_namespace(__name__)
_stages.reach(_stages.Stage.SPARSE)
