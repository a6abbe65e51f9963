"""The arguments of the converting command. PaConvert's spellings are accepted too."""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from ..project.convert import DEFAULT_OUTPUT
from ..project.settings import SHIM_MODES
from ..version import __version__
from . import COMMANDS

REPORT_SUFFIXES = (".json", ".sarif", ".html")
_USAGE = """%(prog)s -i SRC [-o OUT] [options]
       %(prog)s (--in-place | --diff | --check) PATH... [options]
       %(prog)s COMMAND ..."""
_EXIT_STATUS = "exit status: 0 nothing is left to do, 1 something is (or --in-place changed a file), 2 wrong usage"
# A comma separates patterns, unless it stands in a count such as {1,3} or in a class.
_PATTERN = re.compile(r"(?:\\.|\{\d*,\d*\}|\[[^\]]*\]|[^,])+")


def build_parser() -> argparse.ArgumentParser:
    commands = "".join(f"  {name:10}{purpose}\n" for name, purpose in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog="torch2paddle",
        usage=_USAGE,
        description="Convert a PyTorch project to PaddlePaddle.",
        epilog=f"commands:\n{commands}\n{_EXIT_STATUS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders for --in-place, --diff and --check")
    parser.add_argument("-V", "--version", action="version", version=f"%(prog)s {__version__}")

    add = parser.add_argument_group("what to do").add_argument
    add("-i", "--input", "--in_dir", metavar="SRC", help="a file or folder to convert; it is never changed")
    add(
        "-o", "--output", "--out_dir", metavar="OUT", help=f"a folder (default: {DEFAULT_OUTPUT}), or a file for a file"
    )
    add("--in-place", action="store_true", help="convert the files where they stand")
    add("--diff", action="store_true", help="print what --in-place would change; write nothing")
    add("--check", action="store_true", help="exit with 1 if torch code or marks remain; write nothing")

    add = parser.add_argument_group("how").add_argument
    add("-e", "--exclude", action="extend", type=_PATTERN.findall, default=[], metavar="REGEX,...",
        help="leave paths that match unconverted")  # fmt: skip
    add("--exclude-packages", "--exclude_packages", action="extend", type=_names, default=[], metavar="NAME,...",
        help="leave the uses of these packages, such as torchvision, as they are")  # fmt: skip
    add("--rules", action="append", default=[], metavar="FILE", help="a JSON file of your own rules")
    add(
        "-j",
        "--jobs",
        type=process_count,
        default=0,
        metavar="N",
        help="processes (default: all cores for a large project)",
    )
    add("--force", action="store_true", help="overwrite hand edits in an earlier output")
    add("--overwrite", action="append", default=[], metavar="FILE", help="the same, for this file of the output alone")
    add("--plain", action=argparse.BooleanOptionalAction, help="write ordinary Paddle code, with few or no shims")
    add("--shims", choices=SHIM_MODES, help="copy them into the output (default), or rely on `torch2paddle install`")
    add("--link", action="append", default=[], metavar="DIR", help="link to this folder of SRC instead of copying it")
    add("--allow-marks", action="store_true", help="do not exit with 1 only because something is left to do by hand")

    add = parser.add_argument_group("what to tell").add_argument
    add(
        "--report",
        action="append",
        type=_report,
        default=[],
        metavar="FILE",
        help="write a .json, .sarif or .html report",
    )
    add("--show-all-api", "--show_all_api", action="store_true", help="list the APIs in use, and what became of them")
    add("--show-unsupported-api", "--show_unsupport_api", action="store_true", help="list the APIs that are marked")
    add("--log-level", "--log_level", type=str.upper, choices=("WARNING", "INFO", "DEBUG"), default="INFO",
        help="WARNING: only diagnostics; DEBUG: also every file and use")  # fmt: skip
    add("--log-file", "--log_dir", metavar="FILE", help="also write what is printed to this file, or into this folder")

    add = parser.add_argument_group("for PaConvert's command lines").add_argument
    add("--no_format", action="store_true", help="has no effect: code is never reformatted")
    add("--run_check", action="store_true", help="convert a small sample, to check the installation")
    return parser


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    """Exits with status 2 on wrong usage. For --in-place, --diff and --check, `paths` takes in SRC."""
    parser = build_parser()
    options = parser.parse_intermixed_args(arguments)
    if options.in_place and (options.diff or options.check):
        parser.error("--diff and --check write nothing, so they cannot go with --in-place")
    if options.in_place or options.diff or options.check:
        if options.link:
            parser.error("--link is for -i: the other modes copy nothing")
        if options.output is not None:
            parser.error("-o cannot go with --in-place, --diff or --check")
        if options.in_place and options.input is not None:
            parser.error("SRC is never changed: write --in-place PATH without -i")
        options.paths += [options.input] * (options.input is not None)
        if not options.paths:
            parser.error("name a file or a folder, such as `.`")
    elif options.paths:
        parser.error(
            f"{options.paths[0]} is not a command; to convert it, write -i, --in-place, --diff or --check first"
        )
    elif options.input is None and not options.run_check:
        parser.error("name what to convert: -i SRC, or --in-place, --diff or --check with paths")
    if "" in (options.input, options.output, *options.paths):
        parser.error("a path is empty")
    return options


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def process_count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text} is not a number of processes")
    return int(text)


def _report(text: str) -> Path:
    if Path(text).suffix.lower() not in REPORT_SUFFIXES:
        raise argparse.ArgumentTypeError(f"{text}: the name must end in {', '.join(REPORT_SUFFIXES)}")
    return Path(text)
