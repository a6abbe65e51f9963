"""Running `torch2paddle verify` on a program and its conversion."""

import contextlib
import io
import shutil
from pathlib import Path
from typing import NamedTuple

from torch2paddle import convert_project
from torch2paddle.cli import main

from .processes import write_project

PROGRAMS = Path(__file__).parents[1] / "verify" / "programs"


class Run(NamedTuple):
    status: int
    text: str

    @property
    def headline(self):
        return self.text.splitlines()[0]


class Trees(NamedTuple):
    source: Path
    output: Path

    @classmethod
    def converted(cls, folder, *programs):
        write_project(folder / "src", {name: (PROGRAMS / Path(name).name).read_bytes() for name in programs})
        assert convert_project(folder / "src", folder / "out").ok
        return cls(folder / "src", folder / "out")

    @classmethod
    def written(cls, folder, on_torch, on_paddle=None):
        """Each side is the text of `main.py`, or a table of files."""
        sides = (on_torch, on_torch if on_paddle is None else on_paddle)
        files = [side if isinstance(side, dict) else {"main.py": side} for side in sides]
        return cls(*map(write_project, (folder / "src", folder / "out"), files))

    def planted(self, folder, name, old, new):
        """The trees, with a fault in a copy of the conversion."""
        file = shutil.copytree(self.output, folder / "out") / name
        text = file.read_text()
        assert text.count(old) == 1, text
        file.write_text(text.replace(old, new))
        return Trees(self.source, file.parents[len(Path(name).parts) - 1])

    def verify(self, *command, options=()):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            status = main(["verify", *map(str, (*self, *options)), "--", *map(str, command)])
        return Run(status, printed.getvalue())

    def places(self, name, text):
        """`file:line` of the line that holds the text, on each side that has it."""
        return [
            f"{tree / name}:{number}:"
            for tree in self
            for number, line in enumerate((tree / name).read_text().splitlines(), 1)
            if text in line
        ]

    def contents(self):
        return {path: path.is_file() and path.read_bytes() for tree in self for path in tree.rglob("*")}
