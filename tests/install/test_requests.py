"""Which releases are chosen, how requirements can be spelled, and where the wheels can go."""

import hashlib
import subprocess
import sys
import zipfile

import pytest
from support.installing import Target, make_source, make_wheel
from support.processes import write_project
from support.projects import command
from torch2paddle.cli.install import build_parser
from torch2paddle.install import converting, installer
from torch2paddle.install.environment import Environment
from torch2paddle.install.pip import Pip
from torch2paddle.install.request import Wanted, read_request

pytestmark = pytest.mark.usefixtures("index")


def library(index, name, version, *requires, **files):
    return make_wheel(index, name, version, ["torch", *requires], {f"{name}/{n}.py": t for n, t in files.items()})


def test_releases_are_kept_upgraded_and_converted_anew(index, target, monkeypatch):
    library(index, "base", "1.0", __init__="import torch", dropped_later="")
    assert target.install("base").status == 0
    assert target.versions() == {"base": "1.0+paddle", "paddlepaddle": "3.3.1"}
    library(index, "base", "2.0", __init__="import torch")
    library(index, "base", "3.0", __init__="import torch")
    library(index, "upper", "1.0", "base<3", __init__="import base")
    library(index, "upper", "2.0", "base>3", __init__="import base")
    for module in (converting, installer):
        monkeypatch.setattr(module, "converter_digest", lambda: "of a later release")
    assert "Installed base==1.0+paddle upper==1.0+paddle\n" in target.install("upper").out
    ran = target.install("-U", "base")
    assert "upper 1.0 needs base<3, and now has 3.0." in ran.out
    assert target.versions()["base"] == "3.0+paddle"
    assert [path.name for path in (target.site / "base").iterdir()] == ["__init__.py"]


def test_each_level_of_dependencies_is_fetched_at_once(index, target):
    library(index, "trunk", "1.0", "left[more]", "right", __init__="import torch")
    make_wheel(index, "left", requires=["leaf_a", "leaf_b; extra == 'more'", "absent; extra == 'other'"])
    make_wheel(index, "right", requires=["leaf_c", "triton"])
    for leaf in ("leaf_a", "leaf_b", "leaf_c"):
        make_wheel(index, leaf)
    ran = target.install("trunk")
    fetched = [line.removeprefix("Fetching ") for line in ran.out.splitlines() if line.startswith("Fetching ")]
    assert (ran.status, fetched) == (0, ["paddlepaddle, trunk", "left, right", "leaf-a, leaf-b, leaf-c"])


def test_a_release_of_paddle_that_is_unpacked_early_and_then_ruled_out_is_not_installed(index, target, tmp_path):
    make_wheel(tmp_path / "more", "paddlepaddle", "3.3.9", files={"paddle/__init__.py": "", "paddle/newer.py": ""})
    library(index, "behind", "1.0", "paddlepaddle<3.3.9", __init__="import torch")
    assert target.install("behind", "-f", tmp_path / "more", "-f", index).status == 0
    assert target.versions()["paddlepaddle"] == "3.3.1"
    assert [path.name for path in (target.site / "paddle").iterdir()] == ["__init__.py"]
    assert not (target.site / ".torch2paddle-install").exists()


def test_a_conflict_names_both_sides(index, target):
    library(index, "picky", "1.0", "part>1")
    make_wheel(index, "part", "1.0")
    before = target.state()
    ran = target.install("picky", "part==1.0")
    assert ran.status == 1
    assert "The request needs part==1.0\n" in ran.err
    assert "picky 1.0 needs part>1\n" in ran.err
    assert target.state() == before


def test_wheels_install_with_pip_alone(index, target, tmp_path):
    library(index, "shipped", "1.0", "dependency", __init__="import torch")
    make_wheel(index, "dependency")
    before = target.state()
    assert "Converting shipped 1.0" in target.install("--wheels", tmp_path / "a", "shipped").out
    assert target.state() == before
    ran = command("install", "--wheels", tmp_path / "b", "shipped")  # for this Python, which has torch
    assert "Taking the converted shipped 1.0 from the cache" in ran.out
    assert [p.read_bytes() for p in sorted(tmp_path.glob("a/*"))] == [
        p.read_bytes() for p in sorted(tmp_path.glob("b/*"))
    ]
    assert "paddle_shims/_installed.json" not in zipfile.ZipFile(*tmp_path.glob("a/paddle_shims-*")).namelist()
    target.run("-m", "pip", "install", "--isolated", "--no-compile", "-r", tmp_path / "a/wheels.txt")
    assert target.versions() == {"shipped": "1.0+paddle", "dependency": "1.0", "paddlepaddle": "3.3.1"}


def test_folders_repositories_and_a_gpu_build(index, tmp_path):
    target = Target(tmp_path / "target")
    (target.site / "lent.pth").unlink()  # without pip, as uv makes them
    make_wheel(index, "paddlepaddle-gpu", "3.3.1", ["nvidia-for-paddle"], {"paddle/__init__.py": ""})
    make_wheel(index, "nvidia-for-paddle")
    make_source(tmp_path / "my project", "mine", files={"mine.py": "import torch\n", "old.py": "import torch\nprint 1"})
    repository = make_source(tmp_path / "repository", "cloned", requires=["torch"])
    for line in ("init -q", "add .", "-c user.name=a -c user.email=a@a.test commit -qm a"):
        subprocess.run(["git", *line.split()], cwd=repository, check=True)
    ran = target.install("-e", tmp_path / "my project", f"cloned @ git+{repository.as_uri()}", "paddlepaddle-gpu")
    converted = {"mine": "1.0+paddle", "cloned": "1.0+paddle"}
    assert target.versions() == {**converted, "paddlepaddle_gpu": "3.3.1", "nvidia_for_paddle": "1.0"}
    assert "mine is a copy, not editable" in ran.out
    assert ran.status == 1
    assert ran.err.startswith("mine 1.0 has a file that is not converted: old.py:2:1: T001")


def test_the_constraints_in_pips_settings_hold(index, tmp_path, monkeypatch):
    for version in ("1.0", "2.0"):
        make_wheel(index, "capped", version)
    write_project(tmp_path, {"pip.conf": f"[global]\nconstraint = {tmp_path / 'caps.txt'}\n", "caps.txt": "capped<2"})
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    (wheel,) = Pip(Environment.of(sys.executable), [], tmp_path).fetch([Wanted("capped")])
    assert wheel.pin == "capped==1.0"


def test_hashes_are_those_of_the_originals(index, target, tmp_path):
    digest = hashlib.sha256(library(index, "hashed", "1.0", __init__="import torch").read_bytes()).hexdigest()
    path = tmp_path / "requirements.txt"
    path.write_text(f"torch==2.0 --hash=sha256:{'0' * 64}\nhashed==1.0 \\\n  --hash=sha256:{digest[::-1]}\n")
    assert "DO NOT MATCH THE HASHES" in target.install("-r", path).err
    path.write_text(path.read_text().replace(digest[::-1], digest))
    assert target.install("-r", path).status == 0
    assert target.versions()["hashed"] == "1.0+paddle"


def request_of(*arguments):
    options = build_parser().parse_intermixed_args(list(map(str, arguments)))
    return read_request(options.requirements, options)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_requirements_file(tmp_path, monkeypatch, encoding, newline):
    monkeypatch.setenv("HOST", "index.test")
    monkeypatch.chdir(tmp_path)
    write_project(tmp_path, {"lists/more.txt": "Six_Seven >= 1 ; os_name == 'nt'", "lists/limits.txt": "a<2"})
    (tmp_path / "lists/wheels").mkdir()
    text = """# for training
        --index-url https://download.pytorch.org/whl/cu121
        --extra-index-url=https://${HOST}/simple
        -f wheels --pre
        -r more.txt  # and these
        -c limits.txt
        a[One,two]\\
            ==1.0+paddle
        -e git+https://a.test/b.git@v1#egg=b
        ./c[extra]
        https://a.test/torch-2.1.0%2Bcu121-cp311-cp311-linux_x86_64.whl ; os_name == 'posix'
        d @ https://a.test/d.zip
    """
    (tmp_path / "lists/all.txt").write_text(text, encoding, newline=newline)
    request = request_of("-r", "lists/all.txt")
    assert [(item.name, str(item.specifier), sorted(item.extras), item.location) for item in request.wanted] == [
        ("six-seven", ">=1", [], None),
        ("a", "==1.0", ["one", "two"], None),
        ("b", "", [], "git+https://a.test/b.git@v1#egg=b"),
        ("", "", ["extra"], str(tmp_path / "c")),
        ("torch", "", [], "https://a.test/torch-2.1.0%2Bcu121-cp311-cp311-linux_x86_64.whl"),
        ("d", "", [], "https://a.test/d.zip"),
    ]
    assert list(map(str, request.constraints)) == ["a<2"]
    places = ["--extra-index-url", "https://index.test/simple", "--pre", "--find-links", str(tmp_path / "lists/wheels")]
    assert request.pip_options == places
    assert "download.pytorch.org/whl/cu121 is left out" in request.notes[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\nb=1.0=py_0\n", "r.txt:2: `b=1.0=py_0` is not a requirement"),
        ("a --no-such-option\n", "r.txt:1: unrecognized arguments: --no-such-option"),
        ("-r r.txt\n", "r.txt includes itself"),
        ("\n-r gone.txt\n", "gone.txt: No such file"),
    ],
)
def test_a_wrong_file_is_named_with_the_line(tmp_path, text, cause):
    (tmp_path / "r.txt").write_text(text)
    ran = command("install", "-r", tmp_path / "r.txt")
    assert ran.status == 2
    assert cause in ran.err
