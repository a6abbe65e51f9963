"""`torch.version`: the GPU toolkits that this build of Paddle uses."""

from __future__ import annotations

import paddle

from ._core.lazy import lazy_namespace

cuda = str(paddle.version.cuda()) if paddle.is_compiled_with_cuda() and not paddle.is_compiled_with_rocm() else None

__getattr__ = lazy_namespace(__name__)
