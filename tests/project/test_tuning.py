"""The command tunes its own process. That changes no output, and a caller of the functions is left alone."""

import subprocess
import sys

SCRIPT = """
import contextlib, dataclasses, gc, sys
from torch2paddle import convert_source
from torch2paddle.cli.tuning import tuned_for_converting

before = dataclasses.dataclass, gc.get_threshold()
with tuned_for_converting() if sys.argv[1] == "tuned" else contextlib.nullcontext():
    print(convert_source("import torch\\ny = torch.cat([a, b],  # both\\n    dim=1).max(1)\\n").code)
    own = dataclasses.dataclass(frozen=True)(type("Own", (), {"__annotations__": {"size": int}}))
import libcst

assert (dataclasses.dataclass, gc.get_threshold()) == before
print(libcst.Name("a"), libcst.Name("a") == libcst.Name("a"), own(1), own(1) == own(1))
print(libcst.parse_module(open(contextlib.__file__, "rb").read()))
try:
    libcst.Name("no name")
except libcst.CSTValidationError as error:
    print(error)
print(libcst.Name.__dataclass_params__.frozen, own.__dataclass_params__.frozen)
"""


def test_tuning_changes_only_the_guards_of_libcsts_nodes():
    plain, tuned = (
        subprocess.check_output([sys.executable, "-c", SCRIPT, mode], text=True, timeout=60).splitlines()
        for mode in ("plain", "tuned")
    )
    assert tuned[:-1] == plain[:-1] and any("paddle.concat" in line for line in tuned)
    assert (plain[-1], tuned[-1]) == ("True True", "False True")
