"""`torch.profiler`, on Paddle's profiler. Tables and traces are Paddle's."""

from __future__ import annotations

import contextlib
import enum
import io
from collections.abc import Callable
from typing import Any

import paddle.profiler

from ._core.lazy import lazy_namespace


class ProfilerActivity(enum.Enum):
    CPU = paddle.profiler.ProfilerTarget.CPU
    CUDA = paddle.profiler.ProfilerTarget.GPU


class record_function(paddle.profiler.RecordEvent):
    def __init__(self, name: str, args: str | None = None) -> None:
        super().__init__(name if args is None else f"{name} {args}")


def schedule(*, wait: int, warmup: int, active: int, repeat: int = 0, skip_first: int = 0) -> Any:
    return paddle.profiler.make_scheduler(
        closed=wait, ready=warmup, record=active, repeat=repeat, skip_first=skip_first
    )


def tensorboard_trace_handler(dir_name: str, worker_name: str | None = None) -> Callable[[profile], None]:
    export = paddle.profiler.export_chrome_tracing(dir_name, worker_name)
    return lambda profiler: export(profiler._paddle)


class profile:
    def __init__(
        self,
        *,
        activities: Any = None,
        schedule: Any = None,
        on_trace_ready: Callable[[profile], None] | None = None,
        record_shapes: bool = False,
        profile_memory: bool = False,
        with_stack: bool = False,  # Paddle's trace always has the stack of layers
        with_flops: bool = False,
        with_modules: bool = False,
    ) -> None:
        self._paddle = paddle.profiler.Profiler(
            targets=activities and [activity.value for activity in activities],
            scheduler=schedule,
            on_trace_ready=lambda _: on_trace_ready and on_trace_ready(self),
            record_shapes=record_shapes,
            profile_memory=profile_memory,
            with_flops=with_flops,
        )
        self.step_num = 0

    def __enter__(self) -> profile:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def start(self) -> None:
        self._paddle.start()

    def stop(self) -> None:
        self._paddle.stop()
        self._paddle.profiler = None  # Paddle allows one at a time

    def step(self) -> None:
        self.step_num += 1
        self._paddle.step()

    def export_chrome_trace(self, path: str) -> None:
        self._paddle.export(str(path), "json")

    def key_averages(self, *grouping: Any, **more_grouping: Any) -> profile:
        return self

    def table(self, *layout: Any, **more_layout: Any) -> str:
        with contextlib.redirect_stdout(io.StringIO()) as text:
            self._paddle.summary()
        return text.getvalue()


class legacy_profile(profile):
    """`torch.autograd.profiler.profile`. Paddle's profiler follows every device that it has."""

    def __init__(self, enabled: bool = True, *, use_cuda: bool = False, use_device: Any = None, **options: Any) -> None:
        self.enabled = enabled
        if enabled:
            super().__init__(**options)

    def __enter__(self) -> Any:
        return super().__enter__() if self.enabled else None

    def __exit__(self, *exception: object) -> None:
        if self.enabled:
            self.stop()


__getattr__ = lazy_namespace(__name__)
