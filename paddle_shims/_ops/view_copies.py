"""The `_copy` forms of the operators that give views."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.adapting import with_out
from .._core.tensors import axis_of, is_tensor
from . import diagonals, joining, shapes


def _slice(input: Tensor, dim: int = 0, start: int | None = None, end: int | None = None, step: int = 1) -> Tensor:
    return input[(*[slice(None)] * axis_of(dim, input.ndim), slice(start, end, step))]


def _copying(name: str, view_of: Callable[..., Any]) -> Callable[..., Any]:
    def copy(input: Tensor, *args: Any, **kwargs: Any) -> Any:
        view = view_of(input, *args, **kwargs)
        return view.clone().contiguous() if is_tensor(view) else tuple(part.clone().contiguous() for part in view)

    copy.__name__ = copy.__qualname__ = f"{name}_copy"
    return with_out(paddle.jit.not_to_static(copy))


_VIEWS: dict[str, Callable[..., Any]] = {
    **{name: getattr(shapes, name) for name in ("as_strided", "permute", "select", "squeeze", "transpose")},
    **{name: getattr(shapes, name) for name in ("unfold", "unsqueeze", "view")},
    "alias": lambda input: input,
    "detach": lambda input: input.detach(),
    "diagonal": diagonals.diagonal,
    "slice": _slice,
    "split": lambda input, split_size, dim=0: joining.split(input, split_size, dim),
    "split_with_sizes": joining.split_with_sizes,
    "t": lambda input: input.t(),
    "unbind": joining.unbind,
    "view_as_complex": paddle.as_complex,
    "view_as_real": paddle.as_real,
}
globals().update({f"{name}_copy": _copying(name, view_of) for name, view_of in _VIEWS.items()})
__all__ = [f"{name}_copy" for name in _VIEWS]
