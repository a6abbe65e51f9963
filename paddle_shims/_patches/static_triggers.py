"""Noticing that a static graph is about to be built."""

from __future__ import annotations

from typing import Any

import paddle

from .. import _private as private
from .._core.patching import Function
from .._core.stages import Stage, reach
from .registry import wrap

_WHY = "Loads the patches for static graphs."


def _announcing(own: Function) -> Function:
    def call(*args: Any, **kwargs: Any) -> Any:
        reach(Stage.STATIC_GRAPH)
        return own(*args, **kwargs)

    return call


wrap("enable_static", _announcing, [paddle], _WHY)
for _name in ("__init__", "__call__"):  # a function may have been decorated before the shims were imported
    wrap(_name, _announcing, [private.StaticFunction], _WHY)
if not paddle.in_dynamic_mode():
    reach(Stage.STATIC_GRAPH)
