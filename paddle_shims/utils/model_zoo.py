"""`torch.utils.model_zoo`."""

from .._core.lazy import lazy_namespace
from ..hub import load_state_dict_from_url

load_url = load_state_dict_from_url

__getattr__ = lazy_namespace(__name__)
