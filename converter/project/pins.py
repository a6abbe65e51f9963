"""Versions that a project asks for, and with which Paddle or the shims cannot be installed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from packaging.specifiers import InvalidSpecifier, SpecifierSet

_POSSIBLE = {
    "python": ([f"3.{minor}.{patch}" for minor in range(10, 14) for patch in range(30)], "Python 3.10 to 3.13"),
    "protobuf": (["3.20.2", "3.20.3", "99"], "protobuf 3.20.2 or newer"),
    "numpy": (["1.21.0", "1.21.6", "99"], "numpy 1.21 or newer"),
}
_PIN = re.compile(
    r"""(?<![\w.-])(?:requires-)?(python|protobuf|numpy)(?:_requires)?"""
    r"""(?:[ \t]*=[ \t]*(?=["'<>~=^])["']?|[ \t]*(?=[<>=~!]))((?:[ \t]*(?:[<>=~!^]=?|,)?[ \t]*\d[\d.*]*,?)+)"""
)
_CLAUSE = re.compile(r"([<>=~!^]*)[ \t]*(\d[\d.*]*)")


def _specifier(operator: str, version: str) -> str:
    """In pip's spelling, from conda's or Poetry's."""
    version = version.rstrip(".")
    if operator == "^":
        return f">={version},=={version.partition('.')[0]}.*"
    if operator in ("", "=", "~") or (operator == "==" and version.count(".") == 1):
        return f"=={'.'.join(version.rstrip('.*').split('.')[: 2 if operator == '~' else 3])}.*"
    return operator + version


def unmet_pins(text: str) -> Iterator[tuple[int, str]]:
    """The offset of each, with what Paddle needs."""
    for pin in _PIN.finditer(text):
        known, needed = _POSSIBLE[pin[1]]
        clauses = _CLAUSE.findall(pin[2])
        try:
            wanted = SpecifierSet(",".join(_specifier(*clause) for clause in clauses))
        except InvalidSpecifier:
            continue
        named = [f"{version.rstrip('.*')}{last}" for _, version in clauses for last in ("", ".1")]
        newer = SpecifierSet(f">={known[0]}").filter(named) if pin[1] != "python" else ()
        if not any(map(wanted.contains, (*known, *newer))):
            yield pin.start(), needed
