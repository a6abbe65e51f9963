from support.cases import case, function_and_method, table
from support.matrices import SINGULAR, definite, parts, regular, sizes

A = regular(2, 3, 3)
RANK_TWO = "floats(6, 2, dtype='float64') @ floats(2, 5, dtype='float64')"

test_api = table(
    *function_and_method("cholesky", definite(2, 3, 3), "True"),
    *function_and_method("cholesky_inverse", A, "True", plain="paddle.linalg.cholesky_inverse"),
    *function_and_method("cholesky_solve", "floats(3, 2)", f"{A}.detach(), True"),
    case("torch.cholesky_solve", f"torch.cholesky_solve(floats(2, 3, 2), {A})", forms=False),
    *function_and_method("det", A),
    *function_and_method("logdet", "floats(4, 3, 3)"),
    case("torch.logdet", f"torch.logdet({SINGULAR})", grad=False),
    *function_and_method("slogdet", "floats(4, 3, 3)", plain="paddle.linalg.slogdet"),
    *function_and_method("inverse", A),
    *function_and_method("pinverse", "floats(2, 3, 4)", "1e-5"),
    *function_and_method("triangular_solve", "floats(3, 2)", f"{A}, False, True, True"),
    *function_and_method("qr", "floats(2, 3, 4)", "False", plain="paddle.linalg.qr"),
    *function_and_method("geqrf", "floats(2, 4, 3, grad=False)"),
    case("torch.geqrf", parts("torch.geqrf(floats(3, 3, dtype='complex64', grad=False))"), forms=False),
    *function_and_method("orgqr", "floats(4, 3)", "floats(2)"),
    *function_and_method("ormqr", "floats(2, 4, 3)", "floats(2, 3), floats(2, 5, 4), False, True"),
    case("torch.svd", sizes("torch.svd(floats(2, 4, 3), True, True)"), plain="paddle.linalg.svd"),
    case("torch.Tensor.svd", "floats(4, 3, grad=False).svd(False, False)", skip_forms=["defaults omitted"]),
    *function_and_method("lu", "floats(2, 3, 3)", "True, True"),
    *function_and_method("lu_solve", "floats(3, 2)", f"{A}, array([[2, 3, 3], [1, 2, 3]], 'int32')"),
    case("torch.lu_unpack", "torch.lu_unpack(floats(4, 3), array([4, 2, 4], 'int32'), True, True)"),
    case("torch.lu_unpack", "torch.lu_unpack(floats(2, 3), array([2, 2], 'int32'), True, False)", forms=False),
    *function_and_method("matrix_exp", "floats(2, 3, 3)"),
    *function_and_method("matrix_power", "floats(2, 3, 3)", "3"),
    case("torch.frobenius_norm", "torch.frobenius_norm(floats(2, 3, 4), [0, 2], True)"),
    case(
        "torch.nuclear_norm",
        "torch.nuclear_norm(floats(2, 3, 4), [0, 2], True), torch.nuclear_norm(floats(2, 3), True)",
    ),
    case("torch.vander", "torch.vander(ints(3, dtype='int32'), 4, True), torch.vander(floats(3, grad=False))"),
    case(
        "torch.svd_lowrank", sizes(f"torch.svd_lowrank(({RANK_TWO}).detach(), 2, 1)"), skip_forms=["defaults omitted"]
    ),
    case(
        "torch.pca_lowrank", sizes(f"torch.pca_lowrank(({RANK_TWO}).t(), 2, True, 3)"), skip_forms=["defaults omitted"]
    ),
    case("torch.symeig", "torch.symeig(floats(2, 2))", expect_mark="T101"),
)
