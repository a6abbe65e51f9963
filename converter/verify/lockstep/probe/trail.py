"""Samples of the gradient that reaches each module's output. They tell where a backward pass first goes wrong."""

from __future__ import annotations

import functools
from collections import deque
from typing import Any

import numpy as np

_SAMPLES = 256
_LONGEST = 20_000


class Trail:
    def __init__(self, framework: Any) -> None:
        self._framework = framework
        self._stops: deque[dict[str, Any]] = deque(maxlen=_LONGEST)

    def follow(self, facts: dict[str, Any], outputs: list[Any], inputs: list[Any]) -> None:
        if not outputs or not self._framework.is_grad_enabled():
            return
        # An input that is handed on also gathers the gradients of its other uses.
        is_own = not any(outputs[0] is tensor for tensor in inputs)
        stop = {name: facts[name] for name in ("key", "label", "place", "defined_at")} | {"is_own": is_own}
        self._stops.append(stop)
        if is_own:
            self._framework.on_gradient(outputs[0], functools.partial(self._sample, stop))

    def take(self) -> list[dict[str, Any]]:
        """The calls since the last backward pass, in their order."""
        stops = list(self._stops)
        self._stops.clear()
        return stops

    def _sample(self, stop: dict[str, Any], gradient: Any) -> None:
        if self._framework.is_tensor(gradient) and (flat := self._framework.array_of(gradient).reshape(-1)).size:
            picks = np.linspace(0, flat.size - 1, min(flat.size, _SAMPLES)).astype(int)
            stop["gradient"] = flat[picks].real.astype(np.float64).tobytes()
