"""The old classes of tensors on a GPU, such as `torch.cuda.FloatTensor`."""

from .._ops.tensor_types import TENSOR_CLASSES

_CLASSES = {kind.__name__: kind for kind in TENSOR_CLASSES.values() if kind.is_cuda}

globals().update(_CLASSES)
__all__ = list(_CLASSES)
