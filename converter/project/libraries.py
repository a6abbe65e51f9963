"""Recognising the libraries of a project by its requirements and by what is installed, and naming their releases."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from ..analysis.known import DATA_MODULES
from ..analysis.libraries import Libraries, Library, normalised
from ..analysis.modules import PADDLE_MODULES
from ..errors import SourceError
from ..rules.ruleset import RuleSet
from . import files, manifests, notices
from .decoding import decode_text
from .manifests.requirement import package_of
from .site_packages import SitePackages
from .tree import Tree

_NO_LIBRARIES = sys.stdlib_module_names | DATA_MODULES | {*PADDLE_MODULES, "torch2paddle"}
_REQUIREMENT = re.compile(
    r"\s*(?:-e\s+)?(?:(?P<url>\w+\+\w+://[^\s#]+)#egg=(?P<egg>[\w.-]+)"
    r"|(?P<name>[A-Za-z][\w.-]*)(?![\w.:/+-])\s*(?P<rest>(?:\[[\w\s,.-]*\])?\s*(?:@\s*\S+|(?:[<>~!=]=|[<>])[^;#\\]*)?))"
)
_TORCH_IN_NAME = re.compile(r"^(?:py)?torch-|-(?:py)?torch$")
_COMPILED_VIA = re.compile(r"^([\w.-]+)==.*\n(?:[ \t]+--hash.*\n)*((?:[ \t]+#.*\n)+)", re.MULTILINE)
_SIZE_LIMIT = 8 * files.MEGABYTE


class ProjectLibraries(Libraries):
    """`manifest_paths` are the files that can list requirements. `left_alone` names modules to pass over."""

    def __init__(self, rules: RuleSet, tree: Tree, manifest_paths: list[Path], left_alone: Collection[str]) -> None:
        super().__init__(rules)
        self._root, self._manifest_paths, self._left_alone = tree.root, manifest_paths, left_alone
        self._site = SitePackages(tree.root)
        self._verdicts: dict[str, bool] = {}

    def needed(self, imported: Iterable[Library]) -> tuple[Library, ...]:
        """What there is to install: these, and the listed libraries that no file imports by name."""
        found = {_name_of(library.requirement): library for library in imported if library.requirement}
        if not all(library.is_optional for library in found.values()):
            for name, requirement in self._listed.items():
                if self._is_built_on_torch(name) and not self._is_refused(name) and self._is_wanted(name):
                    found.setdefault(name, Library(name, requirement))
        return tuple(found.values())

    def _find(self, module: str) -> Library | None:
        top = module.partition(".")[0]
        if top in _NO_LIBRARIES or top in self._left_alone:
            return None
        known = super()._find(module)
        if known and not known.requirement:
            return known
        if (not known or known.is_guess) and os.path.exists(self._root / f"{top}.py"):  # beside a lone file
            return None
        release = self._site.release_of(top)
        spellings = (release and release.name, known and normalised(known.requirement or ""), normalised(top))
        listed = next((name for name in spellings if name in self._listed), None) or self._listed_as(top)
        name = listed or (release and release.name)
        if not name:
            return known
        if not (known or self._is_built_on_torch(name) or (release and self._site.loads_torch(top))):
            return None
        requirement = self._listed.get(name, name)
        if release and release.name == requirement:
            requirement = release.requirement
        return Library(known.module if known else top, requirement, is_optional=bool(known and known.is_optional))

    def _listed_as(self, module: str) -> str | None:
        """`open-clip-torch` is imported as `open_clip`."""
        return next((name for name in self._listed if _TORCH_IN_NAME.sub("", name) == normalised(module)), None)

    def _is_wanted(self, name: str) -> bool:
        return name not in {*map(normalised, (*self._left_alone, *self.rules.top_names)), "torch2paddle"}

    def _is_refused(self, name: str) -> bool:
        rule = self.rules.library(name.replace("-", "_"))
        return bool(rule and rule.unsupported) or package_of(name) is not None

    def _is_built_on_torch(self, name: str) -> bool:
        if name not in self._verdicts:
            self._verdicts[name] = False  # ends a cycle
            required = self._site.requirements_of(name) | self._locked[name]
            is_known = ("torch" in name and name != "torch2paddle") or name in self._named_by_rules
            self._verdicts[name] = is_known or any(map(self._is_built_on_torch, sorted(required)))
        return self._verdicts[name]

    @cached_property
    def _named_by_rules(self) -> set[str]:
        rules = filter(None, map(self.rules.library, self.rules.libraries))
        return {normalised(rule.distribution or rule.name) for rule in rules if not (rule.optional or "." in rule.name)}

    @cached_property
    def _listed(self) -> dict[str, str]:
        """The project's requirements by name, without conditions and hashes. Files near the root win."""
        found: dict[str, str] = {}
        for path, text in self._texts(manifests.format_of):
            with contextlib.suppress(SourceError):  # reported with the file
                listings = [listing for listing in manifests.listings(path, text) if listing.role == "requirements"]
                for match in filter(None, (_REQUIREMENT.match(i.value) for listing in listings for i in listing.items)):
                    name = normalised(match["name"] or match["egg"])
                    rest = f"@{match['url']}" if match["url"] else "".join(match["rest"].partition(" --")[0].split())
                    found.setdefault(name, name + rest.replace("@", " @ ", 1))
        return found

    @cached_property
    def _locked(self) -> defaultdict[str, set[str]]:
        """What each distribution requires, by lock files and the `# via` comments of compiled requirements."""
        required = defaultdict(set)
        for _, text in self._texts(lambda path: manifests.format_of(path) == "pip"):
            for name, comments in _COMPILED_VIA.findall(text.replace("\r\n", "\n") + "\n"):
                for user in re.findall(r"(?<=\s)[\w.-]+(?=[\s,])", comments):
                    required[normalised(user)].add(normalised(name))
        for _, text in self._texts(notices.is_lock_file):
            from .manifests.toml import loads

            with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):
                for package in loads(text)["package"]:
                    listed = package.get("dependencies", ())
                    for item in listed:
                        if not (isinstance(listed, dict) and "'optional': True" in str(listed[item])):
                            name = item["name"] if isinstance(item, dict) else re.split(r"[^\w.-]", item)[0]
                            required[normalised(package["name"])].add(normalised(name))
        return required

    def _texts(self, is_wanted: Callable[[Path], object]) -> Iterator[tuple[Path, str]]:
        for path in sorted(filter(is_wanted, self._manifest_paths), key=lambda path: (len(path.parts), path)):
            if path.suffix not in (".yml", ".yaml") or "env" in path.name or "conda" in path.name:
                with contextlib.suppress(OSError, SourceError):
                    yield path, decode_text(files.read(self._root / path, _SIZE_LIMIT)).text


def _name_of(requirement: str) -> str:
    found = _REQUIREMENT.match(requirement)
    return normalised(found["name"] or found["egg"]) if found else requirement
