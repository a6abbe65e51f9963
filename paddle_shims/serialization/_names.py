"""The names under which files refer to the shims' classes.

They are the public ones, so that a file outlives a move of the package, or of a class within it.
"""

from __future__ import annotations

import importlib
from functools import reduce
from typing import Any

from .._core.lazy import ROOT
from .._formats.pickling import Global

PACKAGE = "paddle_shims"


def shim_named(path: str) -> Any:
    """What has this dotted name within the shims, or None."""
    return reduce(lambda owner, name: getattr(owner, name, None), path.split("."), importlib.import_module(ROOT))  # type: ignore[arg-type, return-value]


def public_name(value: Any) -> Global | None:
    """The name of one of the shims' classes or functions; None for anything else."""
    module, name = getattr(value, "__module__", None) or "", getattr(value, "__qualname__", "")
    if not module.startswith(f"{ROOT}."):
        return None
    inner = module.removeprefix(f"{ROOT}.").replace("_signatures.shims", "").replace("__", ".")
    parts = [part for part in inner.split(".") if part and not part.startswith("_")]
    return Global(".".join([PACKAGE, *parts]), name) if shim_named(".".join([*parts, name])) is value else None


def counterpart(name: Global) -> Any:
    """The shim for a name of the shims, of torch or of torchvision; None if there is none."""
    root, *inner = name.module.split(".")
    if root not in (PACKAGE, "torch", "torchvision"):
        return None
    inner = ["vision", *inner] if root == "torchvision" else inner
    # torch defines its classes in inner modules, as in `torch.nn.modules.linear.Linear`.
    for depth in range(len(inner), min(len(inner), 1) - 1, -1):
        if (found := shim_named(".".join([*inner[:depth], name.name]))) is not None:
            return found
    return None
