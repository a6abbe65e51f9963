"""The wheel of `paddle_shims`: every optional package and signature, since it serves every library."""

from __future__ import annotations

import hashlib
import json
import sys
from pathlib import Path

from ..project import record
from ..project.shim_package import OPTIONAL_PACKAGES, shim_files
from ..project.tree import RECORD, SHIMS
from ..report.results import ShimNeeds
from ..rules.model import TENSOR
from ..rules.ruleset import RuleSet
from ..shim_sources import SHIM_SOURCES
from ..version import __version__
from .distributions import Wheel
from .wheels import Member, file_stem, write_wheel

SHIM_DISTRIBUTION = "paddle-shims"
_FINDER = "_paddle_shims_finder"
# It requires nothing: Paddle's builds have several names, and each brings numpy and Pillow.
_METADATA = """Metadata-Version: 2.1
Name: {name}
Version: {version}
Summary: The runtime of code that torch2paddle converted. It is built by `torch2paddle install`, and is on no index.
License: Apache-2.0
Requires-Python: >=3.10
Classifier: Private :: Do Not Upload
"""
_WHEEL = "Wheel-Version: 1.0\nGenerator: torch2paddle\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def build_shim_wheel(folder: Path, rules: RuleSet, names_converter: bool) -> Wheel:
    """With `names_converter`, the shims learn how to start this converter, which ties the wheel to this machine."""
    everything = ShimNeeds(OPTIONAL_PACKAGES, frozenset({*rules.namespaces, TENSOR}))
    sources = {path: data for path, data in shim_files(rules, everything) if not path.name.startswith(".git")}
    package = record.with_record(sources, RECORD)
    if names_converter:
        package["_installed.json"] = json.dumps({"converter": _converter_command()}).encode()
    members = [Member(f"{SHIMS}/{name}", data) for name, data in package.items()]
    members.append(Member(f"{_FINDER}.py", Path(__file__).with_name("shim_finder.py").read_bytes()))
    members.append(Member(f"{SHIMS}.pth", f"import {_FINDER}; {_FINDER}.register()\n".encode()))
    digest = hashlib.sha256(b"".join(name.encode() + data for name, data, _ in members)).hexdigest()
    version = f"{__version__}+h{digest[:10]}"
    stem = file_stem(SHIM_DISTRIBUTION, version)
    members.append(
        Member(f"{stem}.dist-info/METADATA", _METADATA.format(name=SHIM_DISTRIBUTION, version=version).encode())
    )
    members.append(Member(f"{stem}.dist-info/WHEEL", _WHEEL.encode()))
    return write_wheel(folder, stem, "py3-none-any", members)


def _converter_command() -> list[str]:
    """A clone need not be installed, so there its script is named."""
    script = SHIM_SOURCES.parent / "cli.py"
    return [sys.executable, str(script)] if script.is_file() else [sys.executable, "-m", "torch2paddle"]
