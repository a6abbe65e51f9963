"""`x[key]` and `x[key] = value`."""

import pytest
from support.cases import case, table
from support.families import EVERY, on_dtypes

KEYS = """
    None, i * 0 | :, None, i * 0 | None, i
    | :, None, i | i, None, i | None, ..., i | ..., None, i, None | None, m | :, None, m | m, None
    | 1:, None, [0, 2] | i | :, i | 0, :, i | i, :, i | i, 1 | 1, i, ::2 | ..., i | i[:, None], i | :, i[:, None], i
    | m, :, i | i - 3 | m | mm | ..., mm | x > 0 | i.int() | i[0] | i[0], i | i[:0] | :, i[:0] | [] | [2, 0]
    | [True, False, True] | np.array([2, 0]), 1 | np.int64(1), i | range(2) | (0, 1), (1, 2) | True | None, 1
    | 1, None, :2 | -1, ..., 1::2 | [[0, 1], [1, 2]] | [i, i] | [slice(None), i] | [[0, 2]] | [i[0], i[1]]
"""
SETUP = "i, m = array([2, 0]), array([True, False, True])\nmm = bools(3, 3)\n"
LAYOUTS = ("floats(3, 3, 3)", "floats(3, 3, 3).permute(2, 0, 1)", "floats(4, 3, 3, 2)[1:, ..., 1]")


def for_each_layout(name, statements):
    body = "".join(f"    {line}\n" for line in statements)
    return case(name, f"{SETUP}result = []\nfor x in {', '.join(LAYOUTS)}:\n{body}")


def writes(key):
    for value in ("7", "floats()", f"floats(*x[{key}].shape)", f"floats(*x[{key}].shape[-1:])"):
        yield from ("x = x * 1", f"x[{key}] = {value}", "result.append(x)")


def untracked_write(key):
    views = ("b.permute(2, 0, 1, 3)[..., 0]", "b[..., 1]")
    lines = (
        f"x = {view}\nx[{key}] = floats(*x[{key}].shape, grad=False)\nresult.append(b.clone())\n" for view in views
    )
    return case(f"view[{key}] =", f"{SETUP}result = []\nb = floats(3, 3, 3, 2, grad=False)\n{''.join(lines)}pass")


keys = [key.strip() for key in KEYS.split("|")]
test_reading = table(*(for_each_layout(f"[{key}]", [f"result.append(x[{key}])"]) for key in (*keys, "m.byte()")))
test_writing = table(*(for_each_layout(f"[{key}] =", writes(key)) for key in keys))
test_writing_into_views = table(*map(untracked_write, keys))

test_bounds = table(
    *(
        case(code, f"x = floats(3, 4)\ntry:\n    {code}\nexcept IndexError:\n    result = x")
        for key in (
            "array([3])",
            "array([-4])",
            ":, array([10**12])",
            "[7, 0]",
            "array(5)",
            "bools(4)",
            "0, 0, [0]",
            "3",
        )
        for code in (f"x[{key}]", f"x[{key}] = 1")
    ),
    case("float index", "floats(3)[floats(2)]", expect_error=True),
    case("value of another shape", "x = floats(3, 4)\nx[array([0, 1])] = floats(3)\nx", expect_error=True),
)

test_values_and_types = table(
    on_dtypes("read", "(x[array([1, 0])], x[x > 0], x[:, [2]], x[0], x[:, ::2])", EVERY),
    case(
        "write",
        f"""
        result = [array([[3, 0, 1], [2, 5, 4]], dtype) for dtype in {EVERY!r}.split()]
        for x in result:
            x[x > 4] = 0
            x[[0], [1]] = 1
            x[1, :2] = x[0, :2]
            x[:, array([2])] = x[:, :1].clone()
        """,
    ),
    case("cast", "x = ints(4)\nx[0] = 2.7\nx[1:3] = floats(2, grad=False) * 5\nx[3] = np.int64(4)\nx"),
    case("float64", "x = floats(3, dtype='float64', grad=False)\nx[0] = 0.1\nx[[1]] = 0.1\nx[x < -9] = 0.1\nx == 0.1"),
    case("large integer", "x = ints(3)\nx[0] = 2**53 + 1\nx[[1]] = 2**53 + 1\nx[x < 10] = 2**53 + 1\nx"),
    case("uint8 mask", "x, m = floats(3), array([1, 0, 1], 'uint8')\nx[m] = floats(2)\nx"),
    case("swap", "x = floats(3, 2)\nx[[0, 1]] = x[[1, 0]]\nx[1:] = x[:-1].clone()\nx"),
    case("repeated index", "x = floats(3)\nx[[0, 0, 1]] += 1\nx"),
    case("list in a variable", "x = floats(3, 3)\nkey = [ints(2, high=3), ints(2, high=3)]\nx[key] = 0\nx, x[key]"),
    case("list of slices", "x = floats(3, 3)\nkey = [slice(None)] * 2\nkey[1] = 0\nx[key]"),
    case("slice by tensors", "x, n = floats(5), array([3])\nx[:n], x[n[0] :], x[np.int64(1) : n[0] : 2]"),
    case("iteration", "x = floats(2, 3)\n[row for row in x], list(zip(*x)), reversed(x)"),
)

THROUGH_VIEWS = """
    a[0][1] = w[0]
    a[0][1:] = w[1:]
    a[:, 1][[0, 2]] = w[:2]
    a[0][1] = 0
    a[1][:2] *= w[:2]
    a[1:][0][2] += w[1]
    a[0] *= w
    a[:, 0] /= w
    a[:, 0] **= 2
    a[:, 0] *= w.detach()
    a[:, 0] = (a[:, 0] * w.detach() + 1) / w.detach()
    a[0] = a.cumsum(0)[2]
    a[0] = a[1]
    a[0] = w; w[0] = 0
    a[0].add_(w)
    a[:2].mul_(w)
    a[:2].mul_(w).sigmoid_()
    a[0].copy_(w)
    a[:, 1].zero_()
    a[1].masked_fill_(w > 0, 0)
    a[0].scatter_add_(0, array([1, 1, 0]), w)
    a[0].index_copy_(0, array([1, 2, 0]), w)
    a[array(1)].mul_(w)
    a[array([1])].mul_(w)
    a.view(-1)[::3] = w
    a.view(-1).index_add_(0, array([1, 1, 8]), w)
    a.t()[0] = w
    a.T[0].mul_(w)
    a.t().reshape(-1)[:3] = w
    a.diagonal().add_(w)
    a.narrow(1, 1, 2).select(1, 0).copy_(w)
    a[None].squeeze(0, 1)[0] = w
    torch.sigmoid_(a[0])
    F.relu(a[:, 1:], inplace=True)
    held = [a]; held[0][1][2] = w[0]
    for n in range(3): a[n][n] = w[n] * a[n - 1].sum()
"""
NAMED_VIEWS = """
    v = a[:, 0]; v += w
    v = a[0]; v.mul_(w); v.add_(w)
    u, n = a[:, 0], 1; u.mul_(w); a[n, 2] = 1
    v = a.view(-1); v[:3] = w
    v = a[1:, :]; u = v[0]; u.mul_(w)
    v = a[:, 0]; a.mul_(w); a = a + v
    v = a.view(-1); a[0] = w; a = v * 2
    v = a[1:, :]; u = v.t(); a += w; a = u * 2
    v, u = a.t(), a[:, 1]; u.copy_(w); a = v * 2
    v = a[:, 1]; F.relu(a, inplace=True); a = v * w
"""
BASES = ("floats(3, 3)", "floats(3, 3) / floats(3, low=1)", "floats(3, 3).cumsum(0)", "floats(3, 3, grad=False)")


def through_a_view(statement, annotation):
    function = f"def change(a{annotation}, w):\n    {statement}\n    return a\n"
    return case(statement, f"{function}[change(base, floats(3)) for base in ({', '.join(BASES)})]")


test_gradient_through_views = table(
    *(
        through_a_view(line.strip(), annotation)
        for line in (THROUGH_VIEWS + NAMED_VIEWS.lstrip("\n")).strip().splitlines()
        for annotation in ("", ": torch.Tensor")
    )
)

CHANGES = """
    a[0] = w | a[i] = w | a[a > 0] = 1 | a.add_(w) | a.mul_(w) | a.masked_fill_(w > 0, 0)
    | a.scatter_(0, i[None], w[None]) | a.scatter_add_(0, i[None], w[None]) | a.index_add_(0, i[:1], w[None])
    | a.index_fill_(0, i[:1], 2) | a.tril_() | a.zero_() | a.fill_(2)
"""
changes = [change.strip() for change in CHANGES.split("|")]
test_one_change_after_another = table(
    *(
        case(
            first,
            "w, i, result = floats(3), array([2, 0, 1]), []\n"
            + "".join(f"a = floats(3, 3)\n{first}\n{second}\nresult.append(a)\n" for second in changes)
            + "pass",
        )
        for first in changes
    )
)

STATIC = """
import sys
def step(x, w, i):
    a, m = x * 1, i > 0
    {statement}
    return a
if "paddle" in sys.modules:
    sys.modules["paddle"].jit.sot.utils.envs.ENV_MIN_GRAPH_SIZE.set(0)
    step = sys.modules["paddle"].jit.to_static(step, full_graph={full_graph})
step(floats(3, 3), floats(3), array([2, 0, 1]))
"""


@pytest.mark.parametrize("full_graph", [True, False])
@pytest.mark.parametrize(
    "statement",
    [
        "a = a[:, None, i] + a[None, i] + a[None, m].sum() + a[m.byte()].sum() + a[[i, i]]",
        "a[None, i[:1]] = w; a[i[1:2], None, 1] = 0",
        "a[0][1] = w[0]; a[1].mul_(w)",
        "a.view(-1)[::3] = w",
        "v = a[:, 0]; v += w",
        "a.add_(w); a[0] += w; a.masked_fill_(m, 0)",
    ],
)
def test_to_static(statement, full_graph):
    assert case("to_static", STATIC.format(statement=statement, full_graph=full_graph)).run()
