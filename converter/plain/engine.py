"""Convert the text of one module to plain Paddle, and find its facts."""

from __future__ import annotations

import re
from dataclasses import replace

from ..analysis.names import Names
from ..report.results import Conversion, ShimNeeds
from ..rewrite.engine import rewrite
from ..rewrite.registry import plain_handlers_for
from . import syntax  # noqa: F401  (registers the handlers)
from .context import PlainContext

_IMPORT_OF_SHIMS = re.compile(r"\b(import|from) paddle_shims\b")


def rewrite_plainly(names: Names, shown_path: str) -> Conversion:
    text = names.scopes.source.text
    handlers = plain_handlers_for(text, names.modules.handles_tensors(names.file))
    conversion, context = rewrite(PlainContext, names, shown_path, handlers)
    needs = ShimNeeds(frozenset(context.naming.packages), frozenset(context.naming.adapters))
    needs_shims = conversion.code != text and _IMPORT_OF_SHIMS.search(conversion.code)
    return replace(conversion, _needs=needs if needs_shims else None, _facts=context.survey.run())
