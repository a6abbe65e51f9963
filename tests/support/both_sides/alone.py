"""A process group of one, which does not outlast its case."""

import contextlib
import os
import tempfile


@contextlib.contextmanager
def alone(init, destroy):
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    with tempfile.TemporaryDirectory() as folder:
        address = f"file://{folder}/meeting"
        if init:
            init("gloo", address, rank=0, world_size=1)
        try:
            yield address
        finally:
            destroy()
