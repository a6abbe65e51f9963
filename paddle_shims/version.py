"""`torch.version`: the GPU toolkits that this build of Paddle uses."""

from __future__ import annotations

import paddle

from ._core.lazy import lazy_namespace

cuda = str(paddle.version.cuda()) if paddle.is_compiled_with_cuda() and not paddle.is_compiled_with_rocm() else None


def describe_build() -> str:
    return f"Paddle {paddle.__version__}, following torch's behaviour: USE_MKL={paddle.version.with_mkl}"


__getattr__ = lazy_namespace(__name__)
