"""Which tensors show the same memory, and which of them are views of another in the graph.

Paddle keeps no such record, so a patch reports each view as it is made.
"""

from __future__ import annotations

import weakref

import paddle
from paddle import Tensor

from .. import _private as private

_Parameter = paddle.nn.Parameter
_HOST, _SINGLE = paddle.CPUPlace(), paddle.float32
HAS_ONLY_HOST = not (
    paddle.is_compiled_with_cuda() or paddle.is_compiled_with_xpu() or paddle.device.get_all_custom_device_type()
)


class _Member(weakref.ref[Tensor]):
    __slots__ = ()
    __hash__, __eq__ = object.__hash__, object.__eq__  # a tensor's own equality is elementwise


class Family(set[_Member]):
    """The living tensors on one memory."""

    is_in_graph = False  # the backward pass may read the memory where torch's would not
    is_anchored = False  # something that is no member shows the memory too, so it cannot be exchanged
    is_read_by_its_producer = False  # see `origins`

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # the copy of a tensor has other memory


def family_of(tensor: Tensor) -> Family:
    family: Family | None = getattr(tensor, "_family", None)
    if family is None:
        family = Family()
        if isinstance(tensor, _Parameter):  # whose attributes are copied and saved, so it gets none
            family.is_anchored = True
        else:
            _join(tensor, family)
            if hasattr(tensor, "_is_data"):  # of a parameter, as any other has the family of its source
                family.is_anchored = True
    if not tensor.stop_gradient:
        if tensor.is_leaf:
            family.is_anchored = True
        else:
            family.is_in_graph = True
    return family


def _join(tensor: Tensor, family: Family) -> None:
    tensor._family = family
    family.add(_Member(tensor, family.discard))


def add_alias(alias: Tensor, source: Tensor) -> Tensor:
    """Record a tensor that has the memory of `source`, and a history of its own."""
    if isinstance(alias, _Parameter):
        anchor(source)
    else:
        _join(alias, family_of(source))
    return alias


def add_view(view: Tensor, source: Tensor) -> Tensor:
    """Record a tensor that shows elements of `source`, and shares their history."""
    is_constant, records = source.stop_gradient, source.__dict__
    if not records and type(source) is Tensor:  # as `family_of` does, without the cost of its calls
        family = source._family = Family()
        family.add(_Member(source, family.discard))
        if not is_constant:
            setattr(family, "is_anchored" if source.is_leaf else "is_in_graph", True)
    elif not is_constant or (family := records.get("_family")) is None:
        family = family_of(source)
    view._family = family
    family.add(_Member(view, family.discard))
    if view.stop_gradient == is_constant:
        view._view_of = base_of(source) if "_view_of" in records else source
    return view


def base_of(tensor: Tensor) -> Tensor:
    """The tensor whose history includes that of a view. Any other tensor is its own base."""
    base = getattr(tensor, "_view_of", None)
    if base is None or base.stop_gradient != tensor.stop_gradient or (tensor.is_leaf and not tensor.stop_gradient):
        return tensor
    return base if shows_same_memory(tensor, base) else tensor


def shows_same_memory(first: Tensor, second: Tensor) -> bool:
    return private.has_memory(first) and private.shares_memory(first, second)


def aliases_of(tensor: Tensor) -> list[Tensor]:
    """The other living tensors on its memory."""
    if not (family := getattr(tensor, "_family", None)):
        return []
    members = [member() for member in tuple(family)]
    others = {id(other): other for other in members if other is not None and other is not tensor}
    return [other for other in others.values() if shows_same_memory(other, tensor)]


def version_of(tensor: Tensor) -> int:
    """Grows with each write to the tensor or its aliases, also where the write gives them other memory."""
    return int(getattr(tensor, "_earlier_writes", 0) + tensor.inplace_version)


def note_write(tensor: Tensor, version_before: int) -> None:
    """For a tensor that has a new body, and with it a new count."""
    tensor._earlier_writes = version_before + 1 - tensor.inplace_version


def leave_family(tensor: Tensor) -> None:
    """For a tensor that has been given other memory."""
    for name in ("_family", "_view_of", "_is_data") if (records := vars(tensor)) else ():
        records.pop(name, None)


def adopt_memory(tensor: Tensor, source: Tensor) -> None:
    """For a tensor that has been given the memory of `source`, and keeps its own history."""
    if getattr(tensor, "_family", None) is not family_of(source):
        leave_family(tensor)
        add_alias(tensor, source)


def anchor(tensor: Tensor) -> Tensor:
    """Record that the memory is also seen from outside the family, as by a gradient or another process."""
    family_of(tensor).is_anchored = True
    return tensor


def fresh_body(tensor: Tensor) -> Tensor:
    """The same memory and layout with a version of its own, in no family."""
    dtype = tensor.dtype
    if HAS_ONLY_HOST and dtype is _SINGLE and private.holds_dense_memory(tensor) and tensor.is_contiguous():
        return private.on_same_memory(tensor)
    alias = private.eager_kernels.empty([0], dtype, _HOST)
    private.share_memory_of(tensor, alias)
    return alias


def unversioned(tensor: Tensor) -> Tensor:
    """The same memory, as a tensor whose changes autograd does not notice."""
    _join(alias := fresh_body(tensor), family := Family())
    family.is_anchored = True
    return alias


def add_data(tensor: Tensor) -> Tensor:
    """An alias whose changes autograd does not notice, and which moves with its family."""
    alias = fresh_body(tensor)
    if type(tensor) is not _Parameter:
        _join(alias, family_of(tensor))
    alias._is_data = True
    return alias


def is_data(tensor: Tensor) -> bool:
    return hasattr(base_of(tensor), "_is_data")
