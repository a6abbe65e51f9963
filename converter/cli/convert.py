"""`torch2paddle -i SRC [-o OUT]`."""

from __future__ import annotations

import argparse
import sys

from ..project.convert import DEFAULT_OUTPUT, convert_project
from ..report.terminal import print_report
from ..version import __version__


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="torch2paddle", description="Convert a PyTorch project to PaddlePaddle.")
    parser.add_argument("-i", "--input", required=True, metavar="SRC", help="a file or folder; it is never changed")
    parser.add_argument("-o", "--output", default=DEFAULT_OUTPUT, metavar="OUT", help="a folder (default: %(default)s)")
    parser.add_argument("-V", "--version", action="version", version=f"%(prog)s {__version__}")
    return parser


def run(arguments: list[str]) -> int:
    options = build_parser().parse_args(arguments)
    result = convert_project(options.input, options.output)
    print_report(result, sys.stdout)
    return 0 if result.ok else 1
