"""Where the source of `paddle_shims` lies: inside an installed torch2paddle, and beside the converter in a clone."""

from pathlib import Path

_INSTALLED = Path(__file__).resolve().with_name("shims")
SHIM_SOURCES = _INSTALLED if (_INSTALLED / "__init__.py").is_file() else _INSTALLED.parents[1] / "paddle_shims"


def is_shim_module(parts: list[str]) -> bool:
    """Whether these names after `paddle_shims` lead to a module or a package that is written out, not generated."""
    path = SHIM_SOURCES.joinpath(*parts)
    return path.is_dir() or path.with_suffix(".py").is_file()
