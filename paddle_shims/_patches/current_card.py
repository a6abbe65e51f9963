"""Paddle's streams, events and questions about a card take it from the default place, which is the host here."""

from __future__ import annotations

import functools
from typing import Any

import paddle

from .. import _private as private
from .._core import placing
from .._core.devices import (
    card,
    current_index,
    gpu_index,
)
from .._core.patching import Function
from .registry import wrap

_ABOUT_A_CARD = """
    synchronize current_stream get_device_properties get_device_name get_device_capability mem_get_info
    memory_allocated max_memory_allocated memory_reserved max_memory_reserved reset_max_memory_allocated
    reset_max_memory_reserved reset_peak_memory_stats
"""
_ON_THE_CURRENT_CARD = "empty_cache ipc_collect is_bf16_supported set_stream is_current_stream_capturing"
_WHY = "Works on the current card of the thread."


def _about_a_card(own: Function, position: int = 0) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        named = kwargs.pop("device") if "device" in kwargs else args[position] if len(args) > position else None
        with placing.creating_on(card(gpu_index(named))):
            return own(*args[:position], None, *args[position + 1 :], **kwargs)

    return call


def _on_the_current_card(own: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        default = private.default_place()
        try:
            with placing.creating_on(card(current_index())):
                return own(*args, **kwargs)
        finally:
            if private.default_place() is not default:  # a stream on another card
                paddle.set_device(default)

    return call


wrap("current_device", lambda own: lambda: current_index(), [paddle.cuda, paddle.device], _WHY)
for _name in _ABOUT_A_CARD.split():
    wrap(_name, _about_a_card, [paddle.cuda], _WHY)
for _name in _ON_THE_CURRENT_CARD.split():
    wrap(_name, _on_the_current_card, [paddle.cuda], _WHY)
wrap("__init__", functools.partial(_about_a_card, position=1), [paddle.device.Stream], _WHY)
wrap("__init__", _on_the_current_card, [paddle.device.Event], _WHY)
for _name in ("__enter__", "__exit__"):
    wrap(_name, _on_the_current_card, [paddle.device.stream_guard], _WHY)
