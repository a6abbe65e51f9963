import pytest
from support.cases import case, table
from torch2paddle.project.convert import convert_text
from torch2paddle.rules.ruleset import builtin_rules

OPERANDS = {
    "matmul": "floats(2, 1, 3, 4), floats(5, 4, 2)",
    "mm": "floats(3, 4), floats(4, 2)",
    "bmm": "floats(2, 3, 4), floats(2, 4, 5)",
    "mv": "floats(3, 4), floats(4)",
    "dot": "floats(4), floats(4)",
    "vdot": "floats(4), floats(4)",
    "outer": "floats(3), floats(4)",
    "inner": "floats(2, 3, 4), floats(5, 4)",
    "kron": "floats(2, 3), floats(2, 1, 4)",
    "cross": "floats(2, 3, 3), floats(1, 3, 3)",
}
ADDED = {
    "addmm": ("floats(3, 2)", "floats(3, 4), floats(4, 2)"),
    "baddbmm": ("floats(2, 3, 5)", "floats(2, 3, 4), floats(2, 4, 5)"),
    "addbmm": ("floats(3, 5)", "floats(2, 3, 4), floats(2, 4, 5)"),
    "addmv": ("floats(3)", "floats(3, 4), floats(4)"),
    "addr": ("floats(3, 4)", "floats(3), floats(4)"),
}
NARROW = "[a.detach().to(dtype) for a in ({})]".format
EQUATIONS = """
    def run(equation, *shapes):
        return torch.einsum(equation, *[floats(*shape) for shape in shapes])
    [
        run("aA,Ab->ab", (3, 3), (3, 2)), run("aB", (2, 3)), run("ii", (3, 3)), run("bii->ib", (2, 3, 3)),
        run("...i,...i->i", (2, 3), (3,)), run("i...j,j...", (2, 1, 4, 3), (3, 5, 1)), run("ij,jk->k", (2, 1), (3, 4)),
        run("i,j,ij,->", (2,), (3,), (2, 3), ()), run("bi,bj->bji", (1, 2), (4, 3)), run("ij,jk", (2, 0), (0, 3)),
        run("an,cm,nm -> ca", (2, 3), (4, 5), (3, 5)), run("iij,jj->i", (2, 2, 3), (3, 3)),
    ]
"""

test_api = table(
    *(case(f"torch.{name}", f"torch.{name}({operands})") for name, operands in OPERANDS.items()),
    *(case(f"torch.Tensor.{name}", f"a, b = {operands}\na.{name}(b)") for name, operands in OPERANDS.items()),
    *(
        case(
            f"torch.{name}",
            f"[torch.{name}(*{NARROW(operands)}) for dtype in (torch.float16, torch.int8, torch.int64)]",
            grad=False,
            forms=False,
        )
        for name, operands in OPERANDS.items()
        if name != "cross"
    ),
    *(
        entry
        for name, (input, factors) in ADDED.items()
        for entry in (
            case(f"torch.{name}", f"torch.{name}({input}, {factors}, beta=0.5, alpha=-2)"),
            case(f"torch.{name}", f"[torch.{name}(x, {factors}) for x in (floats(), floats(1), {input})]", forms=False),
            case(f"torch.{name}", f"torch.{name}({input} * float('nan'), {factors}, beta=0).detach()", forms=False),
            case(f"torch.{name}", f"torch.{name}(0.5, {input}, 2, {factors})", forms=False),
            case(f"torch.Tensor.{name}", f"{input}.{name}({factors}, alpha=3)"),
            case(f"torch.Tensor.{name}_", f"x = {input}\nx.{name}_({factors}, beta=0)\nx"),
            case(f"torch.Tensor.{name}_", f"x = {input}\nx.{name}_(1, -2, {factors})\nx", forms=False),
        )
    ),
    case("torch.addmv_", "torch.addmv_(floats(3), floats(3, 4), floats(4), alpha=2)"),
    case("torch.addmm", "torch.addmm(2, floats(2), floats(3, 4), floats(4, 2))", forms=False),
    case("torch.addmm", "torch.addmm(ints(2), ints(3, 4), ints(4, 2), beta=2)"),
    case("torch.addmm", "torch.addmm(floats(5, 2), floats(1, 4), floats(4, 2), alpha=2)", expect_error=True),
    case("torch.addr", "torch.addr(bools(3, 4), bools(3), bools(4))", forms=False),
    case("torch.matmul", "floats(3, 4).half() @ floats(4).half()\ntorch.matmul(floats(4), floats(2, 4, 3))"),
    case("torch.matmul", "torch.matmul(floats(2, 2), floats(2)), floats(3, 2, 4) @ floats(5, 3, 4, 2)", forms=False),
    case("torch.matmul", "torch.matmul(floats(2, 2), ints(2, 2))", expect_error=True),
    case("torch.bmm", "torch.bmm(ints(1, 2, 2), ints(3, 2, 2))", expect_error=True),
    case("torch.dot", "torch.dot(floats(3, dtype='complex64'), floats(3, dtype='complex64')).abs()", forms=False),
    case("torch.vdot", "torch.vdot(floats(3, dtype='complex64'), floats(3, dtype='complex64'))", forms=False),
    case("torch.outer", "torch.outer(ints(3), floats(2)), torch.outer(bools(2), bools(3))", forms=False),
    case("torch.kron", "torch.kron(ints(3), floats(2, 2)), torch.kron(bools(2), bools(3))", forms=False),
    case("torch.Tensor.ger", "floats(3).ger(floats(2))"),
    case("torch.inner", "torch.inner(floats(1), floats(2, 1))", plain="paddle.inner"),
    case("torch.cross", "torch.cross(floats(3, 3), floats(1, 3, grad=False), 1)", plain="paddle.cross"),
    case("torch.trace", "torch.trace(floats(3, 4))"),
    case("torch.Tensor.trace", "ints(3, 3, dtype='uint8', high=255).trace(), floats(2, 2).trace()"),
    case("torch.chain_matmul", "torch.chain_matmul(floats(5, 2), floats(2, 6), floats(6, 1), floats(1, 3))"),
    case("torch.tensordot", "torch.tensordot(floats(2, 3, 4), floats(3, 4, 5), 2)"),
    case("torch.tensordot", "torch.tensordot(floats(2, 3, 4), floats(4, 5, 2), ([0, -1], [2, 0]))"),
    case("torch.tensordot", "torch.tensordot(ints(2), ints(3), 0), torch.tensordot(ints(2), ints(2, 3), 1)"),
    case("torch.einsum", "torch.einsum('bhqd,bhkd->bhqk', floats(2, 3, 4, 5), floats(2, 6, 3, 5).transpose(1, 2))"),
    case("torch.einsum", "torch.einsum('bij, bj -> bi', [floats(2, 3, 4), floats(2, 4)])", forms=False),
    case("torch.einsum", "torch.einsum('...ij,jk', ints(2, 3, 4), ints(4, 2))", forms=False),
    case("torch.einsum", "torch.einsum('nN,Nm->nm', floats(3, 3), floats(3, 3))", plain="paddle.einsum"),
    case("torch.einsum", "torch.einsum(floats(2, 3, 4), [..., 0, 1], floats(4, 2), [1, 2], [2, ..., 0])"),
    case("torch.einsum", "torch.einsum(floats(3, 4), [7, 1], floats(4, 2), [1, 2])", forms=False),
    case("torch.einsum", EQUATIONS, forms=False),
    case("torch.einsum", "torch.einsum('ij,jk->ik', floats(2, 3), floats(2, 3))", expect_error=True),
)


@pytest.mark.parametrize(
    ("equation", "module"), [("'ij, ...j -> i'", "paddle"), ("'iI,I'", "shims"), ("text", "shims")]
)
def test_einsum_is_plain_only_for_a_lower_case_literal(equation, module):
    output = convert_text(f"import torch\ntorch.einsum({equation}, a, b)\n", builtin_rules()).code
    assert output.endswith(f"{module}.einsum({equation}, a, b)\n")
