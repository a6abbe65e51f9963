import torch
from support.cases import case, function_and_method, table
from torch2paddle.rules.ruleset import builtin_rules

COMPLEX = "floats(2, 3, dtype='complex64', grad=False)"

test_odds = table(
    case("torch.Tensor.H", f"floats(2, 3).H, {COMPLEX}.H.clone()"),
    case("torch.Tensor.H", "floats(2, 3, 4).H", expect_error=True),
    case("torch.Tensor.mH", f"floats(2, 3, 4).mH, {COMPLEX}.mH.clone()"),
    *function_and_method("adjoint", "floats(2, 3, 4)"),
    case("torch.Tensor.apply_", "x = ints(2, 3); x.t().apply_(lambda n: max(n, 4)); x", plain=".apply_"),
    case("torch.Tensor.apply_", "floats(2).apply_(abs)", expect_error=True),
    case("torch.Tensor.map_", "ints(2, 3).map_(ints(3), max)"),
    case("torch.Tensor.map2_", "ints(2, 3).map2_(ints(3), ints(2, 1), max)"),
    case("torch.Tensor.const_data_ptr", "x = ints(3); x[1:].const_data_ptr() - x.data_ptr()"),
    case("torch.Tensor.is_distributed", "ints(1).is_distributed()"),
    case("torch.Tensor.module_load", "x = floats(2, grad=False); x.module_load(ints(2)), x"),
    case("torch.Tensor.module_load", "x = floats(2, grad=False); x.module_load(floats(2), True), x"),
    case("torch.Tensor.resize", "floats(2, 3).resize(3, 2)"),
    case("torch.Tensor.resize_as", "floats(2, 3).resize_as(ints(6))"),
    case("torch.Tensor.volatile", "x = floats(2); x.volatile = True; x.volatile, x * 2"),
    case("torch.Tensor.unsafe_chunk", "floats(2, 5).unsafe_chunk(2, 1)"),
    *function_and_method("unsafe_split", "floats(2, 5)", "2, 1"),
    *function_and_method("unsafe_split_with_sizes", "floats(2, 5)", "[1, 4], 1"),
    case("torch.fill", "torch.fill(floats(2, 3), 1.5)"),
    case("torch.fill_", "x = floats(3); torch.fill_(x, 2); x"),
    case("torch.zero_", "x = floats(3); torch.zero_(x); x"),
    case("torch.detach_", "x = floats(3); torch.detach_(x); x"),
    case("torch.is_signed", "torch.is_signed(ints(1)), torch.is_signed(bools(1))"),
    case("torch.resize_as_", "x = ints(6); torch.resize_as_(x, ints(2, 2)); x"),
    case("torch.newaxis", "floats(2, 3)[:, torch.newaxis], floats(2, 3)[torch.newaxis, array([0])]"),
    case("torch._assert", "torch._assert(ints(1) >= 0, 'negative')"),
    case("torch._assert", "torch._assert(ints(1) < 0, 'not negative')", expect_error=True),
    case(
        "torch._sample_dirichlet",
        "x = torch._sample_dirichlet(array([[1.0, 3.0]] * 4000)); x.shape, x.sum(1), abs(x[:, 0].mean() - 0.25) < 0.02",
    ),
)

COPIES = {
    **dict.fromkeys(("alias", "t"), ""),
    "as_strided": "(2, 2), (1, 1), 1",
    "diagonal": "1, 1, 0",
    "permute": "(1, 0)",
    "select": "1, -1",
    "slice": "0, 0, 3, 2",
    "split": "2, 0",
    "split_with_sizes": "[1, 1], 1",
    "squeeze": "0",
    "transpose": "0, 1",
    "unbind": "1",
    "unfold": "0, 2, 1",
    "unsqueeze": "1",
    "view": "(6,)",
}
test_view_copies = table(
    *(case(f"torch.{name}_copy", f"torch.{name}_copy(floats(3, 2), {rest})") for name, rest in COPIES.items()),
    case("torch.detach_copy", "torch.detach_copy(floats(3, 2, grad=False))"),
    case("torch.view_as_complex_copy", "torch.view_as_complex_copy(floats(3, 2, grad=False))"),
    case("torch.view_as_real_copy", f"torch.view_as_real_copy({COMPLEX})"),
    case("torch.t_copy", "x = ints(2, 3); torch.t_copy(x).zero_(); x"),
)

test_casts_end_the_gradient = table(
    *(
        case(f"torch.Tensor.{name}", f"x = floats(3, low=0, high=9); x.{name}().float() * x")
        for name in ("long", "int", "short", "char", "byte", "bool")
    )
)

test_marks = table(
    case("torch.qint8", "torch.qint8", expect_mark="T101"),
)


def test_every_public_name_of_a_tensor_has_a_rule():
    rules = builtin_rules()
    assert [name for name in dir(torch.Tensor) if not name.startswith("_") and not rules.member(name)] == []
