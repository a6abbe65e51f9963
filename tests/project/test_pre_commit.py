"""The two hooks, under the real pre-commit. It installs the converter, so this needs a package index."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from support.projects import CONVERTED_CALL, MARKED, PLAIN

CHECKOUT = Path(__file__).resolve().parents[2]


def commit_all(folder):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "-q"], ["add", "-A"], [*identity, "commit", "-qm", "Add the files"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True)


def test_the_hooks(project, tmp_path):
    hooks = tmp_path / "hooks"
    for folder in ("converter", "paddle_shims"):
        shutil.copytree(CHECKOUT / folder, hooks / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in (".pre-commit-hooks.yaml", "pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(CHECKOUT / name, hooks)
    commit_all(hooks)
    source = project({"a.py": PLAIN, "sub/b.py": MARKED, "requirements.txt": "torch\n"})
    commit_all(source)

    def try_repo():
        environment = {**os.environ, "PRE_COMMIT_HOME": str(tmp_path / "store"), "PIP_NO_COMPILE": "0"}
        arguments = [sys.executable, "-m", "pre_commit", "try-repo", hooks, "--all-files", "--color=never"]
        done = subprocess.run(arguments, cwd=source, env=environment, capture_output=True, text=True, timeout=600)
        verdicts = [line.rpartition(".")[2] for line in done.stdout.splitlines() if line.startswith("torch2paddle")]
        return verdicts, done.stdout + done.stderr

    verdicts, printed = try_repo()
    assert verdicts == ["Failed", "Failed"], printed
    assert "files were modified by this hook" in printed and "T101 torch.no_such_api" in printed
    assert CONVERTED_CALL in (source / "a.py").read_text()
    assert (source / "requirements.txt").read_text().startswith("paddlepaddle")
    (source / "sub/b.py").write_text("y = 1\n")
    commit_all(source)
    verdicts, printed = try_repo()
    assert verdicts == ["Passed", "Passed"], printed
