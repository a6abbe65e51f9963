"""Under `paddle.distributed.launch`, the variables that scripts written for torchrun read."""

import os

_SOURCES = {
    "RANK": "PADDLE_GLOBAL_RANK",
    "LOCAL_RANK": "PADDLE_LOCAL_RANK",
    "WORLD_SIZE": "PADDLE_GLOBAL_SIZE",
    "LOCAL_WORLD_SIZE": "PADDLE_LOCAL_SIZE",
}
_DONE = "PADDLE_SHIMS_LAUNCHED"  # a child process keeps what its parent has set since


def _export() -> None:
    environment = os.environ
    environment.update({name: environment[source] for name, source in _SOURCES.items()})
    environment["GROUP_RANK"] = str(int(environment["RANK"]) // int(environment["LOCAL_WORLD_SIZE"]))
    environment["MASTER_ADDR"], _, environment["MASTER_PORT"] = environment["PADDLE_MASTER"].rpartition(":")
    environment[_DONE] = "1"


if _DONE not in os.environ and all(name in os.environ for name in ("PADDLE_MASTER", *_SOURCES.values())):
    _export()
