"""Small environments without torch, and a folder of made-up distributions for an index."""

import os
import subprocess
import sys
import sysconfig
import tarfile
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

from .processes import write_project
from .projects import command, dedented, snapshot

# A build back end without dependencies, which hands over the wheel that lies beside it.
_BACKEND = """
import glob, shutil

def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    (name,) = glob.glob("*.whl")
    shutil.copy(name, wheel_directory)
    return name
"""


def make_wheel(folder, name, version="1.0", requires=(), files=None, headers=""):
    """`{info}` and `{data}` in a path stand for the wheel's two special folders."""
    stem = f"{name.replace('-', '_')}-{version}"
    listed = "".join(f"Requires-Dist: {item}\n" for item in requires)
    contents = {
        **(files or {f"{name.replace('-', '_')}.py": ""}),
        "{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{headers}{listed}\nAbout it.\n",
        "{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    contents = {path.format(info=f"{stem}.dist-info", data=f"{stem}.data"): text for path, text in contents.items()}
    contents[f"{stem}.dist-info/RECORD"] = "".join(f"{path},,\n" for path in [*contents, f"{stem}.dist-info/RECORD"])
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path := folder / f"{stem}-py3-none-any.whl", "w") as archive:
        for member, text in contents.items():
            entry = zipfile.ZipInfo(member)
            entry.external_attr = (0o100755 if "/scripts/" in member else 0o100644) << 16
            archive.writestr(entry, dedented(text))
    return path


def make_source(folder, name, build_requires=(), **wheel):
    """A project folder that builds into that wheel."""
    make_wheel(folder, name, **wheel)
    settings = f'[build-system]\nrequires = {list(build_requires)}\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    return write_project(folder, {"pyproject.toml": settings, "backend.py": _BACKEND})


def make_sdist(index, name, **source):
    folder = make_source(index.parent / f"{name}-1.0", name, **source)
    with tarfile.open(index / f"{folder.name}.tar.gz", "w:gz") as archive:
        archive.add(folder, folder.name)


class Target:
    """A virtual environment that sees this one's pip, and with `paddle` its Paddle, through links."""

    def __init__(self, folder, paddle=False):
        venv.create(folder, symlinks=True)
        self.folder, self.python = folder, folder / "bin/python"
        self.site = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
        lent = folder.with_name(f"{folder.name}-lent")
        lent.mkdir()
        pending, seen = ["pip", *["paddlepaddle", "setuptools"] * paddle], set()
        for found in map(distribution, pending):
            for top in {path.parts[0] for path in found.files} - {"..", "__pycache__"} - seen:
                seen.add(top)
                (lent / top).symlink_to(found.locate_file(top))
            required = map(Requirement, found.requires or ())
            pending += [r.name for r in required if (not r.marker or r.marker.evaluate()) and r.name not in pending]
        (self.site / "lent.pth").write_text(str(lent))

    def install(self, *arguments):
        return command("install", "--python", self.folder, *arguments)

    def run(self, *arguments, cwd=None, executable=None):
        """The output of a run that must succeed."""
        variables = {**os.environ, "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": ""}
        line = [executable or self.python, *arguments]
        done = subprocess.run(line, cwd=cwd or self.folder, env=variables, capture_output=True, text=True, timeout=180)
        assert done.returncode == 0, done.stdout + done.stderr
        return (done.stdout + done.stderr).strip()

    def versions(self):
        found = (path.stem.rpartition("-") for path in self.site.glob("*.dist-info"))
        return {name: version for name, _, version in found if name != "paddle_shims"}

    def state(self):
        """Every file and every folder."""
        return snapshot(self.folder), sorted(self.site.rglob("*"))


def start_install(target, *arguments, before=""):
    """The command in a process of its own, after some lines of Python."""
    script = f"{dedented(before)}\nimport sys\nfrom torch2paddle.cli import main\nsys.exit(main())"
    line = [sys.executable, "-c", script, "install", "--python", target.folder, *arguments]
    return subprocess.run(line, capture_output=True, text=True, timeout=180)
