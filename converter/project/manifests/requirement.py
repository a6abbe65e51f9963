"""What one requirement asks for, in pip's spelling or conda's."""

import re

_NAME = re.compile(r"\s*(?:[\w/-]+::)?([A-Za-z][\w.-]*)(?![\w.:/+-])")
_MARKER = re.compile(r";[ \t]*((?:(?![ \t]+--|[ \t]*\\).)+)")
_PACKAGES = {
    **dict.fromkeys(("torch", "pytorch", "pytorch-cpu", "pytorch-gpu", "pytorch-cuda", "pytorch-mutex"), "torch"),
    **dict.fromkeys(("torchvision", "torchvision-cpu"), "torchvision"),
    **dict.fromkeys(("paddlepaddle", "paddlepaddle-gpu"), "paddle"),
    **dict.fromkeys(("cpuonly", "torch-npu"), "torch"),
}


def package_of(requirement: str) -> str | None:
    """`torch`, `torchvision` or `paddle`, if the requirement is for one of them."""
    name = _NAME.match(requirement)
    return _PACKAGES.get(name[1].lower().replace("_", "-")) if name else None


def marker_of(requirement: str) -> str:
    """The condition after the semicolon."""
    marker = _MARKER.search(requirement)
    return marker[1].strip() if marker else ""
