"""The `torch2paddle` command."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from ..errors import UsageError
from . import convert

EXIT_USAGE = 2


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 0: nothing is left to do. 1: marks remain, or a file was not converted. 2: wrong usage."""
    try:
        return convert.run(list(sys.argv[1:] if argv is None else argv))
    except UsageError as error:
        print(f"torch2paddle: error: {error}", file=sys.stderr)
        return EXIT_USAGE
