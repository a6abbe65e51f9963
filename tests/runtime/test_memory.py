"""Each step frees its graph, with a backward pass or without. A weak reference into the graph shows it."""

import pytest
from support.sides import on_paddle

SETUP = """
from graphs import is_freed, witnessed
from torch.utils.checkpoint import checkpoint
class KeepsAll(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.input, out = x.detach(), x.exp()
        ctx.save_for_backward(x, out)
        return out
    @staticmethod
    def backward(ctx, g):
        return g * ctx.saved_tensors[1]
class InPlace(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.mark_dirty(x.relu_())
        ctx.save_for_backward(x)
        return x
    @staticmethod
    def backward(ctx, g):
        return g * (ctx.saved_tensors[0] > 0)
def written(h):
    h = h / h.sum()
    row, whole = h[0], h.view(-1)
    row.mul_(h[1].clone())
    h[:, 1] = whole[:4]
    h += KeepsAll.apply(h.clone())
    return h.masked_fill_(h > 5, 0)
def hooked(h):
    h = h.tanh()
    h.retain_grad()
    h.register_hook(lambda g: g * 2)
    return h.relu_()
watched = nn.Linear(4, 4)
watched.register_full_backward_hook(lambda module, into, out: None)
lstm, norm, attention = nn.LSTM(4, 4), nn.BatchNorm1d(4), nn.TransformerEncoderLayer(4, 2, 8)
kept, weight = [], nn.Parameter(torch.rand(4, 4) + 1)
"""
STEPS = """
    F.cross_entropy(h, torch.arange(4)) | F.log_softmax(h, 1) | F.relu(h).sqrt() ** 0.5 | F.relu(norm(h), inplace=True)
    | lstm(h)[0] | attention(h) | watched(h) | written(h) | hooked(h) | KeepsAll.apply(h) | InPlace.apply(h * 1)
    | checkpoint(written, h, use_reentrant=False) | checkpoint(attention, h, use_reentrant=True)
    | checkpoint(KeepsAll.apply, h, use_reentrant=False) | h.add_(checkpoint(torch.sin, h.clone(), use_reentrant=False))
    | h.grad_fn.name() and h | torch.linalg.svd(h).S | kept.append(h.detach()[0]) or h | kept.append(h.data) or h
    | torch.func.grad(lambda x: (x * h).sin().sum())(h)
    | torch.autograd.grad(KeepsAll.apply(h).sum(), h, create_graph=True)[0]
"""


@pytest.mark.parametrize("step", [step.strip() for step in STEPS.split("|")])
def test_a_step_frees_its_graph(step):
    program = f"""{SETUP}
def step(runs_backward):
    h = weight * 2
    witness = witnessed(h)
    result = {step}
    if runs_backward:
        result.sum().backward()
    return witness
[is_freed([step(flag)]) for flag in (False, True)]"""
    assert on_paddle(program) == [True, True]


def test_a_hook_that_refers_to_its_tensor_goes_with_the_backward_pass():
    program = f"""{SETUP}
def step():
    h = weight * 2
    h.register_hook(lambda g: g * h.detach())
    h.sum().backward()
    return witnessed(h)
is_freed([step()])"""
    assert on_paddle(program) is True


def test_the_witness_sees_a_graph_that_is_kept():
    assert (
        on_paddle(f"{SETUP}kept = weight * 2\nwitness = witnessed(kept)\nkept = kept.sum()\nis_freed([witness])")
        is False
    )


def test_a_lasting_tensor_forgets_its_views():
    program = "table = torch.ones(9, 2)\nfor _ in range(1000):\n    table[1:].t().detach()\nlen(vars(table)['_family'])"
    assert on_paddle(program) == 1
