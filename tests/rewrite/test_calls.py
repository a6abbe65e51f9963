import pytest
from support.rewriting import body


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("torch.ones(2,3)", "paddle.ones(2,3)"),
        ("torch.ones(*size, dtype=torch.float)", "paddle.ones(*size, dtype=paddle.float32)"),
        ("torch.concat(parts, 1)", "paddle.concat(parts, 1)"),
        ("torch.cat(dim = 1, tensors = (a, b))", "paddle.concat(axis = 1, x = (a, b))"),
        ("torch.cat(parts, axis=1, out=None)", "paddle.concat(parts, axis=1)"),
        ("torch.cat(p for p in parts)", "paddle.concat(p for p in parts)"),
        ("(torch.cat)((parts), dim=(1))", "(paddle.concat)((parts), axis=(1))"),
        ("torch.cat([torch.cat(a, dim=0), b], dim=1)", "paddle.concat([paddle.concat(a, axis=0), b], axis=1)"),
        ("torch.swap(f(), g(), h())", "paddle.swapped(f(), b=g(), c=h())"),
        ("torch.tidy(x)", "paddle.tidy(x, scale=2)"),
        ("torch.tidy(x for x in y)", "paddle.tidy((x for x in y), scale=2)"),
        ("torch.tidy(x, 'fast', False, 3)", "paddle.tidy(x, discard=True, scale=3)"),
        ("torch.tidy(x, keep=a or b, sparse=False)", "paddle.tidy(x, discard=not (a or b), scale=2)"),
        ("torch.ratio(x)", "paddle.log(x) / 1"),
        ("torch.ratio(other=a + b, input=x).view(1)", "(paddle.log(x) / (a + b)).view(1)"),
        ("2 ** torch.ratio(x, torch.ratio(y, 3))", "2 ** (paddle.log(x) / (paddle.log(y) / 3))"),
        ("torch.flipped(a, b) * 2", "(b - a) * 2"),
        ("torch.twice(self.x)", "self.x + self.x"),
    ],
)
def test_plain_paddle(before, after):
    assert body(f"y = {before}\n") == f"y = {after}\n"


@pytest.mark.parametrize(
    "call",
    [
        "cat(*args)",
        "cat(parts, **options)",
        "cat(parts, out=buffer)",
        "tidy(x, hint=log())",
        "flipped(first(), second())",
        "twice(load())",
        "ratio(x,  # why\n    2)",
        "tidy(x,\n    hint=1,  # why\n)",
    ],
)
def test_a_call_that_cannot_be_rewritten_safely_keeps_torchs_signature(call):
    assert body(f"y = torch.{call}\n") == f"y = shims.{call}\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_layout_and_comments_survive(newline):
    before = "y = torch.cat(  # a\n\t[p,\n\t q],  # b\n\n\tdim=1,  # c\n)  # d\nz = torch.tidy(\n    x,\n    keep=k,\n)"
    after = "y = paddle.concat(  # a\n\t[p,\n\t q],  # b\n\n\taxis=1,  # c\n)  # d\n"
    after += "z = paddle.tidy(\n    x,\n    discard=not k,\n    scale=2,\n)"
    assert body(before.replace("\n", newline), f"import torch{newline}") == after.replace("\n", newline)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("make = partial(nn.Softmax, dim=1)", "make = partial(nn.Softmax, dim=1)"),
        ("make = nn.Tanh", "make = nn.Tanh"),
        ("f = map(torch.cat, rows)", "f = map(shims.cat, rows)"),
        ("class A(nn.Softmax, nn.modules.Module): pass", "class A(nn.Softmax, nn.Module): pass"),
        (
            "isinstance(m, (nn.Softmax, nn.Module, nn.Linear))",
            "isinstance(m, (nn.Softmax, paddle.nn.Layer, nn.Linear))",
        ),
        ("type(m) is nn.Softmax", "type(m) == nn.Softmax"),
        ("type(m) is not nn.Linear", "type(m) is not nn.Linear"),
        ("layer = getattr(nn, name)(1)", "layer = getattr(shims.nn, name)(1)"),
        ("nn.Module.__init__(self)", "nn.Module.__init__(self)"),
        ("f = torch.Tensor.max", "f = shims.max"),
        ("torch.Tensor.mine = f", "paddle.Tensor.mine = f"),
        ("def f(x: torch.Tensor) -> 'list[nn.Module]': pass", "def f(x: paddle.Tensor) -> 'list[nn.Layer]': pass"),
        ("x: Literal['torch.Tensor'] = 'torch.Tensor'", "x: Literal['torch.Tensor'] = 'torch.Tensor'"),
        ("@torch.cat\ndef f(): pass", "@shims.cat\ndef f(): pass"),
        (
            "s = f'é {torch.cat(a, dim=1)!r:>{torch.ones(1)}} torch.cat'",
            "s = f'é {paddle.concat(a, axis=1)!r:>{paddle.ones(1)}} torch.cat'",
        ),
        (
            "s = ('{a}' f'{{a}} {a}'\n  f'''\n{torch.float} {torch.float}''')",
            "s = ('{a}' f'{{a}} {a}'\n  f'''\n{paddle.float32} {paddle.float32}''')",
        ),
        ('s = f"{torch.float=} {a=}"', 's = f"torch.float={paddle.float32!r} {a=}"'),
    ],
)
def test_names_outside_calls(before, after):
    assert body(f"{before}\n") == f"{after}\n"


def test_deep_expressions():
    terms = 900
    assert body("y = " + " + ".join(["torch.cat(a, dim=1)"] * terms)) == "y = " + " + ".join(
        ["paddle.concat(a, axis=1)"] * terms
    )
