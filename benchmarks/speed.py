"""How fast the converter is: `python benchmarks/speed.py CHECKOUT... --paconvert PATH`.

Every figure is the CPU time of a whole process and its children, and the least of several runs that take turns.

  corpus   the Python files of the checkouts, beside PaConvert with and without its formatting
  small    one small file, beside PaConvert
  scaling  ten times the files, and one file ten times as long
  torch    the installed torch package's own source: memory, internal errors, invalid output, --jobs

Install PaConvert in an environment of its own (`pip install paconvert==3.3.0`). The run fails if a target is missed.
"""

from __future__ import annotations

import argparse
import ast
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

Command = list[str | Path]
OURS: Command = [sys.executable, "-m", "torch2paddle"]
PARTS = ("corpus", "small", "scaling", "torch")
SMALL_FILE = """import torch
import torch.nn as nn
import torch.nn.functional as F


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv = nn.Conv2d(1, 8, kernel_size=3)
        self.head = nn.Linear(16, 10)

    def forward(self, x):
        x = F.relu(self.conv(x))
        x = torch.cat([x.mean(dim=(2, 3)), x.sum(dim=(2, 3))], dim=1)
        return F.log_softmax(self.head(x), dim=1)


net = Net()
optimizer = torch.optim.SGD(net.parameters(), lr=0.1)
loss = F.nll_loss(net(torch.randn(4, 1, 8, 8)), torch.zeros(4, dtype=torch.long))
loss.backward()
optimizer.step()
"""


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float  # at the peak of the largest process


class Figure(NamedTuple):
    text: str
    target: str = ""
    is_met: bool = True


def measure(command: Command, output: Path) -> Cost:
    """Run a converter into a fresh output folder."""
    shutil.rmtree(output, ignore_errors=True)
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        cached = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}  # as after any installation
        process = subprocess.Popen([*command, "-o", output], cwd=output.parent, env=cached, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        log.seek(0)
        printed = log.read().decode(errors="replace")
    if process.returncode not in (0, 1) or "Traceback (most recent call last)" in printed or not output.exists():
        sys.exit(f"{' '.join(map(str, command))} failed:\n{printed[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 976.6))


def least_cpu(commands: Sequence[Command], output: Path, runs: int) -> list[float]:
    rounds = [[measure(command, output).cpu for command in commands] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def copy_python(source: Path, destination: Path) -> None:
    for path in source.rglob("*.py"):
        (destination / path.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, destination / path.relative_to(source))


def contents(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in sorted(folder.rglob("*.py"))}


def size_of(folder: Path) -> str:
    files = contents(folder)
    return "{:,} files, {:,} lines".format(len(files), sum(data.count(b"\n") for data in files.values()))


def tree_of(data: bytes) -> ast.Module | None:
    """None unless Python compiles it."""
    try:
        compile(data, "file", "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return None
    return ast.parse(data)


def corpus(work: Path, options: argparse.Namespace) -> Iterator[Figure]:
    given = ["-i", work / "corpus"]
    commands = [[*OURS, *given], [options.paconvert, *given], [options.paconvert, *given, "--no_format"]]
    ours, formatting, plain = least_cpu(commands, work / "out", options.runs)
    yield Figure(f"{size_of(work / 'corpus')}: {ours:.2f} s")
    yield Figure(
        f"PaConvert: {formatting:.2f} s, {formatting / ours:.1f} times ours", "at least 8", formatting >= 8 * ours
    )
    yield Figure(f"PaConvert --no_format: {plain:.2f} s, {plain / ours:.1f} times ours")


def small(work: Path, options: argparse.Namespace) -> Iterator[Figure]:
    (work / "small").mkdir()
    (work / "small/net.py").write_text(SMALL_FILE)
    given = ["-i", work / "small"]
    ours, theirs = least_cpu([[*OURS, *given], [options.paconvert, *given]], work / "out", options.runs * 3)
    text = f"{size_of(work / 'small')}: {ours:.3f} s, PaConvert {theirs:.3f} s, {theirs / ours:.2f} times ours"
    yield Figure(text, "at least 1", ours <= theirs)


def scaling(work: Path, options: argparse.Namespace) -> Iterator[Figure]:
    for copy in range(10):
        copy_python(work / "corpus", work / "many" / f"copy{copy}")
    # Only these may stand in the middle of a file.
    joinable = [data for data in contents(work / "corpus").values() if tree_of(b"pass\n" + data)]
    for name, copies in (("short", 1), ("long", 10)):
        (work / name).mkdir()
        (work / name / "all.py").write_bytes(b"\n".join(joinable * copies))
    for once, tenfold in (("corpus", "many"), ("short", "long")):
        first, second = least_cpu([[*OURS, "-i", work / name] for name in (once, tenfold)], work / "out", options.runs)
        text = f"{size_of(work / once)}: {first:.2f} s; {size_of(work / tenfold)}: {second:.2f} s"
        yield Figure(f"{text}, {second / first:.1f} times as long", "at most 12", second / first <= 12)


def torch(work: Path, options: argparse.Namespace) -> Iterator[Figure]:
    spec = importlib.util.find_spec("torch")
    if spec is None or spec.origin is None:
        sys.exit("this part needs torch to be installed")
    source, report = work / "source", work / "report.json"
    copy_python(Path(spec.origin).parent, source)
    alone = measure([*OURS, "-i", source, "--jobs", "1", "--report", report], work / "alone")
    text = f"{size_of(source)}: {alone.cpu:.0f} s, {alone.megabytes:.0f} MB"
    yield Figure(text, "under 1,000 MB", alone.megabytes < 1000)
    before, after = contents(source), contents(work / "alone")
    refused = [found for found in json.loads(report.read_bytes())["diagnostics"] if found["code"].startswith("T0")]
    errors = [found for found in refused if found["code"] != "T001" or tree_of(before[Path(found["path"])])]
    invalid = [path for path, data in after.items() if data != before.get(path) and not tree_of(data)]
    yield from (Figure("{path}:{line}: {code} {message}".format(**found)) for found in refused)
    yield Figure(f"{len(errors)} internal errors, {len(invalid)} invalid outputs", "none", not (errors or invalid))
    shared = measure([*OURS, "-i", source], work / "shared")
    is_same = contents(work / "shared") == after
    text = f"one process: {alone.wall:.0f} s on the clock; all {os.cpu_count()} cores: {shared.wall:.0f} s"
    yield Figure(f"{text}, with {'the same' if is_same else 'another'} output", "the same", is_same)


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkouts", nargs="*", type=Path, metavar="CHECKOUT", help="such as pytorch/examples")
    parser.add_argument("--paconvert", default="paconvert", metavar="PATH", help="PaConvert's command")
    parser.add_argument("--only", action="append", choices=PARTS, help="run only this part; can be repeated")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="runs of each command (default: 3)")
    options = parser.parse_args(arguments)
    options.only = options.only or PARTS
    if {"corpus", "scaling"} & set(options.only) and not options.checkouts:
        parser.error("name at least one checkout")
    if missing := [checkout for checkout in options.checkouts if not any(checkout.rglob("*.py"))]:
        parser.error(f"{missing[0]} holds no Python file")
    if {"corpus", "small"} & set(options.only):
        if not (found := shutil.which(options.paconvert)):
            parser.error(f"{options.paconvert} is not found; install PaConvert and pass --paconvert")
        options.paconvert = os.path.abspath(found)
    return options


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse_arguments(arguments)
    warnings.simplefilter("ignore")
    missed = 0
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        for index, checkout in enumerate(options.checkouts):
            copy_python(checkout, work / "corpus" / f"checkout{index}")
        for part in (corpus, small, scaling, torch):
            for figure in part(work, options) if part.__name__ in options.only else ():
                verdict = f"  [{figure.target}: {'met' if figure.is_met else 'MISSED'}]" if figure.target else ""
                print(f"{part.__name__:9}{figure.text}{verdict}", flush=True)
                missed += not figure.is_met
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
