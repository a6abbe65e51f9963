"""`torch.optim.lr_scheduler`. Attributes keep torch's names, since they are the keys of the state dict."""

from ..._core.lazy import gather as _gather
from ..._core.lazy import lazy_namespace as _lazy_namespace

__all__ = _gather(__name__)
__getattr__ = _lazy_namespace(__name__)
