"""What a project converted by torch2paddle needs where no Paddle call behaves as torch's does.

Names follow torch's: `paddle_shims.nn.BatchNorm2d` stands for `torch.nn.BatchNorm2d`. Importing the package
also gives Paddle's tensors the methods that they lack, and torch's result in some cases where Paddle raises.
Whatever Paddle already computes keeps its result.
"""

from . import _startup

with _startup.without_collections():
    _startup.start()
    from . import _patches as _patches

from ._core.adapting import attribute as attribute
from ._core.adapting import bound as bound
from ._core.lazy import lazy_namespace as _lazy_namespace
from ._core.lazy import replaced as replaced
from ._core.unsupported import unsupported as unsupported
from ._importing import finding_torch as finding_torch

__getattr__ = _lazy_namespace(__name__, topics=("_ops", "_derived"))
