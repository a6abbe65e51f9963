from support.cases import case, table
from support.families import EVERY, HALVES, family, on_dtypes

X = "floats(2, 3, 4)"
WITH_NAN = "leaf([[1.0, np.nan, 3.0], [2.0, 1.0, 0.5]])"
ZEROS = "leaf([[0.0, 2.0, 3.0], [0.0, 0.0, 4.0], [1.0, 2.0, 3.0]])"

test_api = table(
    case("torch.sum", "torch.sum(torch.ones(300, dtype=torch.uint8))", plain="paddle.sum", forms=False),
    case("torch.Tensor.sum", "(floats(600) > 0).byte().sum(0)", plain=".sum"),
    case("torch.logsumexp", "torch.logsumexp(array(np.full((4, 16), -np.inf), 'float32'), 1)", forms=False),
    case("torch.prod", "torch.view_as_real(torch.prod(floats(2, 3, dtype='complex64'), 1))", forms=False),
    *family("sum", X, "(0, 2), True"),
    *family("mean", X, "1, True, dtype=torch.float64"),
    *family("nansum", WITH_NAN, "1, True"),
    *family("nanmean", WITH_NAN, "1, True"),
    *family("prod", ZEROS, "1, True", plain="paddle.prod"),
    *family("all", "bools(3, 2)", "1, True"),
    *family("any", "bools(3, 2, 2)", "(0, 1)"),
    *family("count_nonzero", ZEROS, "1", plain="paddle.count_nonzero"),
    *family("logsumexp", X, "(0, 1), True"),
    case("torch.sum", "torch.sum(bools(3, 4), 1, dtype=torch.float32)"),
    case("torch.Tensor.sum", f"{X}.sum(axis=1, keepdims=True), {X}.sum(), bools(5).sum()", forms=False),
    case("torch.prod", "torch.prod(array([70000, 70000], 'int32')), torch.prod(floats(0))"),
    case("torch.logsumexp", "torch.logsumexp(array([[-np.inf] * 2, [np.inf, 1.0]]), 1)", plain="paddle.logsumexp"),
)

test_moments = table(
    *(entry for name in ("var", "std", "var_mean", "std_mean") for entry in family(name, X, "(0, 2), False, True")),
    *(case(f"torch.{name}", f"torch.{name}({X}, dim=1, correction=2)") for name in ("var", "std", "var_mean")),
    *(
        case(f"torch.Tensor.{name}", f"{X}.{name}(False), {X}.{name}(unbiased=False)", forms=False)
        for name in ("var", "std")
    ),
    case("torch.Tensor.std", "leaf([[2.0, 2.0], [1.0, 3.0]]).std(1)", plain=".std"),
    case("torch.std", "torch.std(floats(1, grad=False)), torch.std(floats(4, dtype='complex64'))"),
    case("torch.std", "torch.std(floats(5) * 1e-9) * 1e9"),
    case("torch.std", "torch.std(ints(3))", expect_error=True),
)

test_norms = table(
    *family("norm", X, "2, 1, True"),
    *family("dist", "floats(2, 3)", "floats(3), 3"),
    *family("renorm", "floats(3, 4)", "2, 0, 2.0"),
    case("torch.norm", f"torch.norm({X}, 2, (1, 2))", plain="paddle.norm"),
    case("torch.norm", f"[torch.norm({X}, p, 1) for p in (0, 0.5, 3, -1, np.inf, -np.inf, 'fro')]", forms=False),
    case("torch.norm", f"torch.norm({X}), torch.norm(floats(3, 4), 2), torch.norm(floats(3, 4), 1)", forms=False),
    case("torch.norm", f"torch.norm({X}, 'fro', 1), torch.norm({X}, dim=-1), torch.norm({X}, 'fro')", forms=False),
    case("torch.norm", f"torch.norm({X}, 'nuc', (0, 2), True)", grad=False),
    case("torch.norm", "torch.norm(floats(), 2, 0), torch.norm(floats(0, 2), 2, 0)", forms=False),
    case("torch.Tensor.norm", "x = leaf([[0.0, 0.0], [3.0, 0.0]])\nx.norm(dim=1), x.norm(1, 1), x[0].norm()"),
    case("torch.Tensor.norm", "(floats(4, 3) * 1e-7).norm(dim=1) * 1e7"),
)

test_dtypes = table(
    on_dtypes("torch.prod", "(torch.prod(y), x.nansum(), x.count_nonzero(), x.any(0), x.all(), x.logsumexp(1))", EVERY),
    on_dtypes("torch.sum", "(torch.sum(x), x.sum(1))", f"bool int32 int64 {HALVES}"),
    on_dtypes("torch.mean", "(torch.mean(x), x.mean(1), x.var(1), x.std(), x.norm(), x.norm(dim=1))", HALVES),
)
