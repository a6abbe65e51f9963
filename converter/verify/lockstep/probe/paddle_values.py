"""Reading and replacing the numbers in a Paddle tensor, unseen by autograd."""

from __future__ import annotations

import numpy as np
import paddle
from paddle import Tensor

from ...observe import dtype_name, from_paddle


def array_of(tensor: Tensor) -> np.ndarray:
    with paddle.no_grad():
        return from_paddle(tensor)[0]


def overwrite(tensor: Tensor, values: np.ndarray) -> None:
    """Write into the tensor's own memory, which its views and the backward pass also read."""
    if 0 in tensor.shape or not tensor.is_dense():
        return
    name = dtype_name(tensor.dtype)
    values = np.asarray(values, np.float32 if name == "bfloat16" else name, order="C").reshape(tensor.shape)
    with paddle.no_grad(), paddle.amp.auto_cast(False):
        source = paddle.to_tensor(values, place=tensor.place).astype(tensor.dtype)
        memory = paddle.empty([1], tensor.dtype)
        memory.get_tensor()._share_data_nocheck_with(tensor.get_tensor())
        if tensor.is_contiguous():
            paddle.assign(source, memory)
        else:
            memory[...] = source
