"""Choosing one release of everything that is required, with torch taken out of every list.

pip's own resolver cannot be told to pass over a dependency, so it is asked for one release at a time.
"""

from __future__ import annotations

import contextlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from operator import and_
from typing import Any, NamedTuple

import resolvelib
from packaging.specifiers import SpecifierSet

from ..errors import InstallError
from .distributions import Distribution, Installed, Wheel
from .pip import BuildNeedsTorch, NoMatch, Pip
from .policy import BUILD_ADVICE, Policy, is_build_of_paddle, is_paddle
from .request import Request, Wanted

_MAX_ROUNDS = 5000


class Key(NamedTuple):
    """An extra is resolved like a distribution of its own, which requires the very same release without it."""

    name: str
    extra: str = ""


class Need(NamedTuple):
    key: Key
    wanted: Wanted


class Choice(NamedTuple):
    key: Key
    distribution: Distribution | None  # None: it is refused, and what requires it has to do without


@dataclass
class Resolution:
    chosen: dict[str, Distribution] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)  # with advice
    left_out: set[str] = field(default_factory=set)
    for_paddle: set[str] = field(default_factory=set)  # Paddle, and all that it requires
    located: dict[str, Wanted] = field(default_factory=dict)  # what comes from a path or a URL


@dataclass
class Resolver(resolvelib.AbstractProvider[Need, Choice, Key]):
    """Prefers what is `installed`, unless its name is among the `upgraded`."""

    pip: Pip
    policy: Policy
    markers: Mapping[str, str]
    installed: Mapping[str, Installed]
    tell: Callable[[str], None]
    upgrades: bool = False
    follows_dependencies: bool = True

    def __post_init__(self) -> None:
        self._fetched: defaultdict[str, list[Wheel]] = defaultdict(list)
        self._built: dict[str, Wheel | None] = {}  # by location
        self._misses: dict[tuple[str, SpecifierSet], NoMatch] = {}
        self._groups: set[tuple[str, ...]] = set()  # that pip was asked for
        self._refusals: dict[str, str] = {}
        self._verdicts: dict[Distribution, str | None] = {}
        self._limits: defaultdict[str, list[Wanted]] = defaultdict(list)
        self._upgraded: set[str] = set()
        self._left_out: set[str] = set()

    def resolve(self, request: Request, paddle: Wanted | None) -> Resolution:
        """`paddle` is added unless the request names a build of it. Raises InstallError."""
        wanted = [self._named(item) for item in request.wanted if self._applies(item)]
        self._upgraded = {item.name for item in wanted if self.upgrades}
        if paddle and not any(is_build_of_paddle(item.name) for item in wanted):
            wanted.append(paddle)
        for item in (*wanted, *filter(self._applies, request.constraints)):
            self._limits[item.name].append(item)
        try:
            result = resolvelib.Resolver(self, resolvelib.BaseReporter()).resolve(self._needs(wanted), _MAX_ROUNDS)
        except resolvelib.ResolutionImpossible as error:
            raise InstallError(self._conflict(error.causes)) from None
        except resolvelib.ResolutionTooDeep:
            raise InstallError("too many releases were tried; narrow the requirements with versions") from None
        resolution = Resolution(left_out=self._left_out)
        for (name, _), (_, distribution) in sorted(result.mapping.items()):
            if distribution is None:
                resolution.refused[name] = self._refusals[name]
            else:
                resolution.chosen[name] = distribution
        pending = [key for key in result.mapping if is_paddle(key.name)]
        for key in pending:
            pending += [child for child in result.graph.iter_children(key) if child and child not in pending]
        resolution.for_paddle = {key.name for key in pending}
        built = {wheel: location for location, wheel in self._built.items()}
        for name, distribution in resolution.chosen.items():
            if isinstance(distribution, Wheel) and distribution in built:
                named = (item for item in self._limits[name] if item.location)
                resolution.located[name] = next(named, Wanted(name, location=built[distribution]))
        return resolution

    def fetch_again(self, distribution: Distribution) -> Wheel | None:
        """The published wheel of a release, if it is still to be had."""
        return self._fetch(Wanted(distribution.name, SpecifierSet(f"=={distribution.version}")))

    def identify(self, requirement_or_candidate: Need | Choice) -> Key:
        return requirement_or_candidate.key

    def get_preference(
        self, identifier: Key, resolutions: Any, candidates: Any, information: Any, backtrack_causes: Any
    ) -> tuple[bool, bool, bool, Key]:
        """First what is pinned, then what has clashed, then what the user named."""
        needs = [found.requirement.wanted for found in information[identifier]]
        is_pinned = any(item.location or any(part.operator == "==" for part in item.specifier) for item in needs)
        has_clashed = any(cause.requirement.key.name == identifier.name for cause in backtrack_causes)
        return not is_pinned, not has_clashed, identifier.name not in self._limits, identifier

    def find_matches(
        self,
        identifier: Key,
        requirements: Mapping[Key, Iterator[Need]],
        incompatibilities: Mapping[Key, Iterator[Choice]],
    ) -> Callable[[], Iterator[Choice]]:
        keys = [key for key in {identifier, Key(identifier.name)} if key in requirements]
        wanted = self._joined([need.wanted for key in keys for need in requirements[key]])
        excluded = [choice.distribution for choice in incompatibilities[identifier]]
        return lambda: (Choice(identifier, found) for found in self._releases(wanted) if found not in excluded)

    def is_satisfied_by(self, requirement: Need, candidate: Choice) -> bool:
        wanted, distribution = requirement.wanted, candidate.distribution
        if distribution and wanted.location and distribution is not self._built.get(wanted.location):
            return False
        return distribution is None or _fits(distribution, wanted)

    def get_dependencies(self, candidate: Choice) -> list[Need]:
        (name, extra), distribution = candidate
        if distribution is None:
            return []
        if isinstance(distribution, Wheel):
            self._fetch_ahead(self._foreseen(distribution, [extra]))
        listed = distribution.requirements_in(self.markers, extra) if self.follows_dependencies else []
        wanted = list(map(Wanted.of, listed))
        if isinstance(distribution, Installed) and is_paddle(name):  # it is not repaired, only kept working
            wanted = [item for item in wanted if item.name in self.installed]
        needs = self._needs(wanted, keeps_cuda=is_paddle(name))
        if self.follows_dependencies and not extra:
            needs += self._needs(filter(self._can_be_had, map(Wanted, self.policy.taken_for_granted(distribution))))
        same_release = Need(Key(name), Wanted(name, SpecifierSet(f"=={distribution.version}")))
        return [same_release, *needs] if extra else needs

    def _can_be_had(self, wanted: Wanted) -> bool:
        return any(self._available(self._joined([wanted])))

    def _applies(self, wanted: Wanted) -> bool:
        return not wanted.marker or wanted.marker.evaluate({**self.markers, "extra": ""})

    def _named(self, wanted: Wanted) -> Wanted:
        if wanted.name:
            return wanted
        wheel = self._build(wanted)
        return replace(wanted, name=wheel.name if wheel else str(wanted))

    def _needs(self, listed: Iterable[Wanted], keeps_cuda: bool = False) -> list[Need]:
        kept = []
        for wanted in listed:
            if self.policy.is_left_out(wanted.name) and not keeps_cuda:
                self._left_out.add(wanted.name)
            else:
                kept.append(wanted)
        self._fetch_ahead(kept)
        return [Need(Key(wanted.name, extra), wanted) for wanted in kept for extra in ("", *sorted(wanted.extras))]

    def _joined(self, needs: Sequence[Wanted]) -> Wanted:
        """One requirement that says what all of these, and the user's for the same name, do."""
        items = [*self._limits.get(needs[0].name, ()), *needs]
        location = next(filter(None, (item.location for item in items)), None)
        hashes = next(filter(None, (item.hashes for item in items)), ())
        specifier = reduce(and_, (item.specifier for item in items))
        return Wanted(needs[0].name, specifier, location=location, hashes=hashes)

    def _releases(self, wanted: Wanted) -> Iterator[Distribution | None]:
        """Best first. None stands for a distribution that cannot work."""
        name = wanted.name
        if advice := self.policy.refusal_of_name(name):
            self._refusals[name] = advice
            yield None
            return
        for distribution in self._available(wanted):
            if advice := self._refusal(distribution) if distribution else BUILD_ADVICE:
                self._refusals[name] = advice
                yield None
                return
            yield distribution

    def _refusal(self, distribution: Distribution) -> str | None:
        if distribution not in self._verdicts:
            self._verdicts[distribution] = self.policy.refusal(distribution)
        return self._verdicts[distribution]

    def _available(self, wanted: Wanted) -> Iterator[Distribution | None]:
        """None stands for a source archive that cannot be built."""
        if wanted.location:
            wheel = self._build(wanted)
            if wheel is None or _fits(wheel, wanted):
                yield wheel
            return
        present = self.installed.get(wanted.name)
        present = present if present and _fits(present, wanted) else None
        if present and wanted.name not in self._upgraded:
            yield present
        try:
            for wheel in self._published(wanted):
                if present and wanted.name in self._upgraded and present.version >= wheel.version:
                    break
                if not present or wheel.version != present.version:
                    yield wheel
        except BuildNeedsTorch:
            yield None
        if present and wanted.name in self._upgraded:
            yield present

    def _published(self, wanted: Wanted) -> Iterator[Wheel]:
        """Those that are here already, and then whatever pip finds once they are ruled out."""
        while True:
            known = [wheel for wheel in self._fetched[wanted.name] if _fits(wheel, wanted)]
            wheel = max(known, key=lambda wheel: wheel.version, default=None) or self._fetch(wanted)
            if wheel is None or not _fits(wheel, wanted):
                return
            yield wheel
            if any(part.operator in ("==", "===") and "*" not in part.version for part in wanted.specifier):
                return
            wanted = replace(wanted, specifier=wanted.specifier & f"!={wheel.version}")

    def _fetch(self, wanted: Wanted) -> Wheel | None:
        if (wanted.name, wanted.specifier) in self._misses:
            return None
        self.tell(f"Fetching {wanted}")
        try:
            (wheel,) = self.pip.fetch([wanted])
        except NoMatch as error:
            self._misses[wanted.name, wanted.specifier] = error
            return None
        self._fetched[wanted.name].append(wheel)
        return wheel

    def _fetch_ahead(self, listed: Sequence[Wanted]) -> None:
        """Starting pip takes longer than most downloads, so each level of dependencies is fetched in one run."""
        while wheels := list(self._fetch_together(listed)):
            extras = {wheel: [e for item in listed if item.name == wheel.name for e in item.extras] for wheel in wheels}
            listed = [item for wheel in wheels for item in self._foreseen(wheel, ["", *extras[wheel]])]

    def _foreseen(self, wheel: Wheel, extras: Sequence[str]) -> list[Wanted]:
        """What will have to be fetched if this release is chosen."""
        if not self.follows_dependencies or self._refusal(wheel):
            return []
        listed = [Wanted.of(item) for extra in extras for item in wheel.requirements_in(self.markers, extra)]
        listed += map(Wanted, self.policy.taken_for_granted(wheel))
        return [item for item in listed if is_paddle(wheel.name) or not self.policy.is_left_out(item.name)]

    def _fetch_together(self, listed: Sequence[Wanted]) -> Iterator[Wheel]:
        """If one of them fails, each is fetched alone later."""
        names = {item.name for item in listed if not self.policy.refusal_of_name(item.name)}
        joined = [self._joined([item for item in listed if item.name == name]) for name in sorted(names)]
        missing = [item for item in joined if not (item.location or self._is_at_hand(item))]
        for group in ([item for item in missing if item.hashes], [item for item in missing if not item.hashes]):
            if len(group) > 1 and (asked := tuple(map(str, group))) not in self._groups:
                self._groups.add(asked)
                self.tell(f"Fetching {', '.join(item.name for item in group)}")
                with contextlib.suppress(InstallError):
                    for wheel in self.pip.fetch(group):
                        self._fetched[wheel.name].append(wheel)
                        yield wheel

    def _is_at_hand(self, wanted: Wanted) -> bool:
        present = [self.installed[wanted.name]] if wanted.name in self.installed.keys() - self._upgraded else []
        return any(_fits(found, wanted) for found in (*present, *self._fetched[wanted.name]))

    def _build(self, wanted: Wanted) -> Wheel | None:
        assert wanted.location
        if wanted.location not in self._built:
            self.tell(f"Fetching {wanted.name or wanted.location.rpartition('@')[2]}")
            try:
                (self._built[wanted.location],) = self.pip.fetch([wanted])
            except BuildNeedsTorch:
                self._built[wanted.location] = None
        if (wheel := self._built[wanted.location]) and wanted.name not in ("", wheel.name):
            raise InstallError(f"what is named {wanted.name} builds into {wheel}")
        return wheel

    def _conflict(self, causes: Iterable[Any]) -> str:
        lines, misses = ["no releases fit these requirements:"], []
        for need, parent in causes:
            lines.append(f"  {parent.distribution if parent else 'The request'} needs {need.wanted}")
            lines += [f"  The request needs {item}" for item in self._limits.get(need.key.name, ()) if item.specifier]
            misses += [str(error) for (name, _), error in self._misses.items() if name == need.key.name]
        return "\n".join([*dict.fromkeys(lines), *misses[:1]])


def _fits(distribution: Distribution, wanted: Wanted) -> bool:
    return wanted.specifier.contains(distribution.version, prereleases=True)
