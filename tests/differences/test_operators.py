"""Each way in which Paddle's operators, attributes and kernels differ from torch's, but for subscripts."""

import pytest
from support.cases import case

OPERATORS = {
    "augmented assignment reaches aliases": "a = floats(3, grad=False)\nb, c = a, a[:2]\na += 1\nc *= 2\na //= 1\nb",
    "augmented assignment updates a parameter": """
        net = seeded(nn.Linear(2, 2))
        with torch.no_grad():
            for p in net.parameters():
                p -= 0.5
            net.bias -= 1
        net(floats(2))
    """,
    "promotion": "floats(3) * ints(3), floats(3) < bools(3), ints(3) + ints(3, dtype='int32'), ints(3) + bools(3)",
    "one element as a number": "t = array([3])\nfloat(t), int(t), list(range(t)), '%f' % t",
    "split and chunk share memory": "x = ints(6)\nx.split(2)[0].zero_()\nx.chunk(2)[1].fill_(1)\nx",
    "shape as a key": "x = floats(2, 3)\n{x.shape: 1}[x.size()], {(2, 3): 1}[x.shape], len({x.shape, x.shape})",
    "shape in % formatting": "x = floats(2, 3)\n'%d x %d' % x.shape, '%d x %d' % x.size(), '%d' % x.shape[1:]",
    "shape is a tuple": "x = floats(2, 3)\nisinstance(x.shape, tuple), isinstance(x.size(), (int, tuple))",
    "shape as an argument": """
        def pair(n):
            return n if isinstance(n, tuple) else (n, n)
        list(pair(floats(2, 3).shape))
    """,
    "shape is no list": "x = floats(2, 3)\nx.shape == [2, 3], x.size() != [2, 3], isinstance(x.shape, list)",
    "grad is outside the graph": """
        p = leaf([1.0, 2.0])
        (p * p).sum().backward()
        p.grad.zero_().add_(1)
        first = p.grad.clone()
        p.grad.data = array([5.0, 6.0])
        first, p.grad.clone(), p.grad.requires_grad
    """,
    "grad outlives its owner's": """
        p = leaf([1.0])
        (p * 2).backward()
        g, h = p.grad, p.grad.detach()
        p.grad = None
        g, h
    """,
    "default dtype": "floats(1).dtype == torch.get_default_dtype()",
    "device is no string": "x = floats(1)\nx.device == 'cpu', x.device != 'cpu', x.device == torch.device('cpu')",
    "attributes of dtype": """
        x = ints(1)
        x.dtype.is_floating_point, x.dtype.itemsize, isinstance(x.device, torch.device)
    """,
    "bitwise with numbers": "bools(3) & True, ints(3) & 3, ints(3) & bools(3), 2 in ints(3, 3)",
    "numpy function of a tensor": """
        x = floats(3, grad=False)
        np.exp(x), np.maximum(x, 0), np.isnan(x), np.float64(2) * x, np.float32(0) < x
    """,
    "numpy scalar": "x, half = torch.arange(3), np.float32(0.5)\nx * np.float32(2.5), x + half",
    "exact power": """
        x = floats(3, low=1, high=1e9, dtype='float64')
        x**0.1, x.pow(0.1), torch.pow(x, 0.1), 0.1 ** x.log()
    """,
    "large integers": "x = torch.arange(3)\nx + (2**53 + 1), x * (2**53 + 1), x - 9007199254740993",
    "a 0-d quotient": "n = floats(8).argmax()\nn // 2, torch.tensor(7.0) // 2, floats(4, 2)[n // 2]",
    "iterable": "from collections.abc import Iterable\nx = floats(2, 3)\nisinstance(x, Iterable), reversed(x)",
    "zero in a reshape": "x = floats(2, 0, 3)\nx.reshape(0, 3), x.view(0, 6), x.reshape(3, 0), torch.reshape(x, (0,))",
    "contiguous copies": "x = floats(3, 3) * 1\nw = x.t().contiguous()\nw[0] += 1\nx, w",
    "a write to a pooled tensor": "y = F.avg_pool1d(floats(2, 4), 2)\ny[0] = 5\ny",
    "reshaping a detached tensor": "x = floats(2, 3)\ny, z = x.detach(), x.detach()\ny.unsqueeze_(0)\nz.t_()\nx, y, z",
    "a write after a selection": "x = floats(3, 4) * 1\ny = x.topk(2), x.sort(), x.max(1)\nx[x < 0] = 0\nx, y",
    "a write to a normalized tensor": "y = nn.GroupNorm(1, 3)(floats(2, 3, 4))\ny[0] = 5\ny",
    "seven dimensions": """
        x = floats(2, 3, 2, 1, 2, 2, 3) * 1
        x[:, 0] = 1
        x[..., 1:] = floats(2)
        x[:, 1:, None, :-1].unbind(4), x[1, ..., ::2], x.argmax(1), x.max(2)
    """,
    "a view from another function": """
        def change(view, w):
            view.mul_(w)
        a = floats(2, 3)
        change(a[0], floats(3))
        a
    """,
    "contiguous leaves its receiver a view": "x = ints(3, 3)\nv = x[:, 0]\nv.contiguous()\nv.fill_(-1)\nx",
    "a method by getattr": "getattr(floats(2, 3), 'max')(1)[0]",
    "a method by a variable name": "x, name = torch.ones(2, 3), 'min'.upper().lower()\ngetattr(x, name)(1)[0]",
    "a write after expand": "x = floats(1, 2) * 1\nwide = x.expand(3, 2)\nx.mul_(floats(2))\nwide * 2",
    "a write through expand": "x = ints(2)\nx.expand(3, 2)[1].fill_(-1)\nx",
    "a write after chunk": "x = torch.ones(4)\na, b = x.chunk(2)\nx.mul_(3)\na + b",
    "a write after a needless save": "x = floats(3) * 1\ny = x * floats(3, grad=False)\nx[0] = 2\nx + y",
    "empty vector in cat": "torch.cat([torch.tensor([]), floats(2, 3)])",
}
# The source does not show these. docs/differences.md lists them, and a test fails when one is gone.
KNOWN = {
    "numpy copies": "x = ints(3)\nnp.ndarray.fill(x.numpy(), -1)\nx",
    "from_numpy copies": "values = np.zeros(3)\nx = torch.from_numpy(values)\nnp.ndarray.fill(values, 1)\nx",
    "a method by a name from elsewhere": "[getattr(x, name)(1)[0] for x, name in [(floats(2, 3), 'max')]]",
    "expand copies": "def wide(x):\n    return x.expand(3)\nx = ints(1)\ny = wide(x)\nx.fill_(-1)\ny",
    "where rounds a number to float32": "torch.where(bools(3), floats(3, dtype='float64'), 0.1) * 1e9 % 1",
    "a numpy scalar from elsewhere": "ints(3) * np.array([2.5], 'float32').max()",
    "a large integer beside an unknown value": "ints(3) + (2**53 + 1)",
    "a 0-d quotient of an unknown value": "array(7) // 2",
    "a shape from elsewhere": "[isinstance(shape, tuple) for shape in map(lambda x: x.shape, [floats(2)])]",
}
SAMPLE = "[{} for x in (array([[3, 0, 1], [2, 5, 4]], dtype) for dtype in {!r}.split())]"
KERNELS = {
    "float16 bfloat16": """
        x + x, x / 2, x @ x.T, x.mean(), x.max(), torch.where(x > 1, x, x), x.gather(1, array([[1]])), F.relu(x),
        x.softmax(1), F.layer_norm(x, [3]), F.conv2d(x[None, None], x[None, None])
    """,
    "uint8 int8 int16": """
        x * x, x % 2, x.abs(), x.max(), x.clamp(1, 2), torch.where(x > 1, x, x), x.flip(0), x.unique(), x - x,
        x.index_select(0, array([1])), x.any(), torch.arange(3, dtype=x.dtype)
    """,
    "bool": """
        x.cumsum(1), x.max(), x.sort(stable=True), x.unique(), F.pad(x, (1, 1)), x.gather(1, array([[1]])),
        x.scatter(1, array([[1]]), True), x.repeat_interleave(2), torch.eye(2, dtype=x.dtype)
    """,
    "int32 int64": "F.relu(x), F.conv2d(x[None, None], x[None, None]), F.embedding(array([1]), x)",
}
CRASHES = {
    "cross": "torch.cross(floats(2, 3), floats(2, 3, grad=False), dim=1)",
    "cholesky_solve": "torch.cholesky_solve(floats(2, 1), array([[2.0, 0.0], [1.0, 3.0]]))",
    "ignored targets": """
        x, target = floats(300000, 2), torch.arange(300000).clamp(max=1)
        F.nll_loss(x, target, ignore_index=1), F.nll_loss(x, target, array([2.0, 3.0]), ignore_index=1, reduction="sum")
    """,
    "apply_": "floats(3, grad=False).apply_(lambda value: value * 2)",
    "smallest integer": "x = array([-(2**63)])\nx // -1, x % -1",
    "negative power": "array([2]) ** array([-1])",
}


@pytest.mark.parametrize("name", OPERATORS)
def test_operator(name):
    assert case(name, OPERATORS[name]).run()


@pytest.mark.parametrize("dtypes", KERNELS)
def test_kernels(dtypes):
    assert case(dtypes, SAMPLE.format(f"({' '.join(KERNELS[dtypes].split())})", dtypes)).run()


@pytest.mark.parametrize("name", CRASHES)
def test_no_crash(name):
    assert case(name, CRASHES[name]).run()


@pytest.mark.parametrize("name", KNOWN)
def test_known_difference(name):
    with pytest.raises(AssertionError, match=r"but .* on torch"):
        case(name, KNOWN[name]).run()
