"""The Python that libraries are installed for."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from packaging.version import Version

from ..errors import UsageError
from .distributions import Installed, installed_in

_OLDEST_PYTHON = Version("3.10")
_PROBE = """
import sys
sys.path[:] = filter(None, sys.path)
import importlib.util, json, os, platform, sysconfig
def origin(name):
    spec = importlib.util.find_spec(name)
    return spec and spec.origin
release = sys.implementation.version
print("\\n" + json.dumps({
    "executable": sys.executable, "search_path": sys.path, "paths": sysconfig.get_paths(),
    "is_virtual": sys.prefix != sys.base_prefix,
    "origins": {name: origin(name) for name in ("torch", "paddle", "pip")},
    "markers": {
        "implementation_name": sys.implementation.name, "implementation_version": "%d.%d.%d" % release[:3],
        "os_name": os.name, "sys_platform": sys.platform, "platform_machine": platform.machine(),
        "platform_release": platform.release(), "platform_system": platform.system(),
        "platform_version": platform.version(), "platform_python_implementation": platform.python_implementation(),
        "python_full_version": platform.python_version().rstrip("+"), "python_version": "%d.%d" % sys.version_info[:2],
    },
}))
"""


@dataclass
class Environment:
    executable: str
    search_path: list[str]
    paths: dict[str, str]  # those of `sysconfig`
    is_virtual: bool
    origins: dict[str, str | None]  # where torch, Paddle and pip would be imported from
    markers: dict[str, str]

    @classmethod
    def of(cls, python: str) -> Environment:
        """`python` is an interpreter, or the folder of an environment. Raises UsageError."""
        inside = (Path(python, name) for name in ("bin/python", "Scripts/python.exe", "python.exe"))
        executable = next(filter(os.path.isfile, inside), None) or shutil.which(python)
        if executable is None:
            raise UsageError(f"{python}: no such Python or environment")
        try:
            done = subprocess.run([executable, "-c", _PROBE], stdin=subprocess.DEVNULL, capture_output=True, timeout=60)
            environment = cls(**json.loads(done.stdout.splitlines()[-1]))
        except (OSError, subprocess.TimeoutExpired, ValueError, IndexError, TypeError):
            raise UsageError(f"{python}: this does not run as Python 3") from None
        if Version(version := environment.markers["python_version"]) < _OLDEST_PYTHON:
            raise UsageError(f"{python}: converted code needs Python {_OLDEST_PYTHON} or newer, and this is {version}")
        return environment

    @property
    def site(self) -> Path:
        return Path(self.paths["purelib"])

    @cached_property
    def installed(self) -> dict[str, Installed]:
        return installed_in([Path(folder) for folder in self.search_path if os.path.isdir(folder)])

    def owns(self, distribution: Installed) -> bool:
        """What is only seen from here, such as the packages of the system, is hidden instead of removed."""
        return os.path.realpath(distribution.site) in {os.path.realpath(self.paths[k]) for k in ("purelib", "platlib")}

    def check_fit(self, force: bool) -> None:
        """Raises UsageError unless converted libraries should be installed here."""
        advice = "Make a virtual environment with `python -m venv DIR` and pass --python DIR"
        if self.origins["torch"] and not force:
            raise UsageError(
                f"{self.executable} has torch, in {Path(self.origins['torch']).parent}. Converted libraries would take"
                f" the place of those that its programs use, and cannot take torch's tensors."
                f" {advice}, or pass --force."
            )
        if not self.is_virtual and Path(self.paths["stdlib"], "EXTERNALLY-MANAGED").is_file() and not force:
            raise UsageError(f"{self.executable} belongs to the system's package manager. {advice}, or pass --force.")
        if not os.access(next(folder for folder in (self.site, *self.site.parents) if folder.exists()), os.W_OK):
            raise UsageError(f"{self.site}: you cannot write there. {advice}.")
