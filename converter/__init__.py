"""Convert PyTorch source code to PaddlePaddle. The names in `__all__` are the public API."""

from .errors import RuleError, SourceError, UsageError
from .project.convert import convert_in_place, convert_project, convert_source
from .report.results import Conversion, Diagnostic, FileResult, ProjectResult, Use
from .version import __version__

__all__ = [
    "Conversion",
    "Diagnostic",
    "FileResult",
    "ProjectResult",
    "RuleError",
    "SourceError",
    "UsageError",
    "Use",
    "__version__",
    "convert_in_place",
    "convert_project",
    "convert_source",
]
