from support.cases import case, table
from support.families import RULES

# Both sides of each point at which the method of computation changes.
POSITIVE = [1e-12, 1e-4, 0.3, 0.9, 1.1, 2.9, 3.1, 6.8, 7.0, 11.9, 12.1, 30.0, 200.0]
WIDE = f"leaf({[*(-x for x in POSITIVE), *POSITIVE]}, 'float64')"
EDGES = "array([0.0, -1.0, np.nan])"
FUNCTIONS = """
    airy_ai bessel_j0 bessel_j1 bessel_y0 bessel_y1 entr i0e i1 i1e modified_bessel_i0 modified_bessel_i1
    modified_bessel_k0 modified_bessel_k1 ndtr scaled_modified_bessel_k0 scaled_modified_bessel_k1 spherical_bessel_j0
"""
# Beyond 5, torch's own float64 J and Y are right to only 1e-6, so these are compared in float32.
IN_FLOAT32 = ("bessel_j0", "bessel_j1", "bessel_y0", "bessel_y1")
POLYNOMIALS = [rule.leaf for rule in RULES if rule.name.startswith("torch.special.") and "_polynomial_" in rule.leaf]


def special(name, arguments, **options):
    return case(f"torch.special.{name}", f"torch.special.{name}({arguments})", **options)


test_api = table(
    *(special(name, WIDE.replace("64", "32") if name in IN_FLOAT32 else WIDE) for name in FUNCTIONS.split()),
    *(special(name, EDGES, forms=False) for name in FUNCTIONS.split()),
    *(special(name, "bools(3)", forms=False) for name in ("i0e", "i1", "i1e")),
    special("erfcx", f"leaf({[-5.0, -0.3, *POSITIVE]}, 'float64')"),
    special("log_ndtr", WIDE),
    special("ndtri", "leaf([1e-300, 1e-20, 9e-5, 2e-4, 0.3, 0.5, 0.99, 1 - 1e-12], 'float64')"),
    special("ndtri", "array([0.0, 1.0, -0.5, 1.5, np.nan])", forms=False),
    special("xlog1py", "floats(2, 3), floats(3, low=0)"),
    special("xlog1py", "0, array([-1.0, np.nan, np.inf, 2.0])"),
    special("zeta", "array([[1.1], [2.0], [9.0]], 'float64'), leaf([0.1, 1.0, 25.0], 'float64')"),
    special("zeta", "array([[1.0], [0.5], [2.5], [3.0]]), array([-20.5, -2.0, 0.0, 2.0])", forms=False),
    special("zeta", "2, floats(3, low=0.5)"),
    special("softmax", "floats(2, 3), 0, torch.float64"),
    special("log_softmax", "floats(2, 3) * 100, 0, dtype=torch.float64"),
    *(special(name, "floats(4, 1, dtype='float64'), array([-1, 0, 1, 2, 5, 9])") for name in POLYNOMIALS),
    special("legendre_polynomial_p", "0.5, array([2.7, 3.0])", forms=False),
)
