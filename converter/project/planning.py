"""Everything that a run is going to write, worked out before any of it is."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial, reduce
from operator import or_
from pathlib import Path

from ..analysis.libraries import Library
from ..analysis.modules import Modules
from ..errors import SourceError
from ..plain.rounds import settled
from ..report.codes import Code
from ..report.results import Diagnostic, FileResult, ProjectResult
from . import files, workers
from .documents import Documents, Form, failure, form_of, module_path
from .libraries import ProjectLibraries
from .packages import Amendment
from .placement import Placement
from .python import parse_module
from .settings import Settings
from .shim_package import shim_files
from .tree import Tree, holds_torch_code

Progress = Callable[[int, int], None]  # steps done, steps in all


@dataclass
class Plan:
    tree: Tree
    results: dict[Path, FileResult] = field(default_factory=dict)
    shim_folders: list[Path] = field(default_factory=list)
    shim_files: dict[Path, bytes] = field(default_factory=dict)  # within each of those folders
    helpers: dict[Path, bytes] = field(default_factory=dict)  # the small modules that lead to them
    libraries: tuple[Library, ...] = ()  # those to install
    needs_installed_shims: bool = False
    is_plain: bool = False

    def fail(self, path: Path, code: Code, message: str) -> None:
        self.results[path] = failure(self.tree, path, code, message)

    def report(self, path: Path, code: Code, message: str, line: int = 1) -> None:
        """Add a diagnostic to those of a file."""
        result = self.results.get(path, FileResult(path, "unchanged"))
        diagnostic = Diagnostic(self.tree.shown(path), line, 1, code.name, message)
        self.results[path] = replace(result, diagnostics=tuple(sorted([*result.diagnostics, diagnostic])))

    def outcome(self, output: Path, added: Iterable[Path] = ()) -> ProjectResult:
        results = tuple(self.results[path] for path in sorted(self.results))
        return ProjectResult(output, results, tuple(added), self.libraries, self.needs_installed_shims, self.is_plain)


class Planner:
    """`selection` holds the files and folders of the tree that are to be converted. The rest only gives names."""

    def __init__(
        self, tree: Tree, selection: Collection[Path], settings: Settings, default: Form | None = None
    ) -> None:
        self.tree, self.selection, self.settings = tree, frozenset(selection), settings
        forms = {path: form for path in tree.files if (form := form_of(tree.root, path) or default)}
        self.documents = Documents(tree, forms, settings.load_rules(), settings.paddle_requirement)
        self.plan = Plan(tree, is_plain=settings.plain)
        self._left_alone = {path for path in forms if settings.excludes(tree.root, path)}
        listing = [path for path in forms if path not in self._left_alone]
        self._libraries = ProjectLibraries(self.documents.rules, tree, listing, settings.exclude_packages)

    def run(self, jobs: int = 1, progress: Progress | None = None) -> Plan:
        documents, progress = self.documents, progress or (lambda done, total: None)
        sources = [path for path, form in documents.forms.items() if form != "text"]
        if self._is_free_of_torch(sources):
            sources = list(filter(self._is_selected, sources))
        processes = workers.processes_for(jobs, sum(map(self._size, sources)))
        modules = documents.modules = self._modules(sources, processes)
        chosen = self._chosen(modules, sources)
        self._keep_names(modules, [path for path in sources if path not in chosen])
        paths = [path for path in documents.forms if path in chosen]
        crashed = partial(failure, self.tree, code=Code.T002, message="the converter's process died; left unchanged")
        convert = partial(workers.run, documents.result, processes=processes, crashed=crashed)
        results = self._plain_results(convert, sources, paths) if self.settings.plain else convert(paths)
        for done, result in enumerate(results, 1):
            progress(done, len(paths))
            if result:
                self.plan.results[result.path] = result
        self.plan.libraries = self._libraries.needed(modules.libraries_for(list(map(module_path, paths))))
        self._report_unreached()
        self._place_shims(modules)
        return self.plan

    def _plain_results(
        self, convert: Callable[[list[Path]], Iterator[FileResult | None]], sources: list[Path], paths: list[Path]
    ) -> Iterator[FileResult | None]:
        """Files that this run leaves for later have a say too. Each way to differ from torch is noted once."""
        assert self.documents.modules
        surveyed = list(dict.fromkeys([*paths, *(path for path in sources if path not in self._left_alone)]))
        noted: set[str] = set()
        modules, names = self.documents.modules, list(map(module_path, surveyed))
        for result in settled(modules, names, lambda: list(convert(surveyed)))[: len(paths)]:
            notes = [n for n in result.notes if n.code != Code.T304.name or n.message not in noted] if result else []
            noted.update(note.message for note in notes)
            yield result and replace(result, notes=tuple(notes))

    def _is_free_of_torch(self, sources: list[Path]) -> bool:
        """Once a project is converted, a commit's files can be checked without parsing all the others."""
        if Path() in self.selection:
            return False
        texts = (path for path, form in self.documents.forms.items() if form == "text" and self._is_selected(path))
        # Placing the shims, which the advice for a configuration file can need, takes the whole project.
        needs_shims = any(result and result._needs for result in map(self.documents.result, texts))
        return not needs_shims and not any(self.documents.imports_torch(path, self._libraries) for path in sources)

    def _size(self, path: Path) -> int:
        with contextlib.suppress(OSError):
            return (self.tree.root / path).stat().st_size
        return 0

    def _modules(self, sources: list[Path], processes: int) -> Modules:
        summaries = {}
        found = workers.run(self.documents.summary, sources, processes, lambda path: None)
        for path, outcome in zip(sources, found, strict=True):
            if outcome:
                summaries[module_path(path)], is_skipped = outcome
                if is_skipped:
                    self._left_alone.add(path)
        return Modules(summaries, self.documents.rules, self.tree.root.name, self._libraries)

    def _is_selected(self, path: Path) -> bool:
        return Path() in self.selection or path in self.selection or not self.selection.isdisjoint(path.parents)

    def _chosen(self, modules: Modules, sources: list[Path]) -> set[Path]:
        chosen = set(filter(self._is_selected, self.documents.forms)) - self._left_alone
        if Path() not in self.selection:
            companions = modules.companions_of({module_path(path) for path in chosen})
            chosen |= {path for path in sources if module_path(path) in companions} - self._left_alone
        return chosen

    def _keep_names(self, modules: Modules, staying: list[Path]) -> None:
        if not staying:
            return
        readers = modules.importers_of(modules.summaries.keys() - set(map(module_path, staying)))
        for path in staying:
            if module_path(path) in readers:
                with contextlib.suppress(OSError, SourceError):
                    modules.keep_names_for(module_path(path), parse_module(self.documents.code(path)))

    def _report_unreached(self) -> None:
        def is_wanted(path: Path) -> bool:
            return self._is_selected(path) and not self.settings.excludes(self.tree.root, path)

        for path in filter(is_wanted, self.tree.unreadable):
            self.plan.fail(path, Code.T003, f"cannot read: {self.tree.unreadable[path]}")
        for link in filter(is_wanted, self.tree.links):
            if self.tree.link_target(link) is None and (
                link.suffix in (".py", ".ipynb") or holds_torch_code(self.tree.root / link)
            ):
                self.plan.report(link, Code.T005, "This link leads out of the project. Convert what it points to.")

    def _place_shims(self, modules: Modules) -> None:
        plan = self.plan
        needs = {path: result._needs for path, result in plan.results.items() if result._needs}
        if not needs or self.settings.shims == "installed":
            plan.needs_installed_shims = bool(needs)
            return
        plan.shim_files = dict(shim_files(modules.rules, reduce(or_, needs.values())))
        placement = Placement(self.tree, modules, {module_path(path) for path in needs} & modules.summaries.keys())
        plan.shim_folders, plan.helpers = placement.shim_folders(), placement.helpers()
        for amendment in placement.amendments(plan.shim_files):
            self._amend(amendment)

    def _amend(self, amendment: Amendment) -> None:
        path = amendment.path
        result = self.plan.results.get(path, FileResult(path, "unchanged"))
        try:
            data = result._change.new if result._change else (self.tree.root / path).read_bytes()
            change = amendment.apply(data)
        except (OSError, SourceError) as error:
            cause = files.cause_of(error) if isinstance(error, OSError) else error.cause
            self.plan.report(path, Code.T205, f"{amendment.by_hand} It cannot be done for you: {cause}.")
            return
        if change and (path in self._left_alone or result.status == "failed"):
            self.plan.report(path, Code.T205, amendment.by_hand)
        elif change:
            old = result._change.old if result._change else data
            self.plan.results[path] = replace(result, status="converted", _change=change._replace(old=old))
