"""`torch.save` and `torch.load`."""

from ..serialization._loading import load
from ..serialization._saving import save

__all__ = ["load", "save"]
