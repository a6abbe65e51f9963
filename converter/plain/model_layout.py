"""Asking a child process how a plain model names and lays out its state."""

from __future__ import annotations

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from ..errors import UsageError

SECONDS = 600
_SCRIPT = Path(__file__).with_name("describe_model.py")


def layout_of(model: str, python: str) -> list[dict[str, Any]]:
    """`model` is `FILE.py:EXPRESSION`. Raises UsageError."""
    stem, found, expression = model.partition(".py:")
    file = Path(f"{stem}.py")
    if not found or not expression.strip():
        raise UsageError(f"--model {model}: give a file and an expression, as in 'model.py:Net(10)'")
    if not file.is_file():
        raise UsageError(f"{file}: no such file")
    with tempfile.TemporaryDirectory() as folder:
        answer = Path(folder, "layout.json")
        command = [python, str(_SCRIPT), str(file), expression, str(answer)]
        try:
            run = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=SECONDS)
        except subprocess.TimeoutExpired:
            raise UsageError(f"{file}: {expression} was not built within {SECONDS} seconds") from None
        except OSError as error:
            raise UsageError(f"{python}: {error.strerror}") from None
        if not answer.exists():
            cause = run.stderr.decode(errors="replace").strip().splitlines()[-1:] or [f"status {run.returncode}"]
            raise UsageError(f"{file}: cannot build {expression}: {cause[0]}")
        entries: list[dict[str, Any]] = json.loads(answer.read_bytes())
        return entries
