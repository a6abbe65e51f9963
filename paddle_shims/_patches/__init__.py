"""The shims' changes to Paddle itself. Each goes through `registry`, and is made when its stage is reached."""

from __future__ import annotations

import importlib

from .._core import stages
from .._core.devices import accelerator_kind
from .._core.stages import Stage
from . import registry

# In order: the shims get what `aliasing` and `steep_functions` change as Paddle's own.
MODULES = {
    Stage.IMPORT: """
        aliasing steep_functions activations complex_kernels conversions creation devices fourier gradients indexing
        layers layer_settings maths nn_functions numpy_functions operators products scalars seeding shapes subscripts
        tensor_odds unneeded_gradients in_place origins shortcuts static_triggers paddle_tools
    """,
    Stage.ACCELERATOR: "card_kernels npu_products accelerator current_card",
    Stage.STATIC_GRAPH: "static_graphs to_static",
    Stage.BYTECODE: "bytecode",
    Stage.SPARSE: "sparse_arguments",
    Stage.AUTOCAST: "autocast",
    Stage.SECOND_DERIVATIVES: "second_derivatives",
    Stage.DEFAULT_DTYPE: "default_dtype",
    Stage.FLOPS: "flop_counting",
    Stage.META: "meta_device",
}


def _load(stage: Stage) -> None:
    with registry.declaring(stage):
        for name in MODULES[stage].split():
            importlib.import_module(f"{__name__}.{name}")


stages.listeners.append(_load)
stages.reach(Stage.IMPORT)
if accelerator_kind() is not None:
    stages.reach(Stage.ACCELERATOR)
    stages.reach(Stage.AUTOCAST)  # before the program takes functions by `from ... import`
