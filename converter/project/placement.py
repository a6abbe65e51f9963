"""Where `paddle_shims` goes, so that the output runs from any directory, survives a move and builds into a wheel."""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path, PurePath

from ..analysis.modules import Modules
from .packages import LOADER, Amendment, Distribution, find_distributions, loading_shims
from .shim_package import OPTIONAL_PACKAGES, write_shims
from .tree import SHIMS, Tree

__all__ = ["OPTIONAL_PACKAGES", "SIGNATURE", "Placement", "write_shims"]

SIGNATURE = "Written by torch2paddle."
_FORWARDER = f'''"""Lets scripts in this folder import the project's `paddle_shims`. {SIGNATURE}"""

import importlib.util
import os
import sys

_source = os.path.join(os.path.dirname(os.path.realpath(__file__)), "{{location}}", "__init__.py")
_spec = importlib.util.spec_from_file_location(__name__, os.path.normpath(_source))
sys.modules[__name__] = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(sys.modules[__name__])
'''
_LOADER = f'''"""Lets `import paddle_shims` find the copy that comes with this package. {SIGNATURE}

All converted packages in a process share one `paddle_shims`, so their classes and pickles agree. A part that the
first copy lacks is found in the next.
"""

import os
import sys
from importlib.machinery import PathFinder

_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "{{location}}")


class _Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        parts = name.split(".")
        if parts[0] != "paddle_shims":
            return None
        return PathFinder.find_spec(name, [os.path.normpath(os.path.join(_FOLDER, *parts[:-1]))])


sys.meta_path.append(_Finder)
'''
_ROOT = Path()


class Placement:
    """`users` are the modules that this run makes import the shims. A *home* is a folder that holds a copy."""

    def __init__(self, tree: Tree, modules: Modules, users: Collection[PurePath]) -> None:
        self._root, self._modules = tree.root, modules
        self._distributions = find_distributions(tree.root, tree.files)
        self._earlier = {folder.parent for folder in tree.folders if folder.name == SHIMS}
        earlier_users = (
            f for f, summary in modules.summaries.items() if any(i.module == SHIMS for i in summary.imports)
        )
        self._users = sorted({*users, *earlier_users})
        self._packages = {user: package for user in self._users if (package := self._shipped_package(user))}
        self._home_of_package = self._choose_homes()
        self._loose = [user for user in self._users if user not in self._packages]
        self._shipped_loose = {folder: found for user in self._loose for folder, found in self._import_root(user)}
        self._homes = {*self._home_of_package.values(), *self._shipped_loose, *self._earlier}
        if not self._homes or any(self._home_near(Path(user.parent)) is None for user in self._loose):
            self._homes.add(_ROOT)

    def shim_folders(self) -> list[Path]:
        return [home / SHIMS for home in sorted(self._homes)]

    def helpers(self) -> dict[Path, bytes]:
        """The forwarders beside scripts, and the loaders in packages."""
        texts = {
            package / f"{LOADER}.py": _LOADER.format(location=_relative(home, package))
            for package, home in self._home_of_package.items()
        }
        for folder in sorted(self._starting_folders() - self._homes):
            home = self._home_near(folder) or min(self._homes)
            texts[folder / f"{SHIMS}.py"] = _FORWARDER.format(location=_relative(home / SHIMS, folder))
        return {path: text.encode() for path, text in texts.items()}

    def amendments(self, shim_files: Collection[Path]) -> Iterator[Amendment]:
        inside = {path.parts[:-1] for path in shim_files}
        inner = {".".join((SHIMS, *parts)) for parts in inside}
        for package, home in self._home_of_package.items():
            yield loading_shims(package)
            if package == home and (distribution := self._distribution_of(package)):
                name = ".".join(home.relative_to(distribution.folder).parts).removeprefix("src.")
                for anchor in dict.fromkeys((name, home.name)):
                    yield from distribution.listing(anchor, {f"{anchor}.{package}" for package in inner})
        folders = {name for parts in inside for name in parts}
        for home in sorted({*self._home_of_package.values(), *self._shipped_loose}):
            if distribution := self._distribution_of(home / SHIMS):
                yield from distribution.ignoring(self._root, folders)
        for folder, distribution in self._shipped_loose.items():
            is_discovered = folder != distribution.folder  # whatever is in `src` is found
            yield from distribution.listing(None, inner) if is_discovered else distribution.listing_top_level(inner)

    def _is_package(self, folder: PurePath) -> bool:
        return folder / "__init__.py" in self._modules.summaries

    def _distribution_of(self, path: PurePath) -> Distribution | None:
        return next((self._distributions[folder] for folder in path.parents if folder in self._distributions), None)

    def _shipped_package(self, user: PurePath) -> Path | None:
        """The outermost package around a module, if that is going to be imported from elsewhere."""
        distribution = self._distribution_of(user)
        if distribution is None:
            return _ROOT if self._is_package(_ROOT) else None
        inside = user.relative_to(distribution.folder)
        package = next((f for f in reversed(inside.parents[:-1]) if self._is_package(distribution.folder / f)), None)
        if package is None:
            return None
        is_shipped = package.parts[0] == "src" or package.name in distribution.names
        return distribution.folder / package if is_shipped or distribution.ships(package.parts[0]) else None

    def _choose_homes(self) -> dict[Path, Path]:
        """Packages that are installed side by side share the copy in the main one."""
        counts = Counter(self._packages.values())
        siblings: defaultdict[PurePath, list[Path]] = defaultdict(list)
        for package in sorted(counts):
            siblings[package.parent].append(package)

        def rank(package: Path) -> tuple[bool, bool, int]:
            distribution = self._distribution_of(package)
            return package in self._earlier, bool(distribution and package.name in distribution.names), counts[package]

        return {package: max(group, key=rank) for group in siblings.values() for package in group}

    def _import_root(self, user: PurePath) -> Iterator[tuple[Path, Distribution]]:
        """For a module that is shipped with no `__init__.py` above it, the folder from which it is imported."""
        if distribution := self._distribution_of(user):
            top = user.relative_to(distribution.folder).parts[0]
            if top == "src" and user.name != "__main__.py":
                yield distribution.folder / top, distribution
            elif top.removesuffix(".py").lower() in distribution.names:
                yield distribution.folder, distribution

    def _home_near(self, folder: Path) -> Path | None:
        """The nearest copy above a folder, or else one in its own distribution."""
        above = next((home for home in (folder, *folder.parents) if home in self._homes), None)
        distribution = self._distribution_of(folder / SHIMS)
        if above or distribution is None:
            return above
        return min((home for home in self._homes if self._distribution_of(home / SHIMS) is distribution), default=None)

    def _starting_folders(self) -> set[Path]:
        """Python looks for imports beside the script, so each folder that a run can start from needs a way."""
        summaries = self._modules.summaries
        needing = self._modules.importers_of(self._loose) | self._packages.keys()
        starts = {file.parent for file in needing if summaries[file].is_script or not self._is_package(file.parent)}
        for user in self._loose:  # the folder from which its outermost package is imported
            starts.add(next((folder for folder in user.parents if not self._is_package(folder)), _ROOT))
        if self._loose:
            starts.add(_ROOT if _ROOT in self._homes or _ROOT in self._distributions else min(self._homes))
        return set(map(Path, starts))


def _relative(target: PurePath, start: PurePath) -> str:
    return posixpath.relpath(f"/{target.as_posix()}", f"/{start.as_posix()}")
