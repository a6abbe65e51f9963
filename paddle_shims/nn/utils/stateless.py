"""`torch.nn.utils.stateless`: calling a module with other tensors in place of its own."""

from __future__ import annotations

import functools
from collections import Counter, defaultdict
from collections.abc import Iterator, MutableMapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from paddle import Tensor
from paddle.nn import Layer

from ..._core.layers import named_members
from ..._core.lazy import lazy_namespace

Tensors = MutableMapping[str, Tensor]
_ABSENT = object()


def _own_tensors(module: Layer) -> dict[str, Tensor]:
    return dict(pair for table in ("_parameters", "_buffers") for pair in named_members(module, table, "", True, False))


def _with_ties(module: Layer, given: Tensors) -> dict[str, Tensor]:
    """A tensor that the module holds under several names is replaced under all of them."""
    names, complete = defaultdict(list), dict(given)
    for name, tensor in _own_tensors(module).items():
        names[id(tensor)].append(name)
    for tied in names.values():
        replacements = {id(given[name]): given[name] for name in tied if name in given}
        if len(replacements) > 1:
            raise ValueError(f"{tied} are one tensor, but are given different ones; that needs `tie_weights=False`")
        complete.update({name: tensor for name in tied for tensor in replacements.values()})
    return complete


@contextmanager
def _replaced(module: Layer, path: str, tensor: Tensor, given: Tensors) -> Iterator[None]:
    *parents, name = path.split(".")
    owner = functools.reduce(getattr, parents, module)
    table = next((table for table in (owner._parameters, owner._buffers) if name in table), vars(owner))
    before, table[name] = table.get(name, _ABSENT), tensor
    try:
        yield
    finally:
        if path in given and name in table:
            given[path] = table[name]  # the module may have assigned another
        table.pop(name, None) if before is _ABSENT else table.update({name: before})


def _merged(parts: Sequence[Tensors]) -> dict[str, Tensor]:
    if repeated := [name for name, count in Counter(name for part in parts for name in part).items() if count > 1]:
        raise ValueError(f"{repeated} are given more than once")
    return {name: tensor for part in parts for name, tensor in part.items()}


def functional_call(
    module: Layer,
    parameters_and_buffers: Tensors,
    args: Any = None,
    kwargs: dict[str, Any] | None = None,
    *,
    tie_weights: bool = True,
    strict: bool = False,
) -> Any:
    tensors = _with_ties(module, parameters_and_buffers) if tie_weights else dict(parameters_and_buffers)
    if strict and (own := _own_tensors(module).keys()) != tensors.keys():
        missing, unexpected = sorted(own - tensors.keys()), sorted(tensors.keys() - own)
        raise RuntimeError(f"{type(module).__name__} misses the keys {missing}, and does not expect {unexpected}")
    with ExitStack() as replacements:
        for path, tensor in tensors.items():
            replacements.enter_context(_replaced(module, path, tensor, parameters_and_buffers))
        return module(*(args if isinstance(args, tuple) else () if args is None else (args,)), **(kwargs or {}))


def call_with_dicts(module: Layer, parameter_and_buffer_dicts: Any, *args: Any, **kwargs: Any) -> Any:
    """`torch.func.functional_call`, which also takes several dicts."""
    given = parameter_and_buffer_dicts
    return functional_call(module, _merged(given) if isinstance(given, Sequence) else given, *args, **kwargs)


__getattr__ = lazy_namespace(__name__)
