"""Driving the command, and running what it wrote."""

import contextlib
import io
import json
import os
import textwrap
from typing import NamedTuple

from torch2paddle.cli import main

from .processes import run_python

PLAIN = "import torch\n\nx = torch.cat([a, b], dim=1)\n"
CONVERTED_CALL = "paddle.concat([a, b], axis=1)"
MARKED = "import torch\n\ny = torch.no_such_api(1)\n"

# Importing Paddle takes seconds, so it is done once, and each start gets a fork in the state that Python would give it.
_STARTER = """
import json, os, runpy, sys, traceback
import paddle

del sys.path[0]
for folder, start, *search_path in json.loads(sys.argv[1]):
    if not os.fork():
        try:
            os.chdir(folder)
            is_script = start.endswith(".py")
            sys.path[:0] = [os.path.dirname(os.path.realpath(start)) if is_script else folder, *search_path]
            runpy.run_path(start, run_name="__main__") if is_script else runpy.run_module(start, run_name="__main__")
        except BaseException:
            traceback.print_exc(file=sys.stdout)
        print(end="\\0", flush=True)
        os._exit(0)
    os.wait()
"""


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def command(*arguments):
    """Run `torch2paddle` in this process."""
    out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", newline=""), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
    out.flush()
    return Ran(status, out.buffer.getvalue().decode("utf-8", "surrogateescape"), err.getvalue())


def snapshot(folder):
    """The bytes and mode of every file, and the target of every link."""
    found = {}
    for parent, folders, names in os.walk(folder):
        for path in (type(folder)(parent, name) for name in [*folders, *names]):
            name = path.relative_to(folder).as_posix()
            if path.is_symlink():
                found[name] = os.readlink(path)
            elif path.is_file():
                found[name] = (path.read_bytes(), path.stat().st_mode)
    return found


def outputs_of(starts):
    """What each (working folder, script or module, *search path) prints, with Paddle and without torch."""
    printed = run_python("-c", _STARTER, json.dumps([list(map(str, start)) for start in starts]))
    return [text.strip() for text in printed.split("\0")[:-1]]


def dedented(text):
    return textwrap.dedent(text).lstrip("\n")
