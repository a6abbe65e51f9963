"""Changing a tensor in place. Every in-place shim goes through `update` or `write`.

Paddle's own in-place operators cannot serve in a graph: its backward of a division or a pooling reads the
result, which torch's does not, and raises once that has changed. So a tracked tensor object is rebound to
the new result instead, and its old memory is updated only where no backward reads it, for the sake of views.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .dtypes import cast, category
from .links import succeed, write_back
from .tensors import is_eager, is_sparse_stand_in, is_tracked

_VIEWS = (
    "Reshape",
    "ViewShape",
    "Slice",
    "StridedSlice",
    "Transpose",
    "Squeeze",
    "Unsqueeze",
    "Flatten",
    "Unbind",
    "Diagonal",
)
_FORGETFUL = (
    "Add",
    "Subtract",
    "Multiply",
    "Scale",
    "Matmul",
    "Concat",
    "Stack",
    "Assign",
    "Cast",
    "SetValue",
    "SetValueWithTensor",
)
VIEW_NODES = frozenset(f"{name}GradNode" for name in _VIEWS)
_FORGETFUL_NODES = frozenset(f"{name}GradNode" for name in _FORGETFUL)
# Paddle's backward of these reads their result, and raises once that has changed. torch's does not read it.
_READ_THEIR_RESULT = frozenset(
    f"{name}GradNode"
    for name in ("Divide", "Pool2d", "Pool3d", "Silu", "Relu6", "Elu", "PutAlongAxis", "Cumsum", "GroupNorm", "Lerp")
)
# Paddle saves these operands, but as the operation is linear in each, does not read one for its own gradient.
_LINEAR_OPERANDS = {
    **dict.fromkeys(("MultiplyGradNode", "MatmulGradNode"), (0, 1)),
    **dict.fromkeys(("DivideGradNode", "TakeAlongAxisGradNode", "CumsumGradNode"), (0,)),
}
_LONGEST_FORMULA = 6


def update(target: Tensor, function: Callable[..., Tensor], *args: Any, **kwargs: Any) -> Tensor:
    """Replace `target` by `function(target, *args, **kwargs)`. Returns what `write` returns."""
    is_overwritten = is_eager(target) and is_tracked(target, *args, *kwargs.values()) and _is_exposed(target)
    # The backward of `function` may need the old elements.
    return write(target, function(target.clone() if is_overwritten else target, *args, **kwargs))


def in_place_variant(function: Callable[..., Tensor]) -> Callable[..., Tensor]:
    """`relu_` from `relu`."""

    @functools.wraps(function)
    def variant(input: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return update(input, function, *args, **kwargs)

    variant.__name__ = variant.__qualname__ = f"{function.__name__}_"
    return paddle.jit.not_to_static(variant)  # which would take the source of `function` for its own


def write(target: Tensor, value: Tensor, *, casting: bool = False) -> Tensor:
    """Give `target` the elements and the gradient history of `value`, which is broadcast and cast to fit.

    Returns the tensor to go on with: `target` itself, except in a static graph, where values cannot change.
    As in torch's arithmetic, floats do not go into integers unless `casting` is set.
    """
    if is_sparse_stand_in(target):
        return target.copy_(value)
    if value.dtype != target.dtype:
        if not casting and category(value.dtype) > category(target.dtype):
            raise RuntimeError(f"a result of type {value.dtype} cannot be stored in a tensor of type {target.dtype}")
        value = cast(value, target.dtype)
    if not is_eager(value) or not is_eager(target):
        return succeed(target, value if list(value.shape) == list(target.shape) else paddle.expand_as(value, target))
    if value.shape != target.shape:
        if list(paddle.broadcast_shape(value.shape, target.shape)) != list(target.shape):
            raise RuntimeError(
                f"a result of shape {list(value.shape)} does not fit a tensor of shape {list(target.shape)}"
            )
        value = paddle.expand(value, target.shape)
    if not is_tracked(target, value):
        _copy_elements(value, target.detach())
    elif target.is_leaf and not target.stop_gradient:
        raise RuntimeError("a leaf tensor that requires grad cannot be changed in place")
    elif value is not target:
        _write_tracked(target, value)
        write_back(target)
    return target


def rebind(target: Tensor, value: Tensor) -> Tensor:
    """Make the Python object `target` stand for the memory and the history of `value`."""
    name = target.name
    target.reconstruct_from_(value)
    target.name = name
    return target


def spare_saved_result(tensor: Tensor) -> None:
    """Before Paddle itself writes to a tensor, move it to a copy if its own backward needs the present elements."""
    if not tensor.stop_gradient and _producer(tensor) in _READ_THEIR_RESULT:
        with paddle.enable_grad():
            rebind(tensor, tensor.clone())


def spare_saved_operand(tensor: Tensor, value: Tensor) -> None:
    """Before `tensor[key] = value`: let the write pass the nodes of `value` that saved the tensor without need."""
    if (own := tensor.grad_fn) is None:
        return
    nodes = [value.grad_fn]
    for _ in range(_LONGEST_FORMULA):
        nodes = [node for node in nodes if node is not None and node.node_ptr() != own.node_ptr()]
        if any(_saves_needlessly(node, own) for node in nodes):
            tensor.data = unversioned(tensor)
            return
        nodes = [earlier for node in nodes for earlier in node.next_functions][:_LONGEST_FORMULA]


def _saves_needlessly(node: Any, producer: Any) -> bool:
    if (places := _LINEAR_OPERANDS.get(node.name())) is None:
        return False
    tracked = [(place, earlier) for place, earlier in enumerate(node.next_functions) if earlier is not None]
    if len(tracked) != 1 or tracked[0][0] not in places:
        return False
    source = tracked[0][1]
    while source is not None and source.node_ptr() != producer.node_ptr() and source.name() in VIEW_NODES:
        source = source.next_functions[0]
    return source is not None and source.node_ptr() == producer.node_ptr()


def unversioned(tensor: Tensor) -> Tensor:
    """The same memory, as a tensor whose changes autograd does not notice."""
    alias = paddle.empty([1], tensor.dtype)
    alias.get_tensor()._share_data_nocheck_with(tensor.get_tensor())
    return alias


def spared(tensor: Tensor) -> Tensor:
    """For an operator that saves its input but never reads it again: an alias that later writes do not outdate."""
    if not (is_eager(tensor) and is_tracked(tensor)) or tensor.is_leaf or not tensor.is_contiguous():
        return tensor
    alias = tensor.view(tensor.shape) if 0 not in tensor.shape and tensor.ndim else tensor.clone()
    alias.data = unversioned(alias)
    return alias


def _copy_elements(source: Tensor, memory: Tensor) -> None:
    if 0 not in memory.shape:
        source = source.detach()
        overlaps = source._is_shared_buffer_with(memory)
        paddle.assign(source.clone().contiguous() if overlaps or not source.is_contiguous() else source, memory)


def _can_overwrite(tensor: Tensor) -> bool:
    """Whether the operator that allocated this memory can run backward without it."""
    return tensor.stop_gradient or _producer(tensor) in _FORGETFUL_NODES


def _producer(tensor: Tensor) -> str | None:
    """The name of the node of the operator that allocated this memory."""
    node = tensor.grad_fn
    while node is not None and node.name() in VIEW_NODES:
        node = node.next_functions[0]
    return None if node is None else node.name()


def _is_exposed(tensor: Tensor) -> bool:
    """Whether the present memory may change: by this write, or by the assignment that follows `a[0] *= w`."""
    return _can_overwrite(tensor) or (tensor.grad_fn is not None and tensor.grad_fn.name() in VIEW_NODES)


def _write_tracked(target: Tensor, value: Tensor) -> None:
    if value.is_leaf or value._is_shared_buffer_with(target):
        value = value.clone()
    if value.stop_gradient and not target.stop_gradient:
        # As in torch, the tensor stays in the graph, and what it held before gets a gradient of zero.
        value = paddle.where(paddle.full([], True, "bool"), value, target)
    if _can_overwrite(target):
        _copy_elements(value, unversioned(target))
    rebind(target, value)
