"""Devices, as values that both torch's code and Paddle's functions accept.

"cuda" means the accelerator that Paddle has, whatever its make.
"""

from __future__ import annotations

import functools
import operator
import os
import re
import threading
from typing import Any

import paddle

from .. import _private as private
from . import meta, placing
from .standing_in import StandsFor

_VENDORS = ("xpu", "npu", "mlu", "musa", "privateuseone")
_TYPES = ("cpu", "cuda", "mps", "meta", "xla", "hpu", "mtia", "ipu", "hip", "vulkan", *_VENDORS)
_NAME = re.compile(r"([a-z_]+)(?::(0|[1-9]\d*))?")
HOST = private.general_place(paddle.CPUPlace())


class _Selection(threading.local):
    index: int | None = None


_selection = _Selection()
_spelling = "cuda"  # what the program last called the accelerator, and so what its tensors report


@functools.cache
def _accelerator() -> tuple[str | None, int]:
    kinds = ["gpu"] * paddle.is_compiled_with_cuda() + ["xpu"] * paddle.is_compiled_with_xpu()
    for kind in (*kinds, *(paddle.device.get_all_custom_device_type() or ())):
        if count := private.card_count(kind):
            return kind, count
    return None, 0


def accelerator_kind() -> str | None:
    """Paddle's name for its accelerator: "gpu", "xpu" or that of a plug-in. None without one."""
    return _accelerator()[0]


def gpu_count() -> int:
    return _accelerator()[1]


def _only_card() -> int:
    """Paddle's own launcher confines each process to one card. Without it, work starts on card 0."""
    selected = os.environ.get(f"FLAGS_selected_{accelerator_kind()}s", "")
    return int(selected) if selected.isdecimal() else 0


_FIRST_CARD, _HAS_CARDS = _only_card(), gpu_count() > 0


def vendor_count() -> int:
    """The cards that code written for a vendor's own extension of torch finds: those that are no GPU."""
    return 0 if accelerator_kind() == "gpu" else gpu_count()


def names_accelerator(kind: str) -> bool:
    return kind in ("cuda", "gpu", accelerator_kind()) or (kind in _VENDORS and vendor_count() > 0)


def names_meta(value: object) -> bool:
    return value is meta.PLACE or (isinstance(value, str) and str.startswith(value, "meta"))


class device(private.Device, metaclass=StandsFor, paddle_class=private.Device):
    """Paddle's `Device` is a string. This one holds Paddle's name for the device, and shows torch's."""

    def __new__(cls, type: Any = None, index: int | None = None, *, device: Any = None) -> device:
        kind, number = _type_and_index(device if type is None else type)
        if index is not None:
            if number is not None:
                raise RuntimeError(f"the device {type!r} has an index already")
            number = operator.index(index)
        if number is not None and number < 0:
            raise RuntimeError(f"a device index cannot be negative, but is {number}")
        name = accelerator_kind() if vendor_count() and names_accelerator(kind) else kind
        text = kind if kind in ("cpu", "meta") else f"{name}:{current_index() if number is None else number}"
        self = str.__new__(cls, text)
        private.name_device(self, kind, number)
        return self

    def __getnewargs__(self) -> tuple[str]:
        return (str(self),)

    def __str__(self) -> str:
        return str(self.type if self.index is None else f"{self.type}:{self.index}")

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)

    def __repr__(self) -> str:
        return f"device(type={self.type!r}{'' if self.index is None else f', index={self.index}'})"

    def __eq__(self, other: object) -> bool:
        if not names_accelerator(self.type):
            return str.__eq__(self, other)
        return isinstance(other, private.Device) and names_accelerator(other.type) and self.index == other.index

    def __ne__(self, other: object) -> bool:
        is_equal = self.__eq__(other)
        return is_equal if is_equal is NotImplemented else not is_equal

    def __hash__(self) -> int:
        return hash("cuda") if self.index is None and names_accelerator(self.type) else str.__hash__(self)

    def __enter__(self) -> device:
        placing.enter(place_of(self))
        return self

    def __exit__(self, *exception: object) -> None:
        placing.leave()

    def _to_place(self) -> Any:
        return private.specific_place(place_of(self))


def _type_and_index(value: Any) -> tuple[str, int | None]:
    if value is meta.PLACE:
        return "meta", None
    if isinstance(value, private.Place):
        index = card_index(value)
        return "cpu" if index is None else _spelling, index
    if isinstance(value, private.Device):
        return "cuda" if value.type == "gpu" else value.type, value.index
    if not isinstance(value, str):
        return _spelling, operator.index(value)
    parts = _NAME.fullmatch(value)
    if parts is None or parts[1] not in (*_TYPES, "gpu", accelerator_kind()):
        raise RuntimeError(f"{value!r} names no device; expected for example 'cpu', 'cuda' or 'cuda:1'")
    return "cuda" if parts[1] == "gpu" else parts[1], None if parts[2] is None else int(parts[2])


def card_index(place: Any) -> int | None:
    """None for the host, whose memory may be pinned."""
    return private.card_of(place)


def is_on_card(tensor: Any) -> bool:
    return _HAS_CARDS and isinstance(tensor, paddle.Tensor) and private.card_of(tensor.place) is not None


def has_host_kernels(tensor: Any) -> bool:
    """A CPU has hardly any kernels for 16-bit floats. Nor has a card whose plug-in lacks one as common as softmax."""
    return not is_on_card(tensor) or not private.has_half_kernel_on_cards("softmax")


@functools.cache
def card(index: int) -> Any:
    kind, count = _accelerator()
    if kind is None:
        raise RuntimeError("the program asks for a GPU, and this build of Paddle finds no accelerator")
    if not 0 <= index < count:
        raise RuntimeError(f"the program asks for card {index}, and Paddle finds {count} of the kind {kind!r}")
    return private.general_place(private.card_place(kind, index))


def place_of(value: Any) -> Any:
    """Paddle's place for a name, a device or the number of a card."""
    global _spelling
    if isinstance(value, private.Place):
        return private.general_place(value)
    kind, index = _type_and_index(value)
    if kind in ("cpu", "meta"):
        return HOST if kind == "cpu" else meta.PLACE
    if not names_accelerator(kind):
        raise RuntimeError(f"the program asks for the device {str(value)!r}, which this build of Paddle lacks")
    _spelling = kind
    return card(current_index() if index is None else index)


def current_index() -> int:
    """The card that "cuda" means in this thread."""
    if _selection.index is not None:
        return _selection.index
    return _FIRST_CARD if (index := card_index(private.default_place())) is None else index


def select(index: int) -> None:
    """Make a card the current one. New tensors follow only if they were made on a card before."""
    place = card(index)
    with private.running_on(place):  # Paddle tells the driver when it next runs a kernel
        private.kernels.empty([0], paddle.float32, private.specific_place(place))
    if card_index(private.default_place()) is not None:
        private.set_default_place(place)
    _selection.index = index


def gpu_index(value: Any) -> int:
    """The index of the card that a number, a name or a device stands for. None is the current one."""
    if value is None:
        return current_index()
    kind, index = _type_and_index(value)
    if kind == "cpu":
        raise ValueError(f"expected a GPU, not the device {value}")
    return current_index() if index is None else index
