"""The shims' own fast routes against torch, at the edges where each hands over to the general one."""

import itertools
import json

import numpy as np
import pytest
from support.sides import on_paddle, on_torch

RUNNING = """
import json, math
from torch.utils.data import DataLoader, Subset, TensorDataset
def numbers(*shape, seed=0):
    return array(np.random.RandomState(seed).uniform(-2, 2, shape).round(2), "float32")
def listed(value):
    if isinstance(value, (list, tuple)):
        return [listed(part) for part in value]
    if not hasattr(value, "detach"):
        return value
    kind = str(value.dtype).rpartition(".")[2]
    return {"kind": [kind, list(value.shape)], "values": value.detach().double().numpy().ravel().tolist()}
def attempt(step):
    torch.manual_seed(1)
    try:
        return listed(step())
    except (IndexError, RuntimeError, ValueError):
        return "error"
"""


def is_same(wanted, got):
    if isinstance(wanted, dict):
        is_alike = isinstance(got, dict) and wanted["kind"] == got["kind"]
        return is_alike and np.allclose(got["values"], wanted["values"], 1e-5, 1e-6, equal_nan=True)
    if isinstance(wanted, list):
        return isinstance(got, list) and len(wanted) == len(got) and all(map(is_same, wanted, got))
    return wanted == got


def assert_as_on_torch(bodies):
    """Each body is the lines of a function, parted by semicolons."""
    steps = [f"def step_{number}():\n    " + body.replace("; ", "\n    ") for number, body in enumerate(bodies)]
    ending = f"json.dumps([attempt(step) for step in ({''.join(f'step_{n}, ' for n in range(len(bodies)))})])"
    wanted, got = (json.loads(side("\n".join([RUNNING, *steps, ending]))) for side in (on_torch, on_paddle))
    assert wanted.count("error") < len(wanted) / 2
    differing = [f"{body}: {b}, not {a}" for body, a, b in zip(bodies, wanted, got, strict=True) if not is_same(a, b)]
    assert not differing, "\n".join(differing)


# Each gives `x` the shape [4, 3, 2], as a part of `base`.
LAYOUTS = [
    "base = numbers(4, 3, 2); x = base",
    "base = numbers(6, 3, 2); x = base[2:]",
    "base = numbers(2, 6, 4); x = base.permute(2, 1, 0)[:, ::2]",
    "base = (numbers(4, 3, 2) * 9).long(); x = base",
    "base = numbers(4, 3, 2).double(); x = base",
    "base = numbers(4000, 3, 2); x = base[5:9]",
]
INDICES = "i, k, m = array([2, 0]), array([-1, 1]), array([True, False, True, False])"
KEYS = """
    1 | -1 | 4 | 1, 2, 0 | 1:3 | ..., 0 | i | k | i + 2 | k - 4 | i[0] | [2, 0] | np.array([1, 3]) | i.int() | i[:0] | m
    m[:3] | m & False | x > 0 | x[..., 0] > 0 | i, k | i[:, None], k | :, i | :, m[:3] | ..., k | i, :, k | 1, :, k
    1, i | i, 1 | :, i, 0 | i, 1:, ... | m, i | i, k, k, k | i, array([0, 1, 2]) | 1:, i | ::2, k
"""


def subscripts(*forms):
    keys = [key.strip() for key in KEYS.strip().replace("\n", "|").split("|")]
    choices = itertools.product(LAYOUTS, keys, forms)
    return [f"{layout}; {INDICES}; {form.replace('KEY', key)}" for layout, key, form in choices]


def test_reading_by_key():
    assert_as_on_torch(subscripts("y = x[KEY]; before = y.clone(); y.zero_(); return before, base[:9]"))


def test_the_gradient_of_reading_by_key():
    form = "w = x.double().requires_grad_(); y = (w * 2)[KEY]; (y * y).sum().backward(); return y, w.grad"
    assert_as_on_torch(subscripts(form)[: len(KEYS.replace("\n", "|").split("|"))])


def test_writing_by_key():
    forms = ("x[KEY] = 7", "x[KEY] = x[KEY] * 2", "x[KEY] = x[0, 0, 1].clone()", "x[KEY] = x.new_ones(5, 5)")
    assert_as_on_torch(subscripts(*(f"{form}; return base[:9]" for form in forms)))


ELEMENTS = "j = array([[[0, 1], [2, 2]], [[0, 1], [1, 2]]]); s = (numbers(2, 3, 2, seed=1) * 3).to(x.dtype)"
INDEXED_WRITES = [
    *("x.index_put_((i,), s)", "x.index_put_((i, k), s[0, 0])", "x.index_put_((i * 0, k), s[0, 0], accumulate=True)"),
    *("x.index_put_((m,), s, True)", "x.index_put_((i * 0,), s[0, 0, 0], True)", "x.index_put_((i + 2,), s, True)"),
    *("x.index_fill_(0, k, 5)", "x.index_fill_(-2, i, s[0, 0, 0])", "x.index_fill_(1, i + 1, 5)"),
    *("x.index_copy_(0, i, s)", "x.index_copy_(0, i + 2, s)", "x.index_copy_(0, i, s[:, :2])"),
    *("x.index_add_(0, i * 0, s)", "x.index_add_(2, i * 0, x * 2)", "x.index_add_(0, i, s, alpha=2)"),
    *("x.scatter_(1, j[:, :1], s)", "x.scatter_(0, j, 3)", "x.scatter_(dim=0, index=j, value=2, reduce='add')"),
    *("x.scatter_add_(0, j, s)", "x.scatter_add_(-2, j, s[:, :2].clone())", "x.scatter_add_(2, j, s)"),
    *("x.put_(array([-1, 5]), s[0, 0])", "x.put_(i * 0, s[0, 0], True)", "x.put_(i + 23, s[0, 0])"),
    *(
        f"x.{call}, {how!r}, include_self={own})"
        for call in ("scatter_reduce_(0, j, s", "index_reduce_(0, i * 0, s")
        for how in ("prod", "mean", "amax", "amin")
        for own in (True, False)
    ),
]


def test_indexed_writes():
    choices = itertools.product(LAYOUTS, INDEXED_WRITES)
    assert_as_on_torch([f"{start}; {INDICES}; {ELEMENTS}; return {write} is x, base[:9]" for start, write in choices])


NARROW = ("bfloat16", "float16", "int16", "int8", "uint8")
PICKS = ["x[i]", "x[i, :2]", "x[..., k]", "x.gather(0, j)", "x.gather(2, j)", "x.index_select(1, i)"]
PICKS += ["x[i, :, k]", "x.index_select(0, i + 2)"]


@pytest.mark.parametrize("dtype", NARROW)
def test_indexed_operations_on_narrow_numbers(dtype):
    """Small whole numbers, so that it does not matter how often a sum is rounded."""
    starts = [f"base = (numbers({rows}, 3, 2).abs() * 2).round().to(torch.{dtype})" for rows in (4, 6)]
    starts = [f"{starts[0]}; x = base", f"{starts[1]}; x = base[2:]"]
    names = f"{INDICES}; {ELEMENTS.replace('* 3)', '* 2).abs().round()')}"
    numbers = ["0.1", "1 / 3", "257", "259", "2049.0", "True", "-math.inf", "math.nan"] if "float" in dtype else ["3"]
    writes = [
        *INDEXED_WRITES,
        "x[i] = s",
        "x[:, k] = s[0, 0]",
        "x[i, :, k] = s[0, :, 0]",
        *(f"x[i] = {number}" for number in numbers),
    ]
    writes += [f"x.index_fill_(0, i, {number})" for number in numbers]
    bodies = [f"{write}; return base" for write in writes] + [f"y = {pick}; x.zero_(); return y" for pick in PICKS]
    assert_as_on_torch([f"{start}; {names}; {body}" for start in starts for body in bodies])


def test_indexed_writes_into_bools():
    writes = ["x.index_put_((i * 0,), s, True)", "x.scatter_add_(0, j, s)", "x.index_add_(0, i * 0, s)"]
    writes += [f"x.scatter_reduce_(0, j, s, {how!r})" for how in ("sum", "prod", "amax", "amin")]
    start = f"x = numbers(4, 3, 2) > 0; {INDICES}; {ELEMENTS}; s = numbers(2, 3, 2, seed=1) > 0"
    assert_as_on_torch([f"{start}; return {write}" for write in writes])


ARITHMETIC = [
    *("x.add_(0.1)", "x.add_(y, alpha=0.3)", "x.add_(y[0])", "x.add_(y[0, 0, 0])", "x.sub_(2)", "x.sub_(y, alpha=2)"),
    *("x.mul_(-0.7)", "x.mul_(y)", "x.mul_(x)", "x.div_(3)", "x.div_(0)", "x.div_(y)", "x.addcmul_(y, y, value=0.1)"),
    *("x.addcdiv_(y, y + 3, value=-2)", "x.lerp_(y, 0.1)", "x.lerp_(y, 0.9)", "x.clamp_(-1, 1)", "x.clamp_(min=0)"),
    *("x.clamp_(1, -1)", "x.add_(y[None])", "x.add_(y.double())", "x.add_(y > 0)", "x.copy_(y)", "x.copy_(y[0])"),
    *("x.div_(y, rounding_mode='floor')", "x += y", "x -= 1", "x *= y[0]", "x /= 2", "x.data.mul_(2)"),
    "x[0] = math.nan; x[1] = math.inf; x.clamp_(min=0); x.clamp_(-1, 1)",
    "x[0] = math.inf; x[1] = -math.inf; x.clamp_(min=0)",
    "x.zero_(); x.mul_(-1); x.copy_(1 / x)",
]


def test_arithmetic_in_place():
    starts = [start for start in LAYOUTS if "long" not in start]
    other = "y = numbers(4, 3, 2, seed=1).to(x.dtype)"
    assert_as_on_torch([f"{start}; {other}; {write}; return base[:9]" for start in starts for write in ARITHMETIC])


WRITES = [*INDEXED_WRITES[:2], "x.index_fill_(0, k, 5)", "x.index_copy_(0, i, s)", "x.index_add_(0, i, s)"]
WRITES += ["x.scatter_(0, j, 3)", "x.scatter_add_(0, j, s[:, :2].clone())", "x.put_(i, s[0, 0])", "x[i, :2] = 1"]
WRITES += ["x.scatter_reduce_(0, j, s, 'amax')", "x[1] = s[0]", "x[i, :, k] = 2", "x.mul_(2)", "x.copy_(x * 2)"]


def test_a_write_stays_in_place_and_is_noticed():
    """By the count of versions, so that a backward pass that needs the old elements raises."""
    start = f"x = numbers(4, 3, 2); {INDICES}; {ELEMENTS}; w = numbers(2).requires_grad_(); loss = (w * x).sum()"
    bodies = [f"{start}; at = x.data_ptr(); {write}; return x.data_ptr() == at, x._version > 0" for write in WRITES]
    failing = [f"{start}; {write}; loss.backward()" for write in WRITES[:-1]]
    assert_as_on_torch(bodies + failing)


PARTS = [*WRITES[:-2], "x[i, :2]", "x[1:][i]", "x[3:5].mul_(2)", "x.gather(0, j)", "x.index_select(0, i)"]
PARTS += ["x.index_add_(0, i, s, alpha=0.5)", "x[i, :, k]"]


@pytest.mark.parametrize(
    ("write", "dtype"), [*itertools.product(PARTS, ("float32", "bfloat16", "float16")), ("x[3].numpy()", "float32")]
)
def test_an_indexed_operation_touches_only_its_part(write, dtype):
    """The pages of a new tensor take up memory only once they are touched."""
    program = f"""
import resource
def faults():
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt
def count(x):
    {INDICES}
    {ELEMENTS}
    before = faults()
    {write}
    return faults() - before
counts = [count(torch.empty(rows, 3, 2, dtype=torch.{dtype})) for rows in (4, 20_000_000)]
counts[1]"""
    assert on_paddle(RUNNING + program) < 100


BROADCASTS = """
    2, 8, 16, 16 | 1, 8, 1, 1;  2, 8, 16, 16 | 8, 1, 1;  2, 8, 16, 16 | 2, 8, 1, 1;  2, 8, 16, 16 | 2, 1, 1, 16
    2, 8, 16, 16 | 1, 1, 1, 16;  2, 8, 16, 16 | 1, 1;  8, 16, 16 | 1, 1, 1, 1;  40, 1, 16 | 1, 40, 16
    2, 8, 16, 16 | 2, 3, 1, 1;  2, 8, 16, 16 | 1, 8, 0, 1;  600, 1, 2 | 2, 2
"""


def test_broadcasting_of_large_operands():
    """Whole numbers, so that the order of a sum does not matter. Each result is reduced to a few numbers."""
    pairs = [pair.split("|") for pair in BROADCASTS.strip().replace("\n", ";").split(";")]
    operands = [f"a, b = numbers({a}).round(), 2 ** numbers({b}, seed=1).round()" for a, b in pairs]
    digest = "[t.flatten().double() @ numbers(t.numel(), seed=2).double() for t in (y, *found)]"
    once = "found = torch.autograd.grad(y, [a, b], numbers(*y.shape).round())"
    twice = "g = torch.autograd.grad((y * y).sum(), a, create_graph=True)[0]; found = torch.autograd.grad(g.sum(), b)"
    calls = ("a + b", "b - a", "b * a", "a.mul(b)", "torch.add(b, a)", "a.transpose(-1, -2).contiguous().mT * b")
    tracked = [(call, once) for call in calls] + [("a * b", twice), ("b + a", twice)]
    bodies = [f"a.requires_grad_(); b.requires_grad_(); y = {call}; {then}" for call, then in tracked]
    bodies += [f"y, found = {call}, []" for call in ("a / b", "a > b", "b == a", "torch.maximum(a, b)")]
    assert_as_on_torch([f"{start}; {body}; return list(y.shape), {digest}" for start in operands for body in bodies])


def test_a_broadcast_operand_may_be_a_view_and_may_be_written_to():
    parts = ["c[1:2, :, :1, :1]", "c[1:, :, 3:4, 5:6]", "c[2:, 1:2, :16]", "c[:1, :1, 1:17, :16].mT", "c[2:3, 7:, :16]"]
    start = "a, w = numbers(2, 8, 16, 16).round(), numbers(3, 8, 20, 16, seed=1).round().requires_grad_(); c = w * 1"
    ending = "y.backward(numbers(*y.shape).round()); return y[1, 2], w.grad.sum((0, 3))"
    steps = ["y = a * b", "y = a * b; b.add_(1); y = y + b", "y = b + a; b.mul_(2); a.zero_()"]
    steps += ["y = a * b; a.add_(1)", "y = a * b; y.sum().backward(retain_graph=True)", "y = a.clone(); y *= b"]
    bodies = [f"{start}; b = {part}; {step}; {ending}" for part in parts for step in steps]
    scale = "a, b = numbers(2, 8, 16, 16).requires_grad_(), numbers(1, 8, 1, 1)"
    bodies.append(f"{scale}; y = a * b; b.add_(1); y.sum().backward()")
    bodies.append(f"{scale}.requires_grad_(); y = a + b; b.detach().add_(1); y.sum().backward(); return b.grad")
    assert_as_on_torch(bodies)


def with_gradient(call, *inputs):
    ending = "y = y[0] if isinstance(y, tuple) else y; y.backward(numbers(*y.shape, seed=2)); return y, x.grad"
    return [f"x = {x}; x.requires_grad_(); y = {call}; {ending}" for x in inputs]


SCORES = ["numbers(3, 4)", "numbers(3, 4) * 25", "numbers(4, 3).t().contiguous()"]
EDGES = ["numbers(3, 4)", "numbers(3, 4) * 0", "1 / numbers(3, 4).clamp(min=0)", "numbers(3, 4).log()"]


def test_losses_and_layers():
    targets = ["array([1, 0, 3])", "array([1, -100, 3])", "array([1, 0, 4])", "array([1, -1, 3])", "array([1, 0])"]
    calls = [f"F.{loss}(x, {target})" for loss in ("cross_entropy", "nll_loss") for target in targets]
    calls += ["F.nll_loss(x[None], array([[1, 2, 0, 0]]), reduction='sum')"]
    calls += ["F.cross_entropy(x, array([1, 2, 3]), ignore_index=2, reduction='sum')", "F.log_softmax(x, 0)"]
    calls += ["F.cross_entropy(x[None], array([[1, 2, 0, 0]]))", "F.smooth_l1_loss(x, x.detach().flip(0), beta=0.5)"]
    calls += [
        "x**2",
        "F.huber_loss(x, x.detach() * 0, 'none')",
        "x.logsumexp(1)",
        "x.max(1)",
        "x.min(0, True)",
        "x.std(1)",
    ]
    calls += [f"F.linear({rows}, x, x[:, 0])" for rows in ("x", "x[0]", "x[None]", "x[:1]", "x[:0]", "x.t()")]
    calls += ["F.linear(x, x[:1], x[0, :1])", "F.normalize(x)", "F.dropout(x, 0.3)", "nn.Linear(4, 2)(x / 50)"]
    calls += ["F.embedding(array([[2, 0, 2]]), x)", "F.embedding(array([3]), x)", "F.softplus(x)", "F.softmax(x, 0)"]
    calls += ["nn.GRUCell(4, 2)(x)", "nn.LSTMCell(4, 2)(x[0])", "nn.Conv2d(1, 2, 2, padding=1)(x[None, None] / 50)"]
    assert_as_on_torch([body for call in calls for body in with_gradient(call, *SCORES)])


def test_a_retained_graph_gives_its_gradient_again():
    calls = ["F.cross_entropy(x, labels)", "F.nll_loss(x, labels)", "F.log_softmax(x, 1)", "F.smooth_l1_loss(x, x * 3)"]
    calls += ["F.linear(x, x, x[:, 0])", "x[labels]", "x.max(1)[0]"]
    calls += ["F.cross_entropy(F.pad(x, (0, 20000), value=-30.0), labels, reduction='none')"]
    twice = "y = (y * y).sum(); y.backward(retain_graph=True); y.backward(); return x.grad"
    start = "x, labels = numbers(3, 4).requires_grad_(), array([1, 0, 3])"
    assert_as_on_torch([f"{start}; y = {call}; {twice}" for call in calls])


def test_higher_derivatives_of_the_fused_kernels():
    calls = [f"F.linear({rows}, x.sin(), x[:, 0].cos())" for rows in ("x", "x[None]", "x[:1]", "x[0]", "x.detach()")]
    calls += [
        "F.linear(x, x.detach(), x.detach()[:, 0])",
        "F.linear(x.detach(), x.detach(), x[:, 0])",
        "F.normalize(x)",
    ]
    calls += ["F.cross_entropy(x, labels)", "F.nll_loss(x, labels)", "F.log_softmax(x, 1)", "F.softmax(x, 1)", "x**2"]
    calls += ["F.smooth_l1_loss(x, x * 1.3)", "F.softplus(x)", "x.logsumexp(1)", "x.max(1)[0]", "x.std(1)", "x[labels]"]
    calls += ["F.embedding(labels, x)", "nn.GRUCell(4, 2)(x)", "nn.LSTMCell(4, 2)(x)[0]", "x[labels, labels]"]
    calls += ["F.conv2d(x[None, None], x[None, None, :2, :2] / 2, x[0, :1])", "(x * 1).index_add_(0, labels, x)"]
    calls += ["torch.distributions.Categorical(logits=x).log_prob(labels)"]
    start = "x, labels = (numbers(3, 4) / 2).requires_grad_(), array([1, 0, 2])"
    order = "y = torch.autograd.grad((y / 2).sin().sum() + (x**3).sum() / 9, x, create_graph=True)[0]"
    assert_as_on_torch([f"{start}; y = {call}; {order}; {order}; {order}; return y" for call in calls])


def test_only_some_operands_need_a_gradient():
    calls = [
        "F.linear(x, w, b)",
        "F.linear(x.t().t()[None], w, b)",
        "F.conv2d(x[None, :, :, None], w[..., None, None], b)",
    ]
    start = "x, w, b = (numbers(*shape).requires_grad_(need) for shape, need in zip(((4, 4), (2, 4), (2,)), {}))"
    choices = itertools.product(list(itertools.product((False, True), repeat=3))[1:], calls)
    ending = ".square().sum().backward(); return x.grad, w.grad, b.grad"
    assert_as_on_torch([f"{start.format(needs)}; {call}{ending}" for needs, call in choices])


def test_reductions_with_values_that_are_not_finite():
    calls = ["x.max(1)[0]", "x.min(0)[0]", "x.sort(1, descending=True)[0]", "x.clamp_min(0)", "x.std(1)", "x.sum(0)"]
    calls += ["F.normalize(x[:, :1] * 0)", "F.log_softmax(-x, 1).exp()", "(-x).logsumexp(1)"]
    assert_as_on_torch([f"x = {x}; return {call}" for x in EDGES for call in calls])


def test_a_tensor_in_a_graph_takes_over_a_result():
    writes = [
        "h += x",
        "h.mul_(x)",
        "F.relu(h, inplace=True); h = h.clone().add_(1).sqrt_()",
        "F.relu(h, inplace=True); h = h.sqrt()",
    ]
    writes += ["h.index_add_(0, array([0, 0, 2]), x)", "h.scatter_add_(1, (x > 0).long(), x)", "h[1] = x[0]"]
    starts = ["x * 2", "torch.ones(3, 4)", "(x * 2).t().t()"]
    ending = "h.sum().backward() if h.requires_grad else None; return h, kept, x.grad"
    choices = itertools.product(starts, ("h", "h[0]"), writes)
    start = "x = numbers(3, 4).requires_grad_()"
    assert_as_on_torch([f"{start}; h = {h}; kept = {kept}; {write}; {ending}" for h, kept, write in choices])


def test_draws_follow_torchs_stream():
    draws = [
        f"torch.{name}({size})" for name in ("rand", "randn", "randperm") for size in (1, 15, 200, 201, 4096, 4097)
    ]
    draws += ["torch.randn(3, device='cpu'), torch.randn(2, 2)", "torch.randint(0, 2**40, (3,))", "torch.rand(2, -1)"]
    draws += [f"torch.{name}(x), torch.{name}(x.t())" for name in ("rand_like", "randn_like", "bernoulli")]
    draws += [f"torch.multinomial({weights}, 1)" for weights in ("x", "x * (x > 0.5)", "x - 0.5", "x[0] * 0", "x / 0")]
    draws += ["torch.multinomial(x, 3), torch.multinomial(x, 9, True)", "torch.multinomial(x, 5)"]
    assert_as_on_torch([f"x = numbers(3, 4).sigmoid(); return {draw}, torch.rand(1)" for draw in draws])


def test_distributions_check_and_draw():
    made = [f"Categorical({given})" for given in ("x.abs()", "x", "logits=x", "logits=x[0]", "logits=x[None] * 40")]
    made += ["Categorical(logits=x.masked_fill(x < -1, -math.inf))", "Categorical(logits=x.log())"]
    made += ["Categorical(logits=x.t())", "Normal(x, x.abs())", "Normal(x, x * 0)", "Normal(x.log(), 1.0)"]
    ending = "a = d.sample(); y = d.log_prob(a) + d.entropy(); y.sum().backward(); return a, y, x.grad"
    start = "x = numbers(3, 4).requires_grad_(); d = torch.distributions"
    refused = [f"{start}.Categorical(logits=x); return d.log_prob(array([0, 1, {last}]))" for last in (3, 4, -1)]
    assert_as_on_torch([f"{start}.{distribution}; {ending}" for distribution in made] + refused)


def test_values_parameters_and_batches():
    rows = "rows = TensorDataset(numbers(7, 2), torch.arange(7), numbers(2, 7).t() > 0)"
    layers = "a, b = nn.Linear(1, 2), nn.Linear(2, 3); b.other = a.weight; net = nn.Sequential(nn.Sequential(b, a), a)"
    clipping = f"{layers}; b(a(numbers(4, 1))).sum().backward(); a.bias.grad = None"
    gradients = "[p.grad for p in net.parameters()]"
    assert_as_on_torch(
        [
            "return [bool(array(value)) for value in (-1.0, -2, math.nan, 0.0, -0.0, 1e-30, [[-3]], False)]",
            "return [bool(array(-1.0).to(kind)) for kind in (torch.float16, torch.bfloat16, torch.int8)]",
            "return [torch.tensor(data) for data in (1, True, [1, 2.5], [[1], [True]], [], [1e300], np.ones(2))]",
            "x = numbers(99); return torch.equal(x**2, x * x), torch.equal(x.pow(2.0), x * x)",
            "x = array([[3, -1], [3, 0]]); return torch.isin(x, x[1]), torch.isin(x[0, 0], x, invert=True), x // 2",
            "return torch.unique(array([[3, -1], [3, 0]]), return_inverse=True, return_counts=True)",
            f"{rows}; return list(DataLoader(rows, 3, shuffle=True))",
            f"{rows}; return list(DataLoader(Subset(Subset(rows, [6, -2, 0, 1]), [2, 1, 0]), 2))",
            f"{rows}; return list(DataLoader(Subset(rows, [0, 7]), 2))",
            f"{layers}; return list(net.parameters())",
            f"{layers}; del a.weight; a.weight = numbers(2, 1); return a(numbers(4, 1))",
            *(f"{clipping}; return nn.utils.clip_grad_norm_(net.parameters(), {n}), {gradients}" for n in (0.1, 99)),
            "layer = nn.BatchNorm1d(4); layer(numbers(3, 4)); layer(numbers(5, 4)); return list(layer.buffers())",
        ]
    )
