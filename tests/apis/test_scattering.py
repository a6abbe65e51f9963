from support.cases import case, function_and_method, table
from support.families import EVERY, family, on_dtypes

UNIQUE = "array([[2, 0], [1, 3]])"
REPEATED = "array([[2, 2], [1, 3]])"
TIED = "leaf([[3.0, 3.0], [0.0, 1.0]])"
REDUCTIONS = ("prod", "mean", "amax", "amin")

test_by_element = table(
    *family("scatter", "floats(3, 4)", f"1, {UNIQUE}, floats(2, 2)"),
    *family("scatter", "floats(3, 4)", f"-1, {UNIQUE}, 1.5"),
    *family("scatter", "ints(3, 4)", f"1, {UNIQUE}, ints(3, 3)"),
    *family("scatter", "ints(3, 4)", f"1, {REPEATED}, 3, reduce='multiply'"),
    case("torch.Tensor.scatter_", "torch.zeros(3, 4).scatter_(1, ints(3, 1, high=4), 1)"),
    case("torch.Tensor.scatter_", "x = torch.zeros(3, 4); x.t().scatter_(1, ints(4, 1, high=3), 1); x"),
    case("torch.Tensor.scatter_", "x = torch.zeros(3, 4); x[:, 1:].scatter_(1, ints(3, 1, high=3), 1); x"),
    case("torch.Tensor.scatter_", f"torch.zeros(2, 4).scatter_(1, {UNIQUE}, floats(2, 2))"),
    case("torch.Tensor.scatter_", f"(floats(2, 4) / floats(4)).scatter_(1, {UNIQUE}, floats(2, 2))"),
    case("torch.Tensor.scatter_", "torch.zeros(3).scatter_(0, array([3]), 1)", expect_error=True),
    on_dtypes("torch.Tensor.scatter", "(x.scatter(1, array([[2], [0]]), 1), x.scatter(1, array([[1]]), x))", EVERY),
    *family("scatter_add", "floats(3, 4)", f"1, {REPEATED}, floats(2, 2)"),
    case("torch.Tensor.scatter_add_", f"torch.zeros(2, 4).scatter_add_(1, {REPEATED}, floats(2, 2))"),
    case("torch.Tensor.scatter_add_", f"x = ints(4, 2); x.t().scatter_add_(1, {REPEATED}, ints(2, 2)); x"),
    *family("scatter_reduce", "floats(3, 4)", f"1, {REPEATED}, floats(2, 2), 'sum', include_self=False"),
    *(
        case(
            "torch.scatter_reduce",
            f"torch.scatter_reduce(floats(2, 4), 1, {REPEATED}, {TIED}, {how!r}, include_self={own})",
            forms=False,
        )
        for how in REDUCTIONS
        for own in (True, False)
    ),
    case(
        "torch.scatter_reduce",
        "torch.scatter_reduce(floats(2), 0, array([1, 1]), leaf([0.0, 3.0]), 'prod')",
        plain="paddle.scatter_reduce",
    ),
    *family("put", "floats(2, 3).t()", "array([[0, -1], [2, 2]]), floats(4), True"),
)

test_by_slice = table(
    *family("index_add", "floats(3, 4)", "1, array([2, 2, 0]), floats(3, 3), alpha=0.5"),
    case("torch.Tensor.index_add_", "torch.zeros(3, 2).index_add_(0, array([2, 2]), floats(2, 2))"),
    case("torch.Tensor.index_add_", "x = ints(3, 4); x.t().index_add_(0, array([3, 1]), ints(2, 3)); x"),
    case("torch.index_add", "torch.index_add(floats(3), 0, array([3]), floats(1))", expect_error=True),
    on_dtypes("torch.Tensor.index_add", "x.index_add(0, array([1, 1]), x)", EVERY),
    *family("index_copy", "floats(3, 4)", "1, array([2, 0]), floats(3, 2)"),
    *family("index_reduce", "floats(3, 2)", "0, array([2, 2]), floats(2, 2), 'mean', include_self=False"),
    *family("index_fill", "floats(3, 4)", "1, array([2, -1]), 0.5"),
    case("torch.Tensor.index_fill", "floats(3, 4).index_fill(0, array(1), floats())"),
    *family("index_put", "floats(3, 4)", "(array([0, 0]), array([1, 1])), floats(2), True"),
    case("torch.Tensor.index_put_", "x = ints(3, 4); x.t().index_put_((array([3]),), array(-1)); x"),
    case("torch.index_put", "torch.index_put(floats(3), [array([9])], floats())", expect_error=True),
)

test_by_mask = table(
    *family("masked_fill", "floats(3, 4)", "bools(4), float('-inf')", grad=False),
    *family("masked_fill", "floats(3, 4)", "bools(3, 1), floats()", plain="paddle.masked_fill"),
    case("torch.Tensor.masked_fill", "floats(4).masked_fill(bools(3, 1), 2)"),
    case("torch.Tensor.masked_fill", "floats(4, dtype='float64').masked_fill(bools(4), 0.1)"),
    case("torch.Tensor.masked_fill_", "x = floats(3, 4, grad=False); x.t().masked_fill_(bools(4, 3), 2); x"),
    case("torch.Tensor.masked_fill_", "x = ints(3, 4); x[:, 1].masked_fill_(array([True, False, True]), -1); x"),
    case("torch.Tensor.masked_fill_", "(floats(3, 4) / floats(4)).masked_fill_(bools(4), 0)"),
    on_dtypes("torch.Tensor.masked_fill", "(x.masked_fill(y > 1, 1), x.masked_fill_(y > 2, 0))", EVERY),
    *family("masked_scatter", "floats(3, 4)", "bools(4), floats(4, 4)"),
    case(
        "torch.masked_scatter",
        "torch.masked_scatter(bools(2), bools(3, 2), source=bools(6))",
        plain="paddle.masked_scatter",
    ),
    case("torch.masked_scatter", "torch.masked_scatter(floats(3), array([True] * 3), floats(2))", expect_error=True),
)

test_by_view = table(
    *function_and_method("select_scatter", "floats(3, 4)", "ints(3), 1, -1"),
    case(
        "torch.select_scatter",
        "torch.select_scatter(floats(3), src=ints(), dim=0, index=1)",
        plain="paddle.select_scatter",
    ),
    *function_and_method("slice_scatter", "floats(3, 5)", "floats(3, 2), 1, 1, 5, 2"),
    case("torch.slice_scatter", "torch.slice_scatter(floats(3), floats(2), start=1)", plain="paddle.slice_scatter"),
    *function_and_method("diagonal_scatter", "floats(3, 4)", "floats(2), 1, 1, 0", plain="paddle.diagonal_scatter"),
    *function_and_method("as_strided_scatter", "floats(3, 4, grad=False)", "floats(2, 2), (2, 2), (1, 4), 1"),
)
