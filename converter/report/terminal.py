"""The plain-text report."""

from collections import Counter
from typing import TextIO

from .results import ProjectResult


def print_report(result: ProjectResult, stream: TextIO) -> None:
    for diagnostic in result.diagnostics:
        print(diagnostic, file=stream)
    files = Counter(file.status for file in result.files)
    uses = ", ".join(f"{count} {fate}" for fate, count in result.counts.items())
    print(
        f"Files: {files['converted']} converted, {files['unchanged']} unchanged, {files['failed']} failed", file=stream
    )
    print(f"Uses of torch: {uses}", file=stream)
    print(f"Output: {result.output}", file=stream)
