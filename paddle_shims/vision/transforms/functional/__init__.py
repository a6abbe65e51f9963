"""`torchvision.transforms.functional`. Pillow works on its own images, and Paddle's operators on tensors."""

from ...._core.lazy import gather as _gather
from ...._core.lazy import lazy_namespace as _lazy_namespace

__all__ = _gather(__name__)
__getattr__ = _lazy_namespace(__name__)
