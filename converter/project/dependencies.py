"""Turning the requirements on torch and torchvision into one on Paddle."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import PurePath

from ..analysis.skipping import SKIP_FILE, SKIP_LINE
from ..analysis.source import Source
from ..report.codes import Code
from ..report.results import Diagnostic
from . import manifests
from .manifests.listing import Item, Listing
from .manifests.requirement import marker_of, package_of
from .pins import unmet_pins

Edit = tuple[int, Callable[[str], str]]  # where it applies, and what it makes of the text

_CUDA_BUILD = re.compile(r"\+cu\d|/cu\d|cuda|-gpu")
_CPU_BUILD = re.compile(r"\+cpu\b|/whl/cpu\b|\bcpuonly\b|\bpytorch-cpu\b")
_GPU_INSTALL = (
    "For an NVIDIA GPU, install `paddlepaddle-gpu` in its place, from Paddle's index for your CUDA, such as"
    " `pip install paddlepaddle-gpu -i https://www.paddlepaddle.org.cn/packages/stable/cu126/`."
)
_FOR_GPU = f"This was a CUDA build, and {{}} is not. {_GPU_INSTALL}"
_ON_LINUX = f"On Linux torch is a CUDA build, and {{}} is not. {_GPU_INSTALL} Other makes have their own."
_FOR_HASHES = "The hashes were torch's. Compile this file again, so that it has those of {}."
_BY_HAND = "This still refers to torch. Remove it, or require {} instead."
_FOR_EXTRA = (
    "This extra brings torch. Install it with `torch2paddle install`, which leaves torch out, and not with pip."
)
_EXTRA = re.compile(r"""\w\[[\w, -]*torch[\w, -]*\]|\bextras ?= ?\[[^\]]*["'][\w-]*torch""")
_KEY = re.compile(r"""(?:^[ \t]*|dependencies\.)"?(?:py)?torch(?:vision)?"?[ \t]*(?:=(?!=)|\])""", re.MULTILINE)
_LEFT_OVER = re.compile(
    r"""(?:^|(?<=\r))[ \t]*"?torch(?:vision)?"?[ \t]*=(?!=)"""  # a key in TOML
    r"""|["']torch(?:vision)? ?[<>=~!]=?"""  # a requirement that code puts together
    r"""|/torch(?:vision)?-\d[^\s"']*\.whl|#egg=torch(?:vision)?(?![\w-])"""
    r"""|(?<![\w-])(?:-i|--index-url)[ =]\S*download\.pytorch\.org""",  # pip would look for Paddle there
    re.MULTILINE,
)


def convert_dependencies(
    text: str, path: PurePath, shown: str, requirement: str, packages: Collection[str]
) -> tuple[str, list[Diagnostic]]:
    """`packages` are those that are converted. Raises SourceError."""
    if SKIP_FILE.search(text):
        return text, []
    source = Source(text)
    edits: list[Edit] = []
    found: list[Item] = []
    problems: dict[int, str] = {}
    for listing in manifests.listings(path, text):
        if listing.role == "requirements":
            items = [i for i in listing.items if package_of(i.value) in packages and not _is_skipped(source, i.end)]
            edits += _edits(listing, items, requirement)
            found += items
    for pattern, advice in (
        (_CUDA_BUILD, "" if "gpu" in requirement else _FOR_GPU),
        (re.compile("--hash"), _FOR_HASHES),
    ):
        if advice and (first := next((item for item in found if pattern.search(item.value)), None)):
            problems[first.start] = advice
    listed = text
    for _, edit in sorted(edits, key=lambda edit: -edit[0]):
        listed = edit(listed)
    is_keyed = manifests.format_of(path) == "toml" and _KEY.search(text)
    keyed = _keyed(listed, requirement, packages) if is_keyed else listed
    is_manifest = manifests.format_of(path) != "conda" or bool(found)
    for match in _EXTRA.finditer(text) if is_manifest else ():
        if _is_in_force(source, match.start()):
            problems[match.start()] = _FOR_EXTRA
    for match in _LEFT_OVER.finditer(text) if is_manifest else ():
        if keyed != listed and _KEY.match(match[0]) and not _KEY.search(keyed):
            continue
        is_changed = any(item.start < match.end() <= item.end for item in found)
        if not is_changed and _is_in_force(source, match.start()):
            problems[match.start()] = _BY_HAND
    told = [(at, Code.T201, advice) for at, advice in sorted(problems.items())]
    if found or keyed != listed or "paddlepaddle" in text:
        pins = [(at, needed) for at, needed in unmet_pins(text) if _is_in_force(source, at)]
        told += [(at, Code.T208, f"Paddle and the shims need {needed}. Allow that here.") for at, needed in pins]
    is_plain_paddle = re.match(r"paddlepaddle(?![\w-])", requirement) and "paddlepaddle-" not in text
    starts = [item.start for item in found] + [key.start() for key in _KEY.finditer(text) if keyed != listed]
    if starts and is_plain_paddle and _FOR_GPU not in problems.values() and not _CPU_BUILD.search(text):
        told.append((min(starts), Code.T301, _ON_LINUX))
    return keyed, [
        Diagnostic(shown, source.line_of(at), at - source.line_start(at) + 1, code.name, advice.format(requirement))
        for at, code, advice in told
    ]


def _edits(listing: Listing, items: list[Item], requirement: str) -> Iterator[Edit]:
    if not any(package_of(item.value) == "paddle" for item in listing.items):
        if items:
            markers = {marker_of(item.value) for item in items}
            marker = markers.pop() if len(markers) == 1 else ""
            value = f"{requirement}; {marker}" if marker else requirement
            yield items[0].start, partial(listing.replaced, item=items[0], value=value)
            items = items[1:]
        elif listing.needs_paddle:
            yield listing.items[0].start, partial(listing.with_more, item=listing.items[0], values=[requirement])
    yield from ((item.start, partial(listing.without, item=item)) for item in items)


def _keyed(text: str, requirement: str, packages: Collection[str]) -> str:
    from .manifests.keyed import without_torch

    is_skipped = any(_is_skipped(Source(text), key.end()) for key in _KEY.finditer(text))
    return text if is_skipped else without_torch(text, requirement, packages)


def _is_in_force(source: Source, offset: int) -> bool:
    return "#" not in source.text[source.line_start(offset) : offset] and not _is_skipped(source, offset)


def _is_skipped(source: Source, offset: int) -> bool:
    return bool(SKIP_LINE.search(source.text, offset, source.line_end(offset)[0]))
