"""Each way in which a method of Paddle's tensors differs from torch's under the same name."""

import pytest
from support.cases import case

# Each runs twice: the converter knows `x` to be a tensor, or does not.
METHODS = {
    "max and sort give indices": "x.max(1), x.min(1)[0], x.sort()[0], x.max(dim=0), x.max(x * 2)",
    "split takes a size": "x.split(1), x.split(3, 1)",
    "arithmetic with numbers": "x.add(1), x.sub(1), x.mul(2), x.div(2), x.clone().add_(1).sub_(2).mul_(3).div_(4)",
    "copy_ broadcasts and casts": "x.copy_(ints(4))",
    "Python values": "x.numel(), x.allclose(x), x.equal(x)",
    "uneven chunks": "x.chunk(3, 1), x[:, :3].chunk(2, 1)",
    "dim=": "x.std(dim=1), x.long().unique(dim=0), x.count_nonzero(dim=0), x.nansum(dim=1), x.nanmean(dim=0)",
    "dims=": "x.flip(dims=[1])",
    "keywords of backward": "(x * x).backward(gradient=torch.ones(2, 4), create_graph=True), x * 1",
    "type": "x.type(torch.float64), x.where(x > 0, x * 2), torch.randint(1, (2,))",
    "tensors as numbers": "x.clone().fill_(array(2.0)), x.clone().pow_(array(2.0))",
    "promotion": "torch.where(x > 0, x, 0), torch.cat([x, ints(1, 4)]), torch.stack([x, ints(2, 4)])",
    "dtype of new tensors": "torch.full((2,), 1), torch.Tensor(np.ones(2)), torch.as_tensor(x)",
    "lower median": "x.median(), x.median(1)",
    "positional arguments": "x.flip(0, 1), x.long().unique(True), x.clone().transpose_(0, 1)",
    "tensor bounds": "x.clamp(x[0], x[0] + 1), x.clone().clamp_(min=x[0].detach()), x.long().clamp(max=x[0].long())",
    "vector norm": "x[None].norm(1, (1, 2)), x[None].norm(2, (1, 2))",
    "tuples": "x.chunk(2) + x.unbind(), torch.meshgrid(x[0], x[1]), x.stride()",
    "named tuples": "x.mode().values, x.kthvalue(2).indices, x.cummax(1).values",
    "sums do not overflow": "(x * 0 + 100).to(torch.uint8).sum(), (x * 0 + 100).to(torch.int8).sum(1)",
    "products do not overflow": "(x * 0 + 30000).short().sum(), (x * 0 + 1000).int().prod(1)",
    "attributes": "x.is_sparse, x.real, torch.complex(x, x * 2).imag",
    "overlapping windows": "x.unfold(1, 2, 1), x.as_strided((3, 2), (1, 1), 2), x.diag_embed()",
    "logsumexp of nothing": "(x.detach() - float('inf')).logsumexp(1), torch.logsumexp(x.detach() - float('inf'), 0)",
    "gradient at zero": "(x * array([1.0, 0.0, 1.0, 1.0])).prod(1), (x * 0).std(1)",
    "integers have no gradient": "x.long(), x.topk(2)[1], x.int() * x, x.to(torch.int64)",
    "no dimension to squeeze": "x[None].squeeze(()), torch.squeeze(x[None], [d for d in (0, 1) if d > 1])",
    "0-d tensors stay so": "F.normalize(x[0, 0], dim=0), torch.unravel_index(array(3), (2, 2))",
    "bounds of a range of integers": "torch.arange(0.5, 3.2, 1.5, dtype=torch.int64)",
    "roots of a rectified tensor": """(
        F.relu(x).sqrt(), F.relu6(x).t() ** 0.8, torch.pow(F.hardtanh(x, 0, 1), 0.3), torch.relu(x).log().clamp(min=-5),
        torch.sqrt(torch.max(x, torch.zeros(4))), (-torch.min(x, torch.zeros(4))).sqrt(), F.relu(x) ** x.sigmoid(),
    )""",
    "histogram": "x.detach().histogram(3), x.long().atan2(x.long() + 1)",
}
# The source does not show these. docs/differences.md lists them, and a test fails when one is gone.
KNOWN = {
    "infinity under clamp": "(x.detach() / 0).clamp(min=0), (x.detach() / 0).clamp(max=0)",
    "NaN in relu": "x.detach().log().relu(), F.relu(x.detach().log()), torch.relu(x.detach().log())",
    "NaN in argmax": "x.detach().log().argmax(1), torch.argmin(x.detach().log())",
    "a root far from its rectifier": "F.relu(x).flip(0).sqrt()",
    "mean of many": "x.new_full((10**6, 2), 0.1).mean(0), x.new_full((2, 10**6), 0.1).mean(1)",
    "narrow integers from elsewhere": "array(np.frombuffer(b'zzz', 'B')).sum()",
}
# torch raises on these, so no working program holds them.
ACCEPTED = {
    "mean of integers": "x.long().mean()",
    "mean of bools": "(x > 0).mean()",
    "backward of a vector": "(x * 2).backward()",
    "backward without a graph": "x.detach().sum().backward()",
}


def on_a_receiver(name, expression, annotation, **options):
    return case(name, f"def use(x{annotation}):\n    return {expression}\nuse(floats(2, 4))", **options)


@pytest.mark.parametrize("annotation", ["", ": torch.Tensor"])
@pytest.mark.parametrize("name", METHODS)
def test_method(name, annotation):
    assert on_a_receiver(name, METHODS[name], annotation).run()


@pytest.mark.parametrize("name", KNOWN)
def test_known_difference(name):
    with pytest.raises(AssertionError, match=r"but .* on torch"):
        on_a_receiver(name, KNOWN[name], "").run()


@pytest.mark.parametrize("name", ACCEPTED)
def test_paddle_accepts_what_torch_refuses(name):
    with pytest.raises(AssertionError, match="no error on Paddle"):
        on_a_receiver(name, ACCEPTED[name], "", expect_error=True).run()


KEPT_METHODS = {
    "a choice": "def f(x, largest):\n    pick = x.max if largest else x.min\n    return pick(1)\nf(x, 0), f(x, 1)",
    "a table": "def f(x, name):\n    table = {'a': x.sort, 'b': x.median}\n    return table[name](1)\n"
    "f(x, 'a'), f(x, 'b')",
    "a loop": "def f(x):\n    return [extreme(0) for extreme in (x.max, x.min)]\nf(x)",
    "an argument": "def apply(method, dim):\n    return method(dim)\ndef f(x):\n    return apply(x.max, 1)\nf(x)",
    "a result": "def method_of(x):\n    return x.split\nmethod_of(x)(1)",
    "an attribute": "class A:\n    def __init__(self, x):\n        self.pick = x.max\nA(x).pick(1)",
    "map": "def f(x):\n    return list(map(x.max, (0, 1)))\nf(x)",
    "another object's": "def f(x):\n    cut = x.split\n    return cut(',')\nf('a,b')",
}


@pytest.mark.parametrize("name", KEPT_METHODS)
def test_a_method_that_is_called_later(name):
    assert case(name, f"x = floats(2, 3)\n{KEPT_METHODS[name]}").run()
