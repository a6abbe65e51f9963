"""Running the user's own pip, so that its indexes, credentials and cache apply. It never follows a dependency."""

from __future__ import annotations

import ast
import contextlib
import importlib.util
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from ..errors import InstallError, UsageError
from .distributions import Wheel
from .environment import Environment
from .request import Wanted

# pip does follow the requirements for building a source archive. No release has this number, so torch cannot come.
_NO_RELEASE = "0.0.0.dev404"
_KEPT_OUT_OF_BUILDS = ("torch", "torchvision", "torchaudio", "triton", "pytorch-triton", "cuda-toolkit")
_CUDA_PARTS = "cublas cuda-cccl cuda-cupti cuda-nvcc cuda-nvrtc cuda-runtime cudnn cufft curand cusolver cusparse nccl"
_BUILD_NEEDS_TORCH = re.compile(rf"No module named '(torch|torchvision)'|==\s?{re.escape(_NO_RELEASE)}")
_NO_MATCH = re.compile(r"^ERROR: (No matching distribution|ResolutionImpossible)", re.MULTILINE)
_NOISE = re.compile(r"^\s*(WARNING: Location|Looking in|\[notice\]|DEPRECATION|$)")
_SHOWN_LINES = 25
Process = subprocess.Popen[bytes]


class NoMatch(InstallError):
    """No release fits."""


class BuildNeedsTorch(InstallError):
    """There is only a source archive, and building it takes torch."""


class Pip:
    """`folder` is for scratch files, and holds the wheels that are fetched."""

    def __init__(self, environment: Environment, options: Sequence[str], folder: Path) -> None:
        self._options, self._folder = options, folder
        self._running = contextlib.ExitStack()
        self.on_fetch: Callable[[Wheel], None] = lambda wheel: None
        if environment.origins["pip"]:
            self._command = [environment.executable, "-m", "pip"]
        elif importlib.util.find_spec("pip"):
            self._command = [sys.executable, "-m", "pip", "--python", environment.executable]
        else:
            raise UsageError(f"{environment.executable} has no pip: run it with `-m ensurepip`")

    def fetch(self, wanted: Sequence[Wanted]) -> list[Wheel]:
        """The best wheel for each, built if there is none. Raises InstallError."""
        folder = Path(tempfile.mkdtemp(dir=self._folder))
        arguments = [str(item) for item in wanted if not item.hashes]
        if hashed := [item for item in wanted if item.hashes]:  # only a file can hold hashes
            lines = (" ".join([_as_line(item), *(f"--hash={digest}" for digest in item.hashes)]) for item in hashed)
            (folder / "hashed.txt").write_text("\n".join(lines), encoding="utf-8")
            arguments += ["--requirement", str(folder / "hashed.txt")]
        status, output = self._run(["wheel", "--no-deps", "-w", str(folder), *self._options, *arguments], self._guard)
        if status:
            is_plain_miss = _NO_MATCH.search(output) and "subprocess-exited-with-error" not in output
            kind = BuildNeedsTorch if _BUILD_NEEDS_TORCH.search(output) else NoMatch if is_plain_miss else InstallError
            raise kind(f"pip cannot fetch {', '.join(item.name or str(item) for item in wanted)}:\n{_tail(output)}")
        wheels = [Wheel(path) for path in sorted(folder.glob("*.whl"))]
        for wheel in wheels:
            self.on_fetch(wheel)
        return wheels

    def start_unpacking(self, wheels: Sequence[Wheel], root: Path) -> Callable[[], None]:
        """Install below `root`, with the paths and scripts of the real environment. Returns what waits for the end."""
        places = [f"--find-links={folder}" for folder in sorted({wheel.path.parent for wheel in wheels})]
        arguments = ["install", "--isolated", "--no-deps", "--no-index", "--ignore-installed", "--no-compile"]
        arguments += ["--no-warn-script-location", "--root", str(root), *places, *(wheel.pin for wheel in wheels)]
        process = self._running.enter_context(self._started(arguments, {"PIP_CONFIG_FILE": os.devnull}))

        def wait() -> None:
            status, output = _outcome(process)
            if status:
                raise InstallError(f"pip cannot install the wheels:\n{_tail(output)}")

        return wait

    def close(self) -> None:
        """End what is still being unpacked."""
        self._running.close()

    @cached_property
    def _guard(self) -> dict[str, str]:
        """Only variables reach the pip that prepares a build. They replace the user's setting, so they repeat it."""
        cuda = (
            f"nvidia-{part}{release}" for part in _CUDA_PARTS.split() for release in ("", "-cu11", "-cu12", "-cu13")
        )
        path = self._folder / "no-torch.txt"
        path.write_text("".join(f"{name}=={_NO_RELEASE}\n" for name in (*_KEPT_OUT_OF_BUILDS, *cuda)))
        variables = {}
        for option in ("constraint", "build-constraint"):
            variable = f"PIP_{option.upper().replace('-', '_')}"
            variables[variable] = f"{os.environ.get(variable) or self._configured(option)} {path.as_uri()}".strip()
        return {} if "--no-build-isolation" in self._options else variables

    def _configured(self, option: str) -> str:
        found = (self._configuration.get(f"{section}.{option}") for section in ("wheel", "global"))
        return str(ast.literal_eval(next(filter(None, found), "''")))

    @cached_property
    def _configuration(self) -> dict[str, str]:
        if os.environ.get("PIP_CONFIG_FILE") == os.devnull:  # pip then reads no file
            return {}
        return dict(re.findall(r"^(\S+?)=(['\"].*)$", self._run(["config", "list"], {})[1], re.MULTILINE))

    def _run(self, arguments: list[str], variables: Mapping[str, str]) -> tuple[int, str]:
        with self._started(arguments, variables) as process:
            return _outcome(process)

    @contextlib.contextmanager
    def _started(self, arguments: list[str], variables: Mapping[str, str]) -> Iterator[Process]:
        quiet = {"PIP_DISABLE_PIP_VERSION_CHECK": "1", "PIP_NO_INPUT": "1", "PIP_NO_COLOR": "1"}
        # A killed pip leaves its temporary files, so they go where ours do.
        environment = {**os.environ, **quiet, "TMPDIR": str(self._folder), **variables}
        with subprocess.Popen(
            [*self._command, *arguments],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                if process.returncode is None:
                    with contextlib.suppress(OSError):  # with the builds that it has started
                        os.killpg(process.pid, signal.SIGKILL) if hasattr(os, "killpg") else process.kill()
                    process.wait()


def _outcome(process: Process) -> tuple[int, str]:
    output = process.communicate()[0]
    return process.returncode, output.decode(errors="replace")


def _as_line(wanted: Wanted) -> str:
    return Path(wanted.location).as_uri() if wanted.location and os.path.isabs(wanted.location) else str(wanted)


def _tail(output: str) -> str:
    lines = [line for line in output.splitlines() if not _NOISE.match(line)]
    return "\n".join(f"  {line}" for line in lines[-_SHOWN_LINES:])
