"""einops works on Paddle's tensors by itself; its reductions and its torch layers have rules."""

import textwrap

import pytest
from support.cases import case, table
from support.sides import assert_identical, on_paddle, on_torch
from torch2paddle.project.convert import convert_text
from torch2paddle.rules.ruleset import builtin_rules

IMPORTS = """\
import copy, einops, pickle
from einops import einsum, pack, parse_shape, rearrange, reduce, repeat, unpack
from einops.layers.torch import EinMix, Rearrange, Reduce
"""
LAYERS = "einops.layers.torch"


def using(api, code, **options):
    return case(api, IMPORTS + textwrap.dedent(code).strip("\n"), **options)


test_api = table(
    using("einops.reduce", "reduce(floats(2, 4, 6).round(), 'b (h p) w -> w b h', 'max', p=2)"),
    *(
        using("einops.reduce", f"[reduce(x, p, {name!r}) for x in [{x}] for p in {patterns}]", forms=False)
        for patterns in [["a b c -> b", "a b c -> ", "a ... -> a 1", "a b c -> c b a"]]
        for name, x in [
            *((name, "floats(2, 3, 4).round()") for name in ("min", "max", "sum", "mean", "prod", "any", "all")),
            *((name, "ints(2, 3, 4, dtype='uint8')") for name in ("min", "max", "sum", "prod")),
            *((name, "bools(2, 3, 4)") for name in ("sum", "any", "all")),
            ("mean", "floats(2, 3, 4, dtype='bfloat16')"),
            ("max", "[floats(3, 4), floats(3, 4)]"),
        ]
    ),
    using(
        "einops.reduce",
        "reduce(np.ones((2, 3)), 'a b -> a', 'sum')",
        forms=False,
    ),
    using("einops.reduce", "reduce(floats(2, 3), 'a b -> a', torch.logsumexp)", forms=False),
    using("einops.reduce", "reduce(ints(2, 3), 'a b -> a', 'mean')", expect_error=True),
    using("einops.reduce", "reduce(floats(2, 3), 'a b -> a', 'median')", expect_error=True),
    using(
        "einops._torch_specific.allow_ops_in_compiled_graph",
        """
        from einops._torch_specific import allow_ops_in_compiled_graph
        allow_ops_in_compiled_graph(), rearrange(floats(2, 3), 'a b -> b a')
        """,
        forms=False,
    ),
    using(f"{LAYERS}.Rearrange", "Rearrange('b c (h p) -> b h (p c)', p=2)(floats(2, 3, 4))"),
    using(f"{LAYERS}.Reduce", "Reduce('b c (h p) -> b h', 'max', p=2)(floats(2, 3, 4).round())"),
    using(
        f"{LAYERS}.EinMix",
        """
        layer = seeded(EinMix('b (h p) c -> b h (d e)', 'p c d e', 'd', p=2, c=3, d=4, e=2))
        layer(floats(2, 6, 3)), dict(layer.state_dict()), repr(layer)
        """,
        skip_forms=["defaults omitted"],
    ),
    using(
        f"{LAYERS}.Rearrange",
        """
        net = seeded(nn.Sequential(Rearrange('b c n -> b n c'), nn.Linear(3, 2), Reduce('b n c -> b c', 'mean')))
        copied, first = copy.deepcopy(net).double().eval(), pickle.loads(pickle.dumps(net[0]))
        net(floats(2, 3, 4)), copied(floats(2, 3, 4).double()).detach(), repr(first), isinstance(first, Rearrange)
        """,
        forms=False,
    ),
)


@pytest.mark.parametrize(
    "code",
    [
        "rearrange(floats(2, 4, 6), 'b (h p) w -> b h (w p)', p=2).view(2, -1)",
        "rearrange([floats(2, 3), floats(2, 3)], 'n a b -> a (n b)')",
        "rearrange(floats(2, 3, 4).transpose(0, 2), '... c -> c (...)').max(1)[0]",
        "[repeat(x, 'a b -> a (r b) 2', r=3) for x in (floats(2, 3), bools(2, 3), ints(2, 3, dtype='uint8'))]",
        "einsum(floats(2, 3, 4), floats(2, 5, 4), 'batch i dim, batch j dim -> batch i j')",
        "einsum(floats(2, 3, 4), floats(4), '... dim, dim -> ...')",
        "packed, shapes = pack([floats(2, 4), floats(2, 3, 5, 4)], 'b * d')\npacked, unpack(packed, shapes, 'b * d')",
        "parse_shape(floats(2, 3, 4), 'b _ w'), einops.asnumpy(floats(2))",
    ],
)
def test_other_functions_work_as_they_are(code):
    assert using("einops", code).run()


def test_other_functions_keep_their_import():
    code = "import torch\nfrom einops import rearrange, reduce\nreduce(rearrange(x, 'a -> a 1'), 'a 1 -> ', 'max')\n"
    lines = convert_text(code, builtin_rules()).code.splitlines()
    assert lines[1:] == ["from paddle_shims.einops import reduce", "from einops import rearrange", code.splitlines()[2]]


def test_a_new_layer_is_drawn_within_its_fan_in():
    code = IMPORTS + "round(EinMix('b c -> b d', 'c d', 'd', c=300, d=100).weight.abs().max().item(), 3)"
    assert_identical(on_torch(code), on_paddle(code))
