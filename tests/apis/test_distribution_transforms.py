"""Transforms, constraints, their registries and the utilities of `torch.distributions`."""

from support.cases import table
from support.distribution_cases import program

PAIR = "[D.ExpTransform(), D.AffineTransform(1.0, -2.0)]"
TRANSFORMS = [
    *((f"{name}Transform", "", "floats(2, 3)") for name in ("Abs", "Exp", "Sigmoid", "Softplus", "Tanh", "Softmax")),
    ("StickBreakingTransform", "", "floats(2, 3)"),
    ("CorrCholeskyTransform", "", "floats(2, 6) / 2"),
    ("LowerCholeskyTransform", "", "floats(2, 3, 3)"),
    ("PositiveDefiniteTransform", "", "floats(2, 3, 3) / 2"),
    ("AffineTransform", "floats(3), floats(3), 1", "floats(2, 3)"),
    ("AffineTransform", "1, -2.5", "floats(2, 3)"),
    ("PowerTransform", "floats(3)", "positive(2, 3)"),
    ("ReshapeTransform", "(2, 3), (6,)", "floats(4, 2, 3)"),
    ("CumulativeDistributionTransform", "D.Laplace(floats(3), 2)", "floats(2, 3)"),
    ("ComposeTransform", PAIR, "floats(2, 3)"),
    ("ComposeTransform", "[D.TanhTransform(), D.StickBreakingTransform(), D.ExpTransform()]", "floats(2, 3)"),
    ("IndependentTransform", "D.ExpTransform(), 2", "floats(4, 2, 3)"),
    ("CatTransform", f"{PAIR}, -1, [1, 2]", "floats(2, 3)"),
    ("StackTransform", f"{PAIR}, 0", "floats(2, 3)"),
]
test_transforms = table(
    *(program(name, f"transform_facts(D.{name}({arguments}), {x})") for name, arguments, x in TRANSFORMS),
    *(
        program(name, f"D.{name}({arguments}{', ' * bool(arguments)}cache_size=1)({x})", forms=True, grad=False)
        for name, arguments, x in TRANSFORMS
    ),
    program("Transform", "t = D.Transform(1)\nt.bijective, answer(lambda: t(floats(1)))", forms=True),
    program("Transform", "D.Transform(2)", expect_error=True),
    program("identity_transform", "transform_facts(D.identity_transform, floats(3))"),
    program("_InverseTransform", "D.transforms._InverseTransform(D.ExpTransform())(positive(3))", forms=True),
    program("SigmoidTransform", "t = D.SigmoidTransform()\nt(array([-200.0, 200])), t.inv(array([0.0, 1]))"),
    program("ExpTransform", "D.ExpTransform() == D.ExpTransform(), D.ExpTransform() == D.TanhTransform()"),
)

NUMBERS = "array([[-1, 0, 0.5, 1], [2, 2.5, float('nan'), 3], [0, 1, 0, 0], [0.25, 0.25, 0.5, 0]])"
MATRICES = "array([[[1, 0], [0.6, 0.8]], [[2, 1], [1, 2]], [[1, 2], [2, 1]], [[0, 0], [0, 1]], [[-1, 0], [3, 1]]])"
OF_NUMBERS = [
    *("boolean", "nonnegative", "nonnegative_integer", "one_hot", "positive", "positive_integer", "real"),
    *("real_vector", "simplex", "unit_interval", "greater_than(0.5)", "greater_than_eq(0.5)", "less_than(1)"),
    *("interval(0, array([1.0, 2, 3, 1]))", "half_open_interval(0, 1)", "integer_interval(1, 2)", "multinomial(1)"),
    "independent(constraints.nonnegative, 1)",
    "MixtureSameFamilyConstraint(constraints.greater_than(array([0, 0.5])))",
    "cat([constraints.real, constraints.positive], 1, [1, 3])",
    "stack([constraints.real, constraints.boolean] * 2, 0)",
]
OF_MATRICES = ["corr_cholesky", "lower_cholesky", "lower_triangular"]


def _checking(spelling, values):
    code = f"c = constraints.{spelling}\nc.check({values}), c.is_discrete, c.event_dim"
    return program(f"constraints.{spelling.partition('(')[0]}", code, forms=True, grad=False)


test_constraints = table(
    *(_checking(spelling, NUMBERS) for spelling in OF_NUMBERS),
    *(_checking(spelling, MATRICES) for spelling in (*OF_MATRICES, "square", "symmetric")),
    *(_checking(f"positive_{kind}", f"{MATRICES}[1:4]") for kind in ("definite", "semidefinite")),
    _checking("integer_interval(1, 2)", "ints(9, high=4)"),
    program("constraints.Constraint.check", "constraints.positive_definite.check(covariance(2, 2))", forms=True),
    program("constraints.Constraint", "c = constraints.Constraint()\nc.event_dim, answer(lambda: c.check(1))"),
    program("constraints.interval", "repr(constraints.interval(0, 1)), repr(constraints.real_vector)"),
    program("constraints.dependent", "constraints.dependent(event_dim=1).event_dim"),
    program("constraints.is_dependent", "[constraints.is_dependent(d.support) for d in (D.Uniform, D.Uniform(0, 1))]"),
    program(
        "constraints.dependent_property",
        """
        class Bounded:
            @constraints.dependent_property(is_discrete=True, event_dim=0)
            def support(self):
                return constraints.less_than(3)
        Bounded.support.is_discrete, Bounded().support.upper_bound
        """,
    ),
)

_SETS = [
    *("real", "real_vector", "positive", "less_than(2)", "interval(-1, 3)", "unit_interval", "simplex"),
    *("corr_cholesky", "lower_cholesky", "positive_definite", "boolean", "stack([constraints.positive] * 3)"),
    "cat([constraints.real, constraints.positive], 1, [1, 2])",
]
test_registries = table(
    *(
        program(
            name,
            f"[answer(lambda: D.{name}(c)(floats(3, 3))) for c in [constraints.{', constraints.'.join(_SETS)}]]",
        )
        for name in ("biject_to", "transform_to")
    ),
    program(
        "ConstraintRegistry",
        """
        registry = D.constraint_registry.ConstraintRegistry()
        @registry.register(constraints.greater_than)
        def above(constraint):
            return D.AffineTransform(constraint.lower_bound, 2)
        registry(constraints.greater_than(3))(floats(2))
        """,
    ),
)

test_utilities = table(
    *(
        program(f"utils.{call.partition('(')[0]}", f"D.utils.{call}", forms=True)
        for call in [
            "broadcast_all(1, floats(2, 1, dtype='float64'), floats(3))",
            "logits_to_probs(floats(2, 3), True)",
            "probs_to_logits(leaf([0, 0.3, 1]), True)",
            "clamp_probs(leaf([0, 0.3, 1]))",
            "tril_matrix_to_vec(floats(2, 3, 3), -1)",
            "vec_to_tril_matrix(floats(2, 6), -1)",
            "_sum_rightmost(floats(2, 3, 4), 2)",
            "euler_constant",
        ]
    ),
    program("utils._standard_normal", "D.utils._standard_normal((2, 3), torch.float64, 'cpu')"),
    program(
        "utils.lazy_property",
        """
        from torch.distributions.utils import lazy_property
        class Holder:
            @lazy_property
            def doubled(self):
                return floats(2) * 2
        holder = Holder()
        with torch.no_grad():
            first = holder.doubled
        first, first is holder.doubled
        """,
    ),
)
