"""A small graph of its own, which can be differentiated in the middle of a backward pass.

`paddle.grad` cannot run inside another `paddle.grad`. So a whole pass runs, and hooks catch what reaches the leaves.
"""

from __future__ import annotations

from collections.abc import Sequence

from paddle import Tensor

from .. import _private as private
from .tensor_hooks import backward_pass

Gradients = list[Tensor | None]


class InnerGraph:
    def __init__(self, extending: InnerGraph | None = None) -> None:
        self._arrivals: list[list[Tensor]] = [] if extending is None else list(extending._arrivals)
        self.results: Sequence[Tensor | None] = ()

    def leaf(self, tensor: Tensor) -> Tensor:
        """A new input with the elements of a tensor."""
        leaf, arrivals = private.detached(tensor), list[Tensor]()
        leaf.stop_gradient = False

        def catch(gradient: Tensor | None) -> Tensor | None:
            if gradient is None or not (private.has_memory(gradient) or 0 in gradient.shape):
                return None
            arrivals.append(gradient)
            # The leaf gets a stand-in, since Paddle adds the gradient of the next pass into what it holds.
            return private.kernels.full([], 0, gradient.dtype, gradient.place)

        private.add_gradient_hook(leaf, catch)
        self._arrivals.append(arrivals)
        return leaf

    def gradients(self, seeds: Sequence[Tensor | None], retain: bool = True, builds_graph: bool = False) -> Gradients:
        """For each leaf, given a gradient or None for each result."""
        pairs = zip(self.results, seeds, strict=True)
        starts = [(result, seed) for result, seed in pairs if result is not None and seed is not None]
        if starts:
            with backward_pass(retain, builds_graph):
                run = private.backward_with_graph if builds_graph else private.plain_backward
                run([result for result, _ in starts], [seed for _, seed in starts], retain)
        return [arrivals.pop() if arrivals else None for arrivals in self._arrivals]
