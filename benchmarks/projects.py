"""Train real projects on torch and, converted and unedited, on Paddle: `python benchmarks/projects.py --examples DIR`.

Each project is copied from its checkout, gets small made-up data, and downloads nothing. Its conversion runs where
torch cannot be imported. The libraries that it needs come from your package index, through `torch2paddle install`.

Every module in project_runs/ that has a list `PROJECTS` adds its projects, and options for their checkouts.
"""

from __future__ import annotations

import argparse
import importlib
import pkgutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import project_runs
from library_runs.environments import Environments
from project_runs.harness import Project, RunFailed, prepare


def known_projects() -> list[Project]:
    modules = (importlib.import_module(f"project_runs.{m.name}") for m in pkgutil.iter_modules(project_runs.__path__))
    return [project for module in modules for project in getattr(module, "PROJECTS", ())]


def parse_arguments(projects: Sequence[Project], arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"only these of: {', '.join(p.name for p in projects)}"
    )
    for checkout in sorted({project.checkout for project in projects}):
        parser.add_argument(f"--{checkout.option}", type=Path, metavar="DIR", help=f"a checkout of {checkout.origin}")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="a new folder in which to leave both sides")
    parser.add_argument("--device", choices=("gpu", "npu"), help="give the Paddle side a simulated accelerator")
    options = parser.parse_args(arguments)
    if unknown := set(options.names) - {project.name for project in projects}:
        parser.error(f"no such project: {', '.join(sorted(unknown))}")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")
    options.chosen = []
    for project in projects:
        root = getattr(options, project.checkout.option)
        if project.name in options.names or (root and not options.names):
            if not root or not (root / project.folder).is_dir():
                parser.error(
                    f"{project.name} needs --{project.checkout.option}, a checkout of {project.checkout.origin}"
                )
            options.chosen.append((project, root / project.folder))
    if not options.chosen:
        parser.error("give at least one checkout")
    return options


def trial(project: Project, source: Path, work: Path, device: str | None = None) -> bool:
    print(project.name, flush=True)
    agrees = True
    try:
        on_torch, on_paddle, marks = prepare(source, work, project, device)
        if project.requirements:
            environments = Environments(work / "environments")
            environments.install(project.requirements.split())
            on_torch.python, on_paddle.python = environments.python("torch"), environments.python("paddle")
        for mark in marks:
            print(f"    marked: {mark}")
        for check in project.run(on_torch, on_paddle):
            verdict = "ok" if check.holds else "DIFFERS"
            print(f"    {check.label:<52} torch {check.torch:<12} Paddle {check.paddle:<12} {verdict}", flush=True)
            agrees &= check.holds
        times = f"torch {on_torch.seconds:<12.1f} Paddle {on_paddle.seconds:<12.1f}"
        print(f"    {'CPU seconds':<52} {times} {on_paddle.seconds / max(on_torch.seconds, 0.01):.1f} times")
    except RunFailed as failure:
        print(f"    FAILED: {failure}")
        return False
    return agrees


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse_arguments(known_projects(), arguments)
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).resolve()
        verdicts = [trial(project, source, work / project.name, options.device) for project, source in options.chosen]
    print(f"{sum(verdicts)} of {len(verdicts)} projects agree")
    return int(not all(verdicts))


if __name__ == "__main__":
    sys.exit(main())
