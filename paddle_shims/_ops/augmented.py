"""`a += b` and its kin. Paddle has no in-place operators: it rebinds the name, and aliases keep the old value."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import paddle

from .._core.tensors import is_tensor
from .._core.writing import update
from .overwriting import overwriting

__all__ = [
    "iadd",
    "iand",
    "ifloordiv",
    "ilshift",
    "imod",
    "imul",
    "in_place",
    "ior",
    "ipow",
    "irshift",
    "isub",
    "itruediv",
    "ixor",
]


def _augmented(name: str) -> Callable[[Any, Any], Any]:
    plain, own = getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")

    def augmented(target: Any, value: Any) -> Any:
        return update(target, plain, value) if is_tensor(target) else own(target, value)

    augmented.__name__ = augmented.__qualname__ = f"i{name}"
    augmented.__doc__ = f"`operator.i{name}`, changing a tensor in place."
    return overwriting(name, paddle.jit.not_to_static(augmented))  # which would look for the new name in the source


iadd = _augmented("add")
isub = _augmented("sub")
imul = _augmented("mul")
itruediv = _augmented("truediv")
ifloordiv = _augmented("floordiv")
imod = _augmented("mod")
ipow = _augmented("pow")
iand = _augmented("and")
ior = _augmented("or")
ixor = _augmented("xor")
ilshift = _augmented("lshift")
irshift = _augmented("rshift")


class _Target:
    """A value on its way through an augmented assignment."""

    def __init__(self, value: Any) -> None:
        self.value = value


for _name in __all__:
    if _name != "in_place":
        setattr(_Target, f"__{_name}__", lambda self, other, _name=_name: globals()[_name](self.value, other))


class in_place:
    """`in_place(owner).name += value` and `in_place(owner)[key] += value`, for an owner that is evaluated once."""

    def __init__(self, owner: Any) -> None:
        object.__setattr__(self, "owner", owner)

    def __getattribute__(self, name: str) -> _Target:
        return _Target(getattr(_owner(self), name))

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_owner(self), name, value)

    def __getitem__(self, key: Any) -> _Target:
        return _Target(_owner(self)[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        _owner(self)[key] = value


def _owner(proxy: in_place) -> Any:
    return object.__getattribute__(proxy, "owner")
