"""From a request to wheels, and from those into an environment or a folder."""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..errors import InstallError
from ..project import files
from ..project.planning import Progress
from ..rules.ruleset import builtin_rules
from .converting import Order, cache_entry, cache_folder, convert_wheel, converter_digest
from .distributions import Distribution, Installed, Wheel
from .environment import Environment
from .pip import NoMatch, Pip
from .policy import Policy, is_build_of_paddle, probing_files
from .request import Request, Wanted
from .resolving import Resolution, Resolver
from .shim_wheel import SHIM_DISTRIBUTION, build_shim_wheel
from .transaction import Transaction
from .wheels import repacked

WHEEL_LIST = "wheels.txt"
_NAME_ITS_SOURCE = "The installed copy is editable or lists no files. Name its folder or archive, or uninstall it."
_UNCHANGED = "unchanged"  # in the cache, for a wheel in which nothing had to be converted


@dataclass
class Outcome:
    wheels: list[Wheel] = field(default_factory=list)  # those that were installed or written
    refused: dict[str, str] = field(default_factory=dict)  # with advice
    notes: list[str] = field(default_factory=list)


@dataclass
class Installer:
    environment: Environment
    request: Request
    paddle_requirement: str
    tell: Callable[[str], None]
    progress: Progress | None = None
    jobs: int = 0
    upgrades: bool = False
    follows_dependencies: bool = True

    def install(self) -> Outcome:
        """Raises InstallError and OSError, after which the environment is as it was."""
        transaction = Transaction(self.environment)
        with transaction.opened(), self._workplace():
            self._pip.on_fetch = lambda wheel: transaction.foresee(wheel, self._pip)
            installed = self.environment.installed
            is_built_by_hand = self.environment.origins["paddle"] and not self._present_paddle
            outcome = self._wheels(installed, None if is_built_by_hand else self._paddle)
            shims = build_shim_wheel(self._scratch, self._policy.rules, names_converter=True)
            if SHIM_DISTRIBUTION not in installed or installed[SHIM_DISTRIBUTION].version != shims.version:
                outcome.wheels.append(shims)
            outcome.notes += self._clashes({**installed, **{wheel.name: wheel for wheel in outcome.wheels}}, outcome)
            if outcome.wheels:
                self.tell(f"Installing into {self.environment.site}")
                transaction.apply(outcome.wheels, self._pip)
        return outcome

    def write_wheels(self, folder: Path) -> Outcome:
        """All that an empty environment needs, and a requirements file that lists it."""
        with self._workplace():
            notes, paddle = [], self._paddle
            if not any(is_build_of_paddle(item.name) for item in self.request.wanted):
                self.tell(f"Fetching {paddle}")
                try:
                    (wheel,) = self._pip.fetch([paddle])
                    paddle = Wanted(wheel.name, location=str(wheel.path))
                except NoMatch:
                    notes.append(f"pip finds no {paddle}, so Paddle is not among the wheels.")
            outcome = self._wheels({}, None if notes else paddle)
            outcome.wheels.append(build_shim_wheel(self._scratch, self._policy.rules, names_converter=False))
            outcome.notes += notes
            for wheel in outcome.wheels:
                files.copy(wheel.path, folder / wheel.path.name)
            lines = ["--no-index", "--find-links .", *sorted(wheel.pin for wheel in outcome.wheels)]
            files.write(folder / WHEEL_LIST, "".join(f"{line}\n" for line in lines).encode())
        return outcome

    @property
    def _paddle(self) -> Wanted:
        """The build that the environment has, or else the one of the settings."""
        present = self._present_paddle
        return Wanted.of(Requirement(f"{present.name}=={present.version}" if present else self.paddle_requirement))

    @property
    def _present_paddle(self) -> Installed | None:
        return next((item for item in self.environment.installed.values() if is_build_of_paddle(item.name)), None)

    @contextlib.contextmanager
    def _workplace(self) -> Iterator[None]:
        with tempfile.TemporaryDirectory(prefix="torch2paddle-", ignore_cleanup_errors=True) as folder:
            self._scratch = Path(folder)
            self._pip = Pip(self.environment, self.request.pip_options, self._scratch)
            self._policy = Policy(builtin_rules(), self.environment.markers)
            with contextlib.closing(self._pip):
                yield

    def _wheels(self, installed: dict[str, Installed], paddle: Wanted | None) -> Outcome:
        markers, policy = self.environment.markers, self._policy
        resolver = Resolver(self._pip, policy, markers, installed, self.tell, self.upgrades, self.follows_dependencies)
        resolution = resolver.resolve(self.request, paddle)
        self._check_hashes(resolution)
        outcome = Outcome([], resolution.refused, list(self.request.notes))
        if left_out := resolution.left_out - resolution.chosen.keys():
            outcome.notes.append(f"Left out, as Paddle and the shims take their place: {', '.join(sorted(left_out))}.")
        modules = policy.tensor_modules([*installed.values(), *resolution.chosen.values()])
        for name, distribution in resolution.chosen.items():
            distribution = _original_if_stale(distribution, resolver)
            is_kept = name in resolution.for_paddle or distribution.conversion
            result = distribution if is_kept else self._for_paddle(distribution, resolution, modules, outcome)
            if isinstance(result, Wheel):
                outcome.wheels.append(result)
            if name in resolution.located and resolution.located[name].is_editable:
                outcome.notes.append(f"{name} is a copy, not editable: run this command again after you change it.")
        return outcome

    def _check_hashes(self, resolution: Resolution) -> None:
        exempt = {item.name for item in (*self.request.wanted, *self.request.constraints) if item.hashes}
        exempt |= resolution.for_paddle | {name for name, item in resolution.located.items() if item.hashes}
        fetched = {name for name, distribution in resolution.chosen.items() if isinstance(distribution, Wheel)}
        if self.request.requires_hashes and fetched - exempt:
            raise InstallError(f"hashes are required, and there is none for {', '.join(sorted(fetched - exempt))}")

    def _for_paddle(
        self, distribution: Distribution, resolution: Resolution, modules: set[str], outcome: Outcome
    ) -> Distribution:
        """The distribution itself if it needs no change."""
        policy, markers = self._policy, self.environment.markers
        gone = {
            name for name in _names(distribution.requirements) if policy.is_left_out(name) or name in resolution.refused
        }
        missed = gone & _names(distribution.requirements_in(markers))
        only: tuple[str, ...] | None = ()
        if not policy.is_neutral(distribution):
            is_user = distribution.top_names & modules or distribution.imports & modules
            only = None if is_user else tuple(probing_files(distribution))
        if only == () and (
            not missed or isinstance(distribution, Installed) and missed <= self.environment.installed.keys()
        ):
            return distribution
        is_published = isinstance(distribution, Wheel) and distribution.name not in resolution.located
        wheel = distribution
        if isinstance(wheel, Installed):
            if wheel.is_editable or not wheel.members:
                outcome.refused[wheel.name] = _NAME_ITS_SOURCE
                return distribution
            wheel = repacked(wheel, self.environment, self._scratch)
        assert isinstance(wheel, Wheel)
        order = Order(wheel, only, tuple(sorted(gone)), tuple(sorted(missed)), is_published)
        return self._converted(order) or distribution

    def _converted(self, order: Order) -> Wheel | None:
        entry = cache_entry(order, cache_folder())
        if (entry / _UNCHANGED).exists():
            return None
        for path in entry.glob("*.whl"):
            with contextlib.suppress(InstallError):  # a damaged one is made again
                if (wheel := Wheel(path)).conversion:
                    self.tell(f"Taking the converted {wheel} from the cache")
                    return wheel
        with contextlib.suppress(OSError):
            entry.mkdir(parents=True, exist_ok=True)
        if not os.access(entry, os.W_OK):
            entry = Path(tempfile.mkdtemp(dir=self._scratch))
        self.tell(f"Converting {order.wheel}")
        result = convert_wheel(order, entry, self._policy.rules, self.jobs, self.progress)
        if result is None:
            (entry / _UNCHANGED).touch()
        return result

    def _clashes(self, afterwards: dict[str, Distribution], outcome: Outcome) -> Iterator[str]:
        """As pip does, tell of other distributions that a new release does not suit."""
        new = {wheel.name: wheel for wheel in outcome.wheels}
        for distribution in afterwards.values():
            for item in distribution.requirements_in(self.environment.markers):
                wheel = new.get(canonicalize_name(item.name))
                if wheel and not item.specifier.contains(wheel.version, prereleases=True):
                    yield f"{distribution} needs {item.name}{item.specifier}, and now has {wheel.version}."


def _original_if_stale(distribution: Distribution, resolver: Resolver) -> Distribution:
    """For what another state of the converter made, the same file again. A mere namesake is not taken."""
    record = distribution.conversion
    if record.get("published_as") and record["converter"] != converter_digest():
        with contextlib.suppress(InstallError):
            if (wheel := resolver.fetch_again(distribution)) and wheel.digest == record["published_as"]:
                return wheel
    return distribution


def _names(requirements: list[Requirement]) -> set[str]:
    return {canonicalize_name(item.name) for item in requirements}
