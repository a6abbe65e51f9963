"""Uses of torch outside Python that the converter reports but does not change."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import PurePath

from ..analysis.skipping import SKIP_FILE, SKIP_LINE
from ..analysis.source import LINE_END
from ..report.codes import Code
from ..report.results import Diagnostic, ShimNeeds, joined_needs
from ..rules.ruleset import RuleSet
from .tree import SHIMS

Notice = tuple[int, Code, str]  # offset within the line, code, message

_SCRIPT_SUFFIXES = frozenset({".sh", ".bash", ".zsh", ".slurm", ".sbatch", ".pbs", ".bat", ".cmd", ".ps1", ".mk"})
_SCRIPT_NAMES = re.compile(r"dockerfile|containerfile|^(gnu)?makefile$|^justfile$")
_CONFIG_SUFFIXES = frozenset({".yaml", ".yml", ".json", ".jsonnet", ".toml", ".cfg", ".ini", ".gin"})
_LOCK_FILES = frozenset({"poetry.lock", "uv.lock", "pdm.lock", "pylock.toml", "Pipfile.lock"})
_LOCKED = re.compile(r'^name = "torch"|"torch": \{', re.MULTILINE)
_LAUNCH = "Write `python -m paddle_shims.distributed.{}` in its place, with the same options{}."
_COMMANDS = (
    (
        re.compile(r"(?<![\w.-])torchrun(?![\w./-])|\btorch\.distributed\.run\b"),
        Code.T202,
        _LAUNCH.format("run", "; or `torch2paddle run`"),
    ),
    (re.compile(r"\btorch\.distributed\.launch\b"), Code.T202, _LAUNCH.format("launch", "")),
    (
        re.compile(r"(?:^\s*FROM\s+(?:--\S+\s+)*|\bimage:\s*|\bdocker\s+(?:run|pull)\s.*?)(\S*pytorch[/:]\S+)", re.I),
        Code.T203,
        "This image brings torch. Use a `paddlepaddle/paddle` image, or install Paddle in a Python image.",
    ),
    (
        re.compile(r"\b(?:pip3?|conda|mamba|micromamba|uv|poetry)\b.*?\b(?:install|add|create)\b"
                   r".*?(?<!-c)(?<!-n)[\s\"'](torch|torchvision|pytorch)(?![\w./-])"),
        Code.T203,
        "This installs torch. Install `paddlepaddle` instead, or `paddlepaddle-gpu` from Paddle's own index.",
    ),
)  # fmt: skip
_DOTTED_NAME = re.compile(r"(?<![\w./-])(?:torch|torchvision)(?:\.[A-Za-z_]\w*)+(?![\w/-])")
_KEY_OF_A_FILE = re.compile(r"""(?:file|filename|log|output|dir)["']?\s*[:=]\s*["']?$""")  # `file: torch.log`
# A report of an earlier run, or a rule file.
_OWN_DOCUMENT = re.compile(r'"torch2paddle"[:,]|"rules"\s*:\s*\{\s*"[\w.]+"\s*:\s*\{')
_COMMENT = re.compile(r"(?:^|\s)#.*")


def is_scanned(path: PurePath) -> bool:
    return path.suffix in _SCRIPT_SUFFIXES | _CONFIG_SUFFIXES or bool(_SCRIPT_NAMES.search(path.name.lower()))


def is_lock_file(path: PurePath) -> bool:
    return path.name in _LOCK_FILES


def lock_notices(text: str, shown: str) -> list[Diagnostic]:
    if not (found := _LOCKED.search(text)):
        return []
    line = len(LINE_END.findall(text, 0, found.start())) + 1
    return [Diagnostic(shown, line, 1, Code.T201.name, "This file still locks torch. Generate it again.")]


def command_notices(line: str) -> Iterator[Notice]:
    """For a line of a shell script or a Dockerfile."""
    if "torch" not in line or SKIP_LINE.search(line):
        return
    for pattern, code, message in _COMMANDS:
        if found := pattern.search(_COMMENT.sub("", line)):
            yield found.start(found.lastindex or 0), code, message


def find_notices(text: str, path: PurePath, shown: str, rules: RuleSet) -> tuple[list[Diagnostic], ShimNeeds | None]:
    """Also gives what the shims must hold for the advice to work."""
    diagnostics: list[Diagnostic] = []
    needs: ShimNeeds | None = None
    if SKIP_FILE.search(text) or (path.suffix == ".json" and _OWN_DOCUMENT.search(text)):
        return diagnostics, needs
    command = ""  # the earlier lines of one that is continued by backslashes
    for number, line in enumerate(LINE_END.split(text), 1):
        notices = [notice for notice in command_notices(command + line) if notice[0] >= len(command)]
        diagnostics += [Diagnostic(shown, number, at - len(command) + 1, kind.name, text) for at, kind, text in notices]
        command = f"{command}{line[:-1]} " if line.endswith("\\") and len(command) < 10_000 else ""
        if path.suffix not in _CONFIG_SUFFIXES or notices or SKIP_LINE.search(line):
            continue
        for found in _DOTTED_NAME.finditer(_COMMENT.sub("", line)):
            if not _KEY_OF_A_FILE.search(line, 0, found.start()) and (advice := advice_for_name(found[0], rules)):
                diagnostics.append(Diagnostic(shown, number, found.start() + 1, Code.T204.name, advice[0], found[0]))
                needs = joined_needs([needs, advice[1]])
    return diagnostics, needs


def advice_for_name(name: str, rules: RuleSet) -> tuple[str, ShimNeeds | None] | None:
    rule = rules.get(name)
    if rule is None or rule.unsupported:
        is_class = rules.covers(name) and name.rpartition(".")[2][0].isupper()
        advice = rule.unsupported if rule else "Name Paddle's counterpart."
        return (f"{name} has no conversion. {advice}", None) if rule or is_class else None
    root, _, rest = rules.value(rule).partition(".")
    if root != "shims":
        return f"Write `{root}.{rest}` for {name}.", None
    needs = ShimNeeds(frozenset({rest.partition(".")[0]}), frozenset(() if rule.shim else {rule.owner}))
    return f"Write `{SHIMS}.{rest}` for {name}.", needs
