"""`torch2paddle weights IN OUT`."""

from __future__ import annotations

import argparse
import importlib
import importlib.util
import sys
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..plain.model_layout import layout_of
from ..shim_sources import SHIM_SOURCES

_FORMATS_SOURCE = SHIM_SOURCES / "_formats" / "__init__.py"
_FORMATS_PACKAGE = "_torch2paddle_formats"


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="torch2paddle weights",
        description="Convert a checkpoint between torch's format (.pt, .pth, .bin, .ckpt, .tar), .safetensors and "
        ".pdparams. Names, shapes and values stay as they are, unless --model is given.",
    )
    parser.add_argument(
        "input", type=Path, metavar="IN", help="a checkpoint, a Hugging Face folder or its index.json; never changed"
    )
    parser.add_argument("output", type=Path, metavar="OUT", help="the file to write; its suffix selects the format")
    parser.add_argument(
        "--key", action="append", default=[], help="convert only this entry, such as state_dict; repeat to go deeper"
    )
    parser.add_argument(
        "--model",
        metavar="FILE.py:EXPRESSION",
        help="a model converted with --plain, such as 'model.py:Net(10)', whose names and layout the .pdparams file "
        "has; this runs the file",
    )
    parser.add_argument("--python", default=sys.executable, help="the interpreter, with Paddle, that builds --model")
    parser.add_argument("--force", action="store_true", help="replace OUT if it exists")
    return parser


def _conversion() -> Any:
    """The shims' format code. Imported as a part of the shims, it would load Paddle."""
    if _FORMATS_PACKAGE not in sys.modules:
        spec = importlib.util.spec_from_file_location(_FORMATS_PACKAGE, _FORMATS_SOURCE)
        assert spec is not None
        sys.modules[_FORMATS_PACKAGE] = importlib.util.module_from_spec(spec)
    return importlib.import_module(f"{_FORMATS_PACKAGE}.conversion")


def run(arguments: list[str]) -> int:
    options = build_parser().parse_args(arguments)
    conversion = _conversion()
    is_of_parts = options.input.is_dir() or options.input.suffix.lower() == conversion.INDEX
    if not (options.input.is_file() or options.input.is_dir()):
        raise UsageError(f"{options.input}: no such file or folder")
    for path in [options.output] if is_of_parts else [options.input, options.output]:
        if path.suffix.lower() not in conversion.FORMATS:
            raise UsageError(f"{path}: the suffix must be one of {', '.join(conversion.FORMATS)}")
    if options.output.exists() and options.output.samefile(options.input):
        raise UsageError(f"{options.output}: the output is the input")
    if options.output.exists() and not options.force:
        raise UsageError(f"{options.output}: the file exists; pass --force to replace it")
    if options.model and [path.suffix.lower() for path in (options.input, options.output)].count(".pdparams") != 1:
        raise UsageError("--model needs a .pdparams file on one side, and another format on the other")
    layout = layout_of(options.model, options.python) if options.model else None
    try:
        summary = conversion.convert(options.input, options.output, options.key, layout)
    except (conversion.CheckpointError, OSError) as error:
        print(f"torch2paddle: error: {error}", file=sys.stderr)
        return 1
    print(f"{options.output}: {summary.count} tensor{'s' * (summary.count != 1)}, {summary.size:,} bytes")
    if summary.metadata_left:
        print(f"The metadata of {options.input} was not carried over: {summary.metadata_left}")
    return 0
