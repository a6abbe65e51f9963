"""Finding the hook that recomputes one of a module's tensors before each call."""

from __future__ import annotations

from typing import Any

from paddle.nn import Layer


def hook_key(module: Layer, kind: type, name: str, attribute: str = "name") -> Any:
    """The key in `_forward_pre_hooks` of the hook of this class for this tensor; None if there is none."""
    hooks = module._forward_pre_hooks.items()
    return next((key for key, hook in hooks if isinstance(hook, kind) and getattr(hook, attribute) == name), None)


def require_no_hook(module: Layer, kind: type, name: str) -> None:
    if hook_key(module, kind, name) is not None:
        raise RuntimeError(f"{name!r} of {type(module).__name__} already has a {kind.__name__}")


def remove_hook(module: Layer, kind: type, name: str, attribute: str = "name") -> Layer:
    """Make the tensor a plain parameter again, with its present value."""
    if (key := hook_key(module, kind, name, attribute)) is None:
        raise ValueError(f"{name!r} of {type(module).__name__} has no {kind.__name__}")
    module._forward_pre_hooks[key].remove(module)
    del module._forward_pre_hooks[key]
    return module
