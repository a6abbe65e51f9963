"""Questions about the GPU that torch answers on a machine without one."""

from __future__ import annotations

from typing import Any

import paddle

from .._core import meta, placing
from .._core.devices import HOST, device, gpu_count, gpu_index, place_of, select
from .deciding import always, argument
from .registry import divert


def _has_no_gpu(data: Any, args: Any, kwargs: Any) -> bool:
    return not paddle.cuda.is_available()


def _has_a_card(data: Any, args: Any, kwargs: Any) -> bool:
    return gpu_count() > 0


def _is_meta_in_use(data: Any, args: Any, kwargs: Any) -> bool:
    return meta.is_in_use()


def _set_device(device: Any) -> None:
    """A negative index selects nothing."""
    if (index := gpu_index(device)) >= 0:
        select(index)


def _names_a_card(data: Any, args: Any, kwargs: Any) -> bool:
    return str(argument(args, kwargs, 0, "device")) != "cpu"


def _set_default_device(device: Any) -> None:
    placing.set_default_place(HOST if device is None else place_of(device))


for _name in ("memory_allocated", "max_memory_allocated", "memory_reserved", "max_memory_reserved"):
    divert(_name, lambda device=None: 0, _has_no_gpu, owners=[paddle.cuda], data=None)
divert("empty_cache", lambda: None, _has_no_gpu, owners=[paddle.cuda])
divert("set_device", _set_device, _names_a_card, owners=[paddle.cuda], data=0)
divert("set_default_device", _set_default_device, always, owners=[paddle], data=0)
divert("get_default_device", lambda: device(placing.default_place()), _has_a_card, _is_meta_in_use, owners=[paddle])
