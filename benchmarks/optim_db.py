"""Follow torch's optimizers on the CPU configurations of its `optim_db`: `python benchmarks/optim_db.py [NAME...]`.

Each configuration takes 20 steps on both frameworks, in each dtype that the optimizer supports. The loss and the
parameters after every step, and the final state dict, must agree within the tolerances of `APIBase`. Verdicts:

  agree     they do
  marked    `differentiable=True`, which is not converted
  unstable  they do not, but neither does torch agree with itself when it starts one rounding step away
  differ    they do not

The run fails if one differs, but for Muon in float64: it iterates in bfloat16, where the order of a sum shows.
"""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch.testing._internal import common_optimizers as db
from torch2paddle.verify import APIBase
from torch2paddle.verify.bench import shared_bench
from torch2paddle.verify.compare import Comparison

STEPS = 20
COMPARED = ["path", "state"]
EXACT, NUDGED = "Parameter(drawn(shape))", "Parameter(drawn(shape) * (1 + torch.finfo(dtype).eps))"
START = """\
import numpy as np
import torch

random, dtype = np.random.RandomState(0), torch.{dtype}
def drawn(shape):
    values = random.uniform(-1, 1, shape)
    return torch.tensor(values + 1j * random.uniform(-1, 1, shape) if dtype.is_complex else values, dtype=dtype)
parameters = [torch.nn.Parameter(drawn(shape)) for shape in {shapes}]
targets = [drawn(shape) for shape in {shapes}]
def in_order(value):
    if isinstance(value, dict):
        return {{key: in_order(value[key]) for key in sorted(value)}}
    return [in_order(item) for item in value] if isinstance(value, list) else value
"""
DESCENT = """\
optimizer = torch.optim.{name}(parameters, {arguments})
def closure():
    optimizer.zero_grad()
    errors = [({read} - target).abs() for parameter, target in zip(parameters, targets)]
    loss = sum((error * error + (error * error).sin() / 4).sum() for error in errors) + 1
    loss.backward()
    return loss
path = [(optimizer.step(closure).detach(), [p.detach().clone() for p in parameters]) for _ in range({steps})]
state = in_order(optimizer.state_dict())
"""
SPARSE_READ = "torch.nn.functional.embedding(torch.arange(len(target)) // 2, parameter, sparse=True)"


def spelled(value: Any) -> str:
    if isinstance(value, torch.Tensor):
        return f"torch.tensor({value.tolist()}, dtype={value.dtype})"
    return f"({''.join(f'{spelled(item)}, ' for item in value)})" if isinstance(value, tuple) else repr(value)


def arguments_of(options: dict[str, Any]) -> str:
    return ", ".join(f"{name}={spelled(value)}" for name, value in options.items())


def trials(info: Any) -> Iterator[tuple[str, str, str | None]]:
    """A label, a program, and the mark that it should get."""
    takes_matrices = info.name == "Muon" or info.only_supports_sparse_grads
    shapes = [(3, 4), (5, 2)] if takes_matrices else [(3, 4), (5,), (2, 3, 2), ()]
    read = SPARSE_READ if info.only_supports_sparse_grads else "parameter"
    for dtype in ("float32", "float64", *["complex64"] * info.supports_complex):
        for given in db._get_optim_inputs_including_global_cliquey_kwargs("cpu", getattr(torch, dtype), info):
            if given.kwargs.get("fused") and dtype == "complex64":
                continue  # torch refuses it
            arguments = arguments_of(given.kwargs)
            program = START.format(dtype=dtype, shapes=shapes)
            program += DESCENT.format(name=info.name, arguments=arguments, read=read, steps=STEPS)
            yield f"{dtype}, {arguments}", program, "T102" if given.kwargs.get("differentiable") else None


def is_unstable_on_torch(program: str) -> bool:
    """Whether torch misses its own result once the parameters start one rounding step away."""
    runner = shared_bench((), (), ()).torch
    first, second = (runner.run(text, COMPARED, 120) for text in (program, program.replace(EXACT, NUDGED)))
    comparisons = (Comparison().difference(first.content[name], second.content[name]) for name in COMPARED)
    return first.status == second.status == "values" and any(comparisons)


def verdict(name: str, program: str, mark: str | None) -> tuple[str, str]:
    try:
        APIBase(f"torch.optim.{name}").run(program, COMPARED, forms=False, expect_mark=mark)
    except AssertionError as error:
        problem = str(error).partition("\n    import ")[0].partition("as written: ")[2] or str(error)
        return "unstable" if "has the value" in problem and is_unstable_on_torch(program) else "differ", problem
    return "marked" if mark else "agree", ""


def main(arguments: Sequence[str] | None = None) -> int:
    known = {info.name: info for info in db.optim_db}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"only these of: {', '.join(known)}")
    names = parser.parse_args(arguments).names or list(known)
    if unknown := set(names) - known.keys():
        parser.error(f"not in optim_db: {', '.join(sorted(unknown))}")
    total, has_failed = Counter[str](), False
    for name in names:
        counts = Counter[str]()
        for label, program, mark in trials(known[name]):
            outcome, problem = verdict(name, program, mark)
            counts[outcome] += 1
            has_failed |= outcome == "differ" and not (name == "Muon" and "float64" in label and "value" in problem)
            if problem:
                print(f"    {outcome}: {name}({label}): {problem}")
        print(f"{name}: {', '.join(f'{count} {outcome}' for outcome, count in sorted(counts.items()))}", flush=True)
        total += counts
    print(", ".join(f"{total[outcome]} {outcome}" for outcome in ("agree", "marked", "unstable", "differ")))
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
