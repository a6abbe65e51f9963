"""Converting the code of a distribution, laid out as it is installed."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path

from ..analysis.modules import InstalledModules
from ..report.codes import Code
from ..report.results import FileResult
from ..rules.ruleset import RuleSet
from . import workers
from .documents import Documents, Form, failure, form_of, module_path
from .planning import Progress
from .settings import PADDLE_REQUIREMENT
from .tree import Tree


def convert_library(
    root: Path,
    paths: list[Path],
    probing: Collection[Path] | None,
    rules: RuleSet,
    jobs: int,
    progress: Progress | None,
) -> Iterator[FileResult]:
    """Nothing is written, not even shims. A library that takes no tensors has only its `probing` files converted."""
    tree = Tree(root, Path(), paths)
    forms: dict[Path, Form] = {path: "python" for path in paths if form_of(root, path) == "python"}
    documents = Documents(tree, forms, rules, PADDLE_REQUIREMENT)
    processes = workers.processes_for(jobs, sum((root / path).stat().st_size for path in forms))
    found = zip(forms, workers.run(documents.summary, list(forms), processes, lambda path: None), strict=True)
    summaries = {module_path(path): outcome[0] for path, outcome in found if outcome}
    documents.modules = InstalledModules(summaries, rules, takes_tensors=probing is None)
    converted = [path for path in forms if probing is None or path in probing]
    crashed = partial(failure, tree, code=Code.T002, message="the converter's process died; left unchanged")
    for done, result in enumerate(workers.run(documents.result, converted, processes, crashed), 1):
        if progress:
            progress(done, len(converted))
        if result:
            yield result
