"""`torch.utils.flop_counter`."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from .._core.adapting import require_default
from .._core.flops import Counts, state
from .._core.lazy import lazy_namespace
from .._core.stages import Stage, reach


class FlopCounterMode:
    def __init__(self, mods: Any = None, depth: int = 2, display: bool = True, custom_mapping: Any = None) -> None:
        """As in torch, `mods` has no effect."""
        require_default("FlopCounterMode", "custom_mapping", custom_mapping)
        self.depth, self.display = depth, display
        self.flop_counts: Counts = defaultdict(lambda: defaultdict(int))

    def __enter__(self) -> FlopCounterMode:
        reach(Stage.FLOPS)
        self.flop_counts.clear()
        state.counters.append(self.flop_counts)
        return self

    def __exit__(self, *exception: object) -> None:
        state.counters.pop()
        if not state.counters:
            state.names.clear()
        if self.display:
            print(self.get_table())

    def get_total_flops(self) -> int:
        return sum(self.flop_counts["Global"].values())

    def get_flop_counts(self) -> dict[str, dict[str, int]]:
        return {layer: dict(counts) for layer, counts in self.flop_counts.items()}

    def get_table(self, depth: int | None = None) -> str:
        depth = self.depth if depth is None else depth
        shown = {layer: counts for layer, counts in self.flop_counts.items() if layer.count(".") < (depth or 10**6)}
        return "\n".join(f"{layer:<50}{sum(shown[layer].values()):>20,} FLOP" for layer in sorted(shown))


__getattr__ = lazy_namespace(__name__)
