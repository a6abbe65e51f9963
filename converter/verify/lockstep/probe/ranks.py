"""A process that the program starts is followed from the moment it joins a process group."""

from __future__ import annotations

import inspect
import multiprocessing.process
import os
import socket
from collections.abc import Callable
from typing import Any

from .link import Link
from .patches import when_imported, wrap
from .recorder import Recorder


def install(link: Link, recorder: Recorder, meeting: str, port: int) -> None:
    def join(own: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        call = inspect.signature(own).bind(*args, **kwargs)
        # Both programs run at once, so they cannot meet at the address that the code names.
        os.environ.update(MASTER_ADDR="127.0.0.1", MASTER_PORT=str(port))
        if call.arguments.get("init_method") not in (None, "env://"):
            call.arguments["init_method"] = f"tcp://127.0.0.1:{port}"
        if not link.is_open and hasattr(socket, "AF_UNIX"):
            rank = call.arguments.get("rank", -1)
            with socket.socket(socket.AF_UNIX) as connection:
                connection.connect(meeting)
                link.open(os.dup(connection.fileno()), os.dup(connection.fileno()))
            link.send((int(os.environ.get("RANK", 0) if rank < 0 else rank), os.getpid()))
            recorder.greet()
        return own(*call.args, **call.kwargs)

    def live(own: Callable[..., int], *args: Any, **kwargs: Any) -> int:
        if not (status := own(*args, **kwargs)):
            recorder.finish()
        return status

    for module in ("torch.distributed.distributed_c10d", "paddle_shims.distributed._groups"):
        when_imported(module, lambda module: wrap(module, "init_process_group", join))
    wrap(multiprocessing.process.BaseProcess, "_bootstrap", live)
