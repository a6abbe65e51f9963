"""Seeded programs of a producer, a view, writes and later uses: on torch, on plain Paddle, and on patched Paddle.

Views and writes stand in functions of their own, so the converter cannot connect them.
"""

import json
import random

import numpy as np
import pytest
from support.sides import on_paddle, on_plain_paddle, on_torch

PRODUCERS = [
    *("x * 1", "x / (x * x).sum()", "x / w.sum()", "F.silu(x)", "F.elu(x)", "x.cumsum(0)", "x.exp()", "x.sigmoid()"),
    *("F.avg_pool2d(x[None, None], 1)[0, 0]", "F.max_pool2d(x[None, None], 1)[0, 0]", "F.relu6(x)", "x @ x"),
    *("x.detach() * 2", "(x * w).t()", "F.layer_norm(x, [4])", "(x * 2).reshape([16]).reshape([4, 4])"),
]
VIEWS = [
    *("a", "a[1]", "a[:, 2]", "a[1:, ::2]", "a.t()", "a.reshape([16])", "a.flatten()[3:9]", "a.unsqueeze(0)[0, 2:]"),
    *("a.diagonal()", "a.t()[1:3].t()", "a[None]", "a[2, 3]", "a[...]", "a.t().reshape([16])", "a[1:].contiguous()"),
    *("a.detach()", "a.detach()[1]"),
]
# A write through these changes what torch has saved, and its gradient is then no derivative. So they come first.
UNSEEN_VIEWS = ["a.data", "a.data[:, 1]"]
# `v` is written with `u`, a tensor of its shape that may have a gradient. All are Paddle's words too.
WRITES = ["v[...] = u", "v[...] = 0.5", "v.zero_()", "v.fill_(2.0)", "v[u > 0] = 1.0", "v.masked_fill_(u > 0, 0.0)"]
WRITES += ["v[...] = v * u"]
UNPATCHED_WRITES = ["v.add_(u)", "v.multiply_(u)"]  # in Paddle code these keep Paddle's own faults
TORCH_WRITES = ["v += u", "v *= u", "v /= u * u + 1", "v.copy_(u)", "v.sigmoid_()", "F.relu(v, inplace=True)"]
TORCH_WRITES += ["v.clamp_(-0.3, 0.4)", "torch.add(u.detach(), 1, out=v)", "with torch.no_grad(): v.mul_(u)"]
EARLIER_USES = ["0", "(a * 3).sum()", "(a * w.detach()).sum()", "a[0].sum()", "(a * w).sum()", "a.t().sin().sum()"]
RUNNING = """
def attempt(step):
    state = np.random.RandomState(0)
    x, w, weights = (state.uniform(-1, 1, shape) for shape in ((4, 4), (4, 4), (4, 16)))
    def run(x, w, has_gradient):
        x, w = (array(values, "float64").requires_grad_(has_gradient) for values in (x, w))
        early, *later = step(x, w)
        values = [np.array(tensor.detach().numpy()) for tensor in later]
        rows = (array(row[: np.size(part)].reshape(np.shape(part)), "float64") for row, part in zip(weights, values))
        return x, w, values, sum(((tensor * row).sum() for tensor, row in zip(later, rows)), early)
    outcome = {}
    try:
        first, second, outcome["values"], loss = run(x, w, True)
        if loss.requires_grad:
            loss.backward()
        outcome["gradients"] = [np.zeros((4, 4)) if t.grad is None else t.grad.numpy() for t in (first, second)]
    except Exception as error:
        outcome["error"] = str(error)[:200]
        if IS_REFERENCE and "values" in outcome:  # torch refuses, so the derivatives are taken from differences
            steps = np.eye(16).reshape(16, 4, 4) * 1e-6
            def slope(a, b):
                return (run(x + a, w + b, False)[3] - run(x - a, w - b, False)[3]).item() / 2e-6
            outcome["slopes"] = [np.reshape([slope(s * i, s * (1 - i)) for s in steps], (4, 4)) for i in (1, 0)]
    return json.dumps(outcome, default=np.ndarray.tolist)
"""


def step_of(number, choose, writes, counts):
    views = [
        choose(VIEWS + UNSEEN_VIEWS),
        choose(VIEWS),
        choose(VIEWS + UNSEEN_VIEWS * (writes is not UNPATCHED_WRITES)),
    ]
    early = choose(EARLIER_USES[:4] if views[0] in UNSEEN_VIEWS else EARLIER_USES)
    lines = [f"def view_{number}_{i}(a): return {view}" for i, view in enumerate(views)]
    lines += [f"def write_{number}_{i}(v, u):\n    {choose(writes)}" for i in range(2)]
    lines += [f"def step_{number}(x, w):", f"    a = {choose(PRODUCERS)}", f"    early = {early}"]
    lines += [f"    views = [view(a) for view in ({', '.join(f'view_{number}_{i}' for i in range(3))})]"]
    for i in range(choose(counts)):
        source = f"{choose(['w', 'w', 'w.detach()'])}.flatten()[: int(np.prod(views[{i}].shape))]"
        lines.append(f"    write_{number}_{i}(views[{i}], {source}.reshape(list(views[{i}].shape)) * 1)")
    return "\n".join([*lines, "    return early, a, *views"])


def outcomes(side, steps, is_reference=False):
    ending = f"[attempt(globals()[f'step_{{number}}']) for number in range({len(steps)})]"
    code = "\n".join([f"import json\nIS_REFERENCE = {is_reference}", RUNNING, *steps, ending])
    return [json.loads(text) for text in side(code)]


def agree(wanted, got, tolerance=1e-9):
    return all(np.allclose(a, b, rtol=tolerance, atol=tolerance) for a, b in zip(wanted, got, strict=True))


def fault(step, wanted, got):
    """What is silently wrong in an outcome, if anything."""
    if "values" not in wanted or "values" not in got:
        return None
    if not agree(wanted["values"], got["values"]):
        return "values"
    if "gradients" not in got:
        return None
    if "gradients" in wanted:
        return None if agree(wanted["gradients"], got["gradients"], 1e-6) else "gradients"
    is_a_derivative = not any(word in step for word in ("detach", ".data", "no_grad"))
    return "gradients" if is_a_derivative and not agree(wanted["slopes"], got["gradients"], 1e-4) else None


def seeded_steps(seed, writes, counts=(1, 2)):
    choose = random.Random(seed).choice
    return [step_of(number, choose, writes, counts) for number in range(250)]


@pytest.mark.parametrize("seed", range(4))
def test_converted_code_gives_torchs_values_and_gradients(seed):
    steps = seeded_steps(seed, WRITES + UNPATCHED_WRITES + TORCH_WRITES)
    wanted = outcomes(on_torch, steps, is_reference=True)
    assert sum("gradients" in outcome for outcome in wanted) > len(steps) / 2
    for step, reference, got in zip(steps, wanted, outcomes(on_paddle, steps), strict=True):
        assert fault(step, reference, got) is None, step
        assert "error" in reference or "error" not in got, f"{got['error']}\n{step}"


@pytest.mark.parametrize(("writes", "counts"), [(WRITES, (1, 2)), (UNPATCHED_WRITES, (1,))])
def test_the_patches_make_no_ordinary_code_wrong(writes, counts):
    steps = seeded_steps(0, writes, counts)
    wanted = outcomes(on_torch, steps, is_reference=True)
    plain, patched = (
        outcomes(lambda code, is_patched=flag: on_plain_paddle(code, is_patched), steps) for flag in (0, 1)
    )
    assert sum("values" in outcome for outcome in plain) > len(steps) / 2
    for step, reference, before, after in zip(steps, wanted, plain, patched, strict=True):
        assert not fault(step, reference, after) or fault(step, reference, before), step
