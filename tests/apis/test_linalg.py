from support.cases import case, table
from support.matrices import SINGULAR, definite, parts, regular, sizes

A, PD, C = regular(2, 3, 3), definite(2, 3, 3), regular(2, 3, 3, dtype="complex128")
SOME_SINGULAR = "array([[[1.0, 2.0], [2.0, 4.0]], [[2.0, 1.0], [1.0, 3.0]]])"
ORDERS = "['fro', 'nuc', 1, -1, 2, -2, np.inf, -np.inf]"


def linalg(name, arguments, view="{}".format, **options):
    return case(f"torch.linalg.{name}", view(f"torch.linalg.{name}({arguments})"), **options)


def also(name, arguments, view="{}".format, **options):
    return linalg(name, arguments, view, forms=False, **options)


def caught(name, arguments):
    code = f"""
        try:
            result = torch.linalg.{name}({arguments})
        except RuntimeError as error:
            result = isinstance(error, torch.linalg.LinAlgError)
    """
    plain = {"plain": f"paddle.linalg.{name}"} if name in ("cholesky", "inv", "solve") else {}
    return case(f"torch.linalg.{name}", code, forms=False, **plain)


test_factorizations = table(
    linalg("cholesky", f"{PD}, upper=True"),
    also("cholesky", definite(3, 3, dtype="complex128"), parts),
    caught("cholesky", "array([[1.0, 2.0], [2.0, 1.0]])"),
    caught("cholesky", "array([[np.nan]])"),
    linalg("cholesky_ex", f"{PD}, upper=True, check_errors=True"),
    case("torch.linalg.cholesky_ex", f"r = torch.linalg.cholesky_ex({SOME_SINGULAR})\nr.info, r.L[1]", forms=False),
    linalg("qr", "floats(2, 4, 3), 'reduced'", plain="paddle.linalg.qr"),
    also("qr", "floats(2, 4, dtype='complex128'), 'complete'", parts),
    also("qr", "floats(3, 2, grad=False), 'r'"),
    linalg("householder_product", "floats(2, 4, 3), floats(2, 2)"),
    linalg("lu", "floats(2, 4, 3)", plain="paddle.linalg.lu"),
    also("lu", "floats(2, 4, dtype='complex128')", parts),
    linalg("lu", "floats(2, 2), pivot=False", expect_mark="T102"),
    linalg("lu_factor", "floats(2, 3, 4)"),
    linalg("lu_factor", SINGULAR, expect_error=True),
    linalg("lu_factor_ex", f"{SOME_SINGULAR}, check_errors=False"),
    linalg("ldl_factor", PD, expect_mark="T101"),
    case("torch.linalg.LinAlgError", "issubclass(torch.linalg.LinAlgError, RuntimeError)"),
)

test_spectra = table(
    linalg("svd", "floats(2, 4, 3), False", sizes),
    also("svd", "floats(2, 4, dtype='complex128')", lambda call: f"{call}.S", plain="paddle.linalg.svd"),
    also("svd", "floats(2, 3, 0)"),
    caught("svd", "array([[np.nan, 1.0]])"),
    linalg("svdvals", "floats(2, 3, 4)"),
    also("svdvals", C, plain="paddle.linalg.svdvals"),
    linalg("eigh", f"{PD}, 'U'", sizes),
    also("eigh", "leaf(np.eye(3))", lambda call: f"{call}.eigenvalues", plain="paddle.linalg.eigh"),
    linalg("eigvalsh", "floats(2, 3, 3), 'U'"),
    linalg("eig", "leaf([[1.0, 2.0], [0.5, 4.0]])", sizes),
    also(
        "eig", "leaf([[1.0, -2.0], [3.0, 1.0]])", lambda call: f"{call}.eigenvectors.abs()", plain="paddle.linalg.eig"
    ),
    linalg("eig", "array([[np.inf]])", expect_error=True),
    linalg("eigvals", "floats(3, 3)", lambda call: f"{call}.abs().sum()", plain="paddle.linalg.eigvals"),
)

test_systems = table(
    linalg("solve", f"{A}, floats(4, 3), left=False"),
    also("solve", f"{A}, floats(2, 3)"),
    also("solve", f"{C}, floats(3, dtype='complex128')", parts),
    caught("solve", f"{SINGULAR}, floats(2)"),
    linalg("solve_ex", f"{A}, floats(3, 2), check_errors=True"),
    also("solve_ex", f"{SOME_SINGULAR}, floats(2, 1)", lambda call: f"{call}.info"),
    linalg("solve_triangular", f"{A}, floats(4, 3), upper=False, left=False, unitriangular=True"),
    linalg("lu_solve", "floats(3, 3), array([3, 3, 3], 'int32'), floats(2, 2, 3), left=False, adjoint=True"),
    linalg("lu_solve", "floats(2, 2), array([9, 2], 'int32'), floats(2, 1)", expect_error=True),
    linalg("inv", A),
    caught("inv", SINGULAR),
    linalg("inv_ex", f"{A}, check_errors=True"),
    case("torch.linalg.inv_ex", f"r = torch.linalg.inv_ex({SOME_SINGULAR})\nr.info, r.inverse[1]", forms=False),
    linalg("tensorinv", f"{regular(4, 4)}.reshape(4, 2, 2), 1"),
    linalg("tensorsolve", f"{regular(4, 4)}.reshape(4, 2, 2), floats(2, 2), (0,)"),
    linalg("det", A),
    also("det", SINGULAR),
    linalg("slogdet", "floats(4, 3, 3)", plain="paddle.linalg.slogdet"),
    also("slogdet", "leaf(np.eye(60) * -100, 'float32')"),
    also("slogdet", C, parts),
    linalg("pinv", "floats(2, 4, 3), rtol=0.4"),
    linalg("pinv", f"{PD}, 1e-4, True"),
    also("pinv", "leaf(np.eye(2, 3))", plain="paddle.linalg.pinv"),
    linalg("matrix_rank", f"{SOME_SINGULAR}, atol=array([0.1, 2.0]), hermitian=True"),
    linalg("matrix_rank", "floats(3, 4), 1.5"),
    linalg("lstsq", "floats(2, 5, 3), floats(2, 5, 2), 1e-4, driver='gelsd'", skip_forms=["out=", "out= resized"]),
    also("lstsq", "floats(2, 4), floats(2)", plain="paddle.linalg.lstsq"),
)

test_norms = table(
    linalg("norm", "floats(2, 3, 4), 1, (2, 0), True, dtype=torch.float64"),
    linalg("norm", "floats(3, 4), 2, 1, True"),
    also("norm", "leaf(np.zeros((2, 3)))"),
    also("norm", "floats(3, 4), 2", plain="paddle.linalg.norm"),
    linalg("vector_norm", "floats(2, 3, 4), 3, (0, 2), True"),
    linalg("vector_norm", "floats(2, 3, 4), dim=-1"),
    linalg("matrix_norm", "floats(2, 3, 4), 'nuc', (0, 2), True, dtype=torch.float64"),
    also("matrix_norm", "floats(2, 3, 4), p", lambda call: f"[{call} for p in {ORDERS}]"),
    linalg("cond", f"{A}, -2"),
    also("cond", f"{A}, p", lambda call: f"[{call} for p in {ORDERS}]", grad=False),
    also("cond", f"{SOME_SINGULAR}, 'fro'", plain="paddle.linalg.cond"),
)

test_products = table(
    linalg("matrix_power", f"{A} / 6, -5"),
    also(
        "matrix_power", "ints(2, 2), n", lambda call: f"[{call} for n in range(4)]", plain="paddle.linalg.matrix_power"
    ),
    linalg("matrix_exp", "floats(3, 3, 3, dtype='float64') * array([[[0.01]], [[1.0]], [[9.0]]])"),
    also("matrix_exp", "floats(2, 2, dtype='complex64')", parts, plain="paddle.linalg.matrix_exp"),
    linalg("multi_dot", "[floats(3), floats(3, 4), floats(4, 2), floats(2)]"),
    also("multi_dot", "[ints(2, 3), ints(3, 2)]", plain="paddle.linalg.multi_dot"),
    linalg("cross", "floats(3, 2), floats(3, 1, grad=False), dim=0"),
    linalg("vecdot", "floats(3, 2), floats(3, 1), dim=0"),
    also("vecdot", "floats(3, dtype='complex64'), floats(3, dtype='complex64')", parts),
    linalg("vander", "floats(2, 3), N=4", plain="paddle.vander"),
    linalg("diagonal", "floats(2, 3, 4), offset=1, dim1=0"),
)

SECOND = """
    a = {}
    (slope,) = torch.autograd.grad((torch.linalg.{} ** 2).sum(), a, create_graph=True)
    slope * slope
"""
test_second_derivatives = table(
    *(
        case(
            f"torch.linalg.{call.partition('(')[0]}", SECOND.format(definite(3, 3, dtype="float64"), call), forms=False
        )
        for call in ("inv(a)", "det(a)", "solve(a, a[0] + 1)", "cholesky(a)", "slogdet(a)[1]", "eigvalsh(a)", "qr(a).Q")
    )
)
