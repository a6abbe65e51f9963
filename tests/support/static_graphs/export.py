"""Plain Paddle code that compiles the converted models, and compares them with their eager selves."""

import json
import sys
import traceback
from pathlib import Path

import models
import numpy as np
import paddle


def built(name):
    paddle.seed(0)
    return getattr(models, name)()


def trained_and_evaluated(model, sample):
    """The outputs, gradients and buffers after two passes in training, then the output in eval mode."""
    seen = {}
    for step in range(2):
        output = seen[f"output {step}"] = model(sample(3, 5))
        (output * output).mean().backward()
    seen |= {f"gradient of {name}": parameter.grad for name, parameter in model.named_parameters()}
    seen |= {name: buffer.clone() for name, buffer in model.named_buffers()}
    model.eval()
    return seen | {"output in eval mode": model(sample(3, 5))}


def assert_same(got, wanted):
    assert got.keys() == wanted.keys()
    for name, value in wanted.items():
        np.testing.assert_allclose(got[name].numpy(), value.numpy(), 1e-4, 1e-5, err_msg=name, strict=True)


def compiled(name, full_graph):
    wanted = trained_and_evaluated(*built(name))
    model, sample = built(name)
    assert_same(trained_and_evaluated(paddle.jit.to_static(model, full_graph=full_graph), sample), wanted)


def saved(name, takes_any_size):
    model, sample = built(name)
    first, other = sample(3, 5), sample(2, 7)
    model(first)  # moves the running statistics
    model.eval()
    inputs = [first, other] if takes_any_size else [first]
    wanted = {index: model(input) for index, input in enumerate(inputs)}
    shape = [size if size == last else None for size, last in zip(first.shape, inputs[-1].shape, strict=True)]
    paddle.jit.save(model, f"{name}{len(inputs)}", [paddle.static.InputSpec(shape, first.dtype)])
    for layer in (paddle.jit.load(f"{name}{len(inputs)}"), model):
        assert_same({index: layer(input) for index, input in enumerate(inputs)}, wanted)


def outcome(check, name, option):
    try:
        check(name, option)
    except Exception:
        return traceback.format_exc()
    return "same"


WAYS = {
    "to_static": (compiled, False),
    "full_graph": (compiled, True),
    "saved": (saved, False),
    "saved for any size": (saved, True),
}
outcomes = {name: {way: outcome(check, name, option) for way, (check, option) in WAYS.items()} for name in sys.argv[1:]}
Path("outcomes.json").write_text(json.dumps(outcomes))
