"""From the samples of torch's `op_db` to the source text of calls."""

from __future__ import annotations

import functools
import math
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch

DTYPES = ("float32", "int64", "bool")
DERIVATIVE_DTYPES = ("float64", "complex128")
LARGEST_SAMPLE = 2**20  # elements; only `grid_sampler_3d` has larger ones

# Where a sample's arguments are not those of the public call. `{0}` is the sample's input.
_FUNCTIONS = {
    "einsum": "torch.einsum({1}, {0})",
    "linalg.lstsq.grad_oriented": "torch.linalg.lstsq({all})[0]",
    "linalg.pinv.singular": "torch.linalg.pinv({0} @ {1}.mT)",
    "nn.functional.embedding": "torch.nn.functional.embedding({swapped})",
    "nn.functional.embedding_bag": "torch.nn.functional.embedding_bag({swapped})",
    "normal.in_place": None,
    "normal.number_mean": "torch.normal({swapped})",
    "pca_lowrank": "torch.pca_lowrank({0} @ {1}.mT, {keywords})",
    "polygamma": "torch.polygamma({swapped})",
    "special.polygamma": "torch.special.polygamma({swapped})",
    "svd_lowrank": "torch.svd_lowrank({0} @ {1}.mT, {keywords})",
    "where": "torch.where({swapped})",
}
# With the elementwise operators and the reductions, which `op_db` tells by their class, these are the activations,
# products, reductions and norms.
_TO_THE_FOURTH = re.compile(
    r"elu|glu|softm|softplus|shrink|hard|sigmoid|threshold|lerp|addc|clamp|where"
    r"|mm$|matmul|mv$|dot$|einsum|inner|outer|kron|cross$|addr|linear$"
    r"|sum|prod|mean|median|var|std|max$|min$|norm|dist|cosine_sim"
)
_MEMBERS = {"__getitem__": "{0}[{1}]", **{name: f"{{0}}.{name}" for name in ("H", "T", "mH", "mT")}}


@dataclass(frozen=True)
class Call:
    """One sample in one form. `inputs` holds the array, dtype and gradient flag of `t0`, `t1` and so on."""

    expression: str
    inputs: list[tuple[np.ndarray, str, bool]]
    is_annotated: bool  # the converter treats a known tensor and an unknown object differently
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    is_strided: bool = False  # the inputs are views with gaps between their elements
    order: int = 1  # of the highest derivative that is compared

    def __str__(self) -> str:
        shapes = (f"t{index}: {dtype}{list(array.shape)}" for index, (array, dtype, _) in enumerate(self.inputs))
        tracked = ", ".join(f"t{index}" for index, (_, _, is_tracked) in enumerate(self.inputs) if is_tracked)
        return f"{self.expression} with {', '.join(shapes)}" + f", gradient to {tracked}" * bool(tracked)


def public_operators() -> dict[str, list[Any]]:
    """The entries of `op_db` by name, for the names that a program can use. A name may have several variants."""
    from torch.testing._internal.common_methods_invocations import op_db  # takes seconds

    operators: dict[str, list[Any]] = {}
    for info in op_db:
        is_private = any(part.startswith("_") and not part.endswith("__") for part in info.name.split("."))
        if not is_private and _templates(info):
            operators.setdefault(info.name, []).append(info)
    return operators


def _templates(info: Any) -> list[str]:
    """The operator as a function, as a method and in place, as far as torch has them."""
    name, templates = info.name, []
    function = functools.reduce(lambda owner, part: getattr(owner, part, None), name.split("."), torch)
    if callable(function) and not name.startswith("__") and name != "resize_as_":
        usual = _FUNCTIONS.get(name, f"torch.{name}({{all}})")
        templates.append(_FUNCTIONS.get(f"{name}.{info.variant_test_name}", usual))
    if name in _MEMBERS:
        return [_MEMBERS[name]]
    if hasattr(torch.Tensor, name):
        templates.append(f"{{0}}.{name}({{rest}})")
    if hasattr(torch.Tensor, f"{name}_") and info.inplace_variant:
        templates.append(f"({{0}}.{name}_({{rest}}) is {{0}}, {{0}})")
    return list(filter(None, templates))


def calls_of(info: Any, most: int | None, dtypes: Sequence[str] = DTYPES) -> Iterator[Call]:
    """Every sample of an entry in every form; or, for each dtype, a seeded choice of `most` samples."""
    templates = _templates(info)
    for dtype in (getattr(torch, name) for name in dtypes):
        if dtype not in info.supported_dtypes("cpu"):
            continue
        torch.manual_seed(0)
        random.seed(0)
        np.random.seed(0)
        tracked = info.supports_autograd and (dtype.is_floating_point or dtype.is_complex)
        samples = list(info.sample_inputs("cpu", dtype, requires_grad=tracked))
        if most is not None and len(samples) > most:
            samples = random.Random(0).sample(samples, most)
        for index, sample in enumerate(samples):
            yield from _forms(sample, templates, index % 2 == 0)


def derivative_calls_of(info: Any, most: int | None, dtypes: Sequence[str]) -> Iterator[Call]:
    """Those calls whose higher derivatives are compared."""
    is_simple = type(info).__name__ in ("UnaryUfuncInfo", "BinaryUfuncInfo", "ReductionOpInfo")
    order = 4 if is_simple or _TO_THE_FOURTH.search(info.name) else 2
    if info.name == "logcumsumexp":
        order = 2  # torch's third derivative disagrees with finite differences of its second
    if info.supports_autograd and info.supports_gradgrad:
        yield from (replace(call, order=order) for call in calls_of(info, most, dtypes))


def _forms(sample: Any, templates: list[str], is_annotated: bool) -> Iterator[Call]:
    tensors: list[torch.Tensor] = []
    first, *others = (_written(value, tensors) for value in (sample.input, *sample.args))
    keywords = [f"{name}={_written(value, tensors)}" for name, value in sample.kwargs.items()]
    if sum(tensor.numel() for tensor in tensors) > LARGEST_SAMPLE:
        return
    inputs = [(_array(tensor), str(tensor.dtype).rpartition(".")[2], tensor.requires_grad) for tensor in tensors]
    lists = {
        "all": [first, *others, *keywords],
        "rest": [*others, *keywords],
        "swapped": [*others[:1], first, *others[1:], *keywords],
        "keywords": keywords,
    }
    for template in templates:
        if template.lstrip("(").startswith("{0}") and not isinstance(sample.input, torch.Tensor):
            continue
        expression = template.format(first, *others, **{name: ", ".join(parts) for name, parts in lists.items()})
        yield Call(expression, inputs, is_annotated, (sample.input, *sample.args), sample.kwargs)


def _array(tensor: torch.Tensor) -> np.ndarray:
    dense = tensor.detach().to_dense().resolve_conj()
    return (dense.float() if dense.dtype == torch.bfloat16 else dense).numpy().copy()


def _written(value: Any, tensors: list[torch.Tensor]) -> str:
    """Source text for an argument. A tensor joins `tensors` and is written as its name."""
    if isinstance(value, torch.Tensor):
        tensors.append(value)
        layout = {torch.sparse_coo: ".to_sparse()", torch.sparse_csr: ".to_sparse_csr()"}.get(value.layout, "")
        return f"t{len(tensors) - 1}{layout}"
    if isinstance(value, list | tuple):
        items = ", ".join(_written(item, tensors) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float('{value}')"
    if isinstance(value, torch.nn.Module) or type(value).__module__.startswith("torch.nn"):
        return f"torch.nn.{value!r}"
    return repr(value.item() if isinstance(value, np.generic) else value)
