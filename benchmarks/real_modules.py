"""The share of real projects' modules that compute the same once converted.

CHECKOUT is a checkout of jansel/pytorch-jit-paritybench. Half of its projects are used; the other half stays unseen.
Compared, from the same weights: outputs and gradients in eval mode, outputs and running statistics in train mode,
and the keys and shapes of the state. The first run also records torch's results, under ~/.cache.
With --plain, the running statistics are Paddle's, and are not compared.
"""

from __future__ import annotations

import argparse
import contextlib
import importlib.metadata
import os
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from module_sweep import corpus
from module_sweep.forking import forked
from module_sweep.judging import Verdict, judge, references
from torch2paddle import convert_project, convert_source


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkout", type=Path, metavar="CHECKOUT")
    parser.add_argument("--peer", action="store_true", help="also measure PaConvert, which must be installed")
    parser.add_argument("--plain", action="store_true", help="convert to ordinary Paddle code")
    parser.add_argument("-n", type=int, help="a fixed sample of this many cases (default: all)")
    parser.add_argument("-k", default="", metavar="PATTERN", help="only cases whose name fits this regular expression")
    parser.add_argument("--show", type=int, default=25, metavar="N", help="how many kinds of fault to list")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the inputs and outputs here")
    parser.add_argument("--device", choices=("gpu", "npu"), help="move the modules to card 1 of the simulator")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    return parser.parse_args()


def convert_with_torch2paddle(cases: Sequence[corpus.Case], folder: Path) -> list[Path]:
    """One project of unrelated files, so that the shims are written and imported once."""
    names = [re.sub(r"\W", "_", f"case_{index}_{case.name}") + ".py" for index, case in enumerate(cases)]
    (folder / "in").mkdir(parents=True)
    for name, case in zip(names, cases, strict=True):
        (folder / "in" / name).write_text(case.source, encoding="utf-8")
    counts = convert_project(folder / "in", folder / "out").counts
    total = sum(counts.values())
    print(f"{total} uses: " + ", ".join(f"{fate} {count / total:.1%}" for fate, count in counts.items()))
    return [folder / "out" / name for name in names]


def convert_singly(
    cases: Sequence[corpus.Case], folder: Path, jobs: int, load: Callable[[], object], convert: Callable[[Path], object]
) -> list[Path]:
    """Each case is a project. `convert` gets a folder, and turns `in` there into `out`."""
    folders = [folder / str(index) for index in range(len(cases))]
    for place, case in zip(folders, cases, strict=True):
        (place / "in").mkdir(parents=True)
        (place / "in/case.py").write_text(case.source, encoding="utf-8")
    forked(load, convert, folders, jobs)
    return [place / "out/case.py" for place in folders]


def convert_to_plain(cases: Sequence[corpus.Case], folder: Path, jobs: int) -> list[Path]:
    """Singly, because what one file does with a layer decides how the whole project writes it."""

    def convert(place: Path) -> None:
        convert_project(place / "in", place / "out", plain=True)

    return convert_singly(cases, folder, jobs, lambda: convert_source("import torch", plain=True), convert)


def convert_with_paconvert(cases: Sequence[corpus.Case], folder: Path, jobs: int) -> list[Path]:
    scripts = importlib.metadata.entry_points(group="console_scripts", name="paconvert")
    if not scripts:
        raise SystemExit("--peer needs `pip install paconvert==3.3.0`")
    script = next(iter(scripts))

    def convert(place: Path) -> None:
        sys.argv = ["paconvert", "-i", str(place / "in"), "-o", str(place / "out")]
        with contextlib.suppress(SystemExit):
            script.load()()

    return convert_singly(cases, folder, jobs, script.load, convert)


def report(converter: str, verdicts: list[Verdict], show: int) -> None:
    kinds = defaultdict(list)
    for verdict in verdicts:
        if verdict.detail:
            kinds[verdict.outcome, re.sub(r"\d", "", verdict.detail[:90])].append(verdict)
    for first, *others in sorted(kinds.values(), key=len, reverse=True)[:show]:
        print(f"{len(others) + 1:5} {first.outcome:8} {first.case.name}: {first.detail[:200]}")
        if others:
            print(" " * 14, "also", *(verdict.case.name for verdict in others[:3]))
    outcomes = Counter(verdict.outcome for verdict in verdicts)
    counts = {outcome: outcomes[outcome] for outcome in ("same", "flagged", "crash", "wrong")}
    counts["false alarm"] = sum(verdict.false_alarm for verdict in verdicts)
    counts["state_dict"] = sum(verdict.same_state for verdict in verdicts)
    shares = ", ".join(f"{name} {count / len(verdicts):.1%}" for name, count in counts.items())
    print(f"{converter}, {len(verdicts)} cases: {shares}")


def main() -> None:
    options = parse_arguments()
    projects = corpus.all_cases(options.checkout)
    offered = [case for project in filter(corpus.is_open, projects) for case in projects[project]]
    chosen = corpus.sample([case for case in offered if re.search(options.k, case.name)], options.n)
    cases = references(chosen, options.jobs)
    if not cases:
        raise SystemExit("no case ran on torch")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        if options.plain:
            programs = convert_to_plain(list(cases), folder / "plain", options.jobs)
            verdicts = judge(cases, programs, None, options.jobs, options.device, left_out="running statistics")
            # The state has Paddle's names and layout, which is no fault to list.
            verdicts = [one._replace(detail="") if one.outcome == "same" else one for one in verdicts]
        else:
            programs = convert_with_torch2paddle(list(cases), folder / "torch2paddle")
            verdicts = judge(cases, programs, programs[0].parent, options.jobs, options.device)
        report("torch2paddle", verdicts, options.show)
        if options.plain:
            same = [path for path, verdict in zip(programs, verdicts, strict=True) if verdict.outcome == "same"]
            alone = sum("paddle_shims" not in path.read_text(encoding="utf-8") for path in same)
            print(f"same without shims {alone / len(verdicts):.1%}")
        if options.peer:
            programs = convert_with_paconvert(list(cases), folder / "paconvert", options.jobs)
            report("PaConvert", judge(cases, programs, None, options.jobs), 0)


if __name__ == "__main__":
    main()
