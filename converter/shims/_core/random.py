"""Drawing from a `Generator`. Paddle's operators take none, so it stands in for the global one meanwhile."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import paddle


@contextmanager
def drawing_from(generator: Any) -> Iterator[None]:
    """Paddle's random operators in this block advance `generator`, and leave the global stream as it was.

    A generator holds Paddle's state in `_state`; None there, or no generator, means the global stream.
    """
    if generator is None or generator._state is None:
        yield
        return
    global_state = paddle.get_rng_state()
    paddle.set_rng_state(generator._state)
    try:
        yield
    finally:
        generator._state = paddle.get_rng_state()
        paddle.set_rng_state(global_state)
