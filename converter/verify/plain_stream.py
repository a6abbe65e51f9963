"""Makes torch draw as the shims do, on any processor. It imports nothing of the converter.

Some builds of torch hand `bernoulli_` and `exponential_` to MKL, which has a stream of its own.
"""

from __future__ import annotations

import warnings
from typing import Any


def use_plain_stream(torch: Any, always: bool = False) -> bool:
    """Whether torch had to be changed."""

    def doubles(tensor: Any, generator: Any) -> Any:
        return torch.empty_like(tensor, dtype=torch.float64).uniform_(generator=generator)

    def bernoulli_(tensor: Any, p: float = 0.5, *, generator: Any = None) -> Any:
        return tensor.bernoulli_(torch.tensor(p, dtype=torch.float64), generator=generator)

    def exponential_(tensor: Any, lambd: float = 1, *, generator: Any = None) -> Any:
        if not lambd > 0 or not tensor.is_floating_point():
            raise RuntimeError("exponential_ needs floats and a positive rate")
        return tensor.copy_(-torch.log1p(-doubles(tensor, generator)) / lambd)

    def differs(kernel: Any) -> bool:
        ours, own = (
            draw(torch.empty(64), generator=torch.Generator().manual_seed(0))
            for draw in (kernel, getattr(torch.Tensor, kernel.__name__))
        )
        return not torch.allclose(ours, own)

    kernels = {"bernoulli_.float": bernoulli_, "exponential_": exponential_}
    replaced = {name: kernel for name, kernel in kernels.items() if always or differs(kernel)}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        # torch drops a kernel with the object that registered it.
        torch._plain_stream = library = torch.library.Library("aten", "IMPL")
        for name, kernel in replaced.items():
            library.impl(name, kernel, "CPU")
    return bool(replaced)
