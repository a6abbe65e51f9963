import textwrap

from support.cases import table
from support.layer_cases import program

PRELUDE = """\
import copy
from torch.nn.utils import parametrizations, parametrize
class Doubled(nn.Module):
    def forward(self, x):
        return 2 * x
    def right_inverse(self, x):
        return x / 2
class Outer(nn.Module):
    def forward(self, u, v):
        return u[:, None] * v
    def right_inverse(self, x):
        return x[:, 0] * 1, x[0] * 1
m, x = seeded(nn.Linear(2, 3)), floats(4, 2)
"""
DOUBLED = "parametrize.register_parametrization(m, 'weight', Doubled())"
OUTER = "parametrize.register_parametrization(m, 'weight', Outer())"


def using(name, code, **options):
    return program(f"torch.nn.utils.{name}", PRELUDE + textwrap.dedent(code).strip("\n"), **options)


test_parametrize = table(
    using(
        "parametrize.register_parametrization",
        f"""
        before = m.weight
        {DOUBLED}
        parametrize.register_parametrization(m, "weight", nn.Softplus(), unsafe=False)
        m(x), state(m), facts(m), m.parametrizations.weight.original is before
        """,
        forms=True,
    ),
    using("parametrize.register_parametrization", f"{OUTER}\nm.weight = floats(3, 2)\nseeded(m)(x), state(m)"),
    using("parametrize.register_parametrization", f"{DOUBLED}\nm.weight = floats(3, 2)\nm(x), state(m)"),
    using("parametrize.register_parametrization", f"seeded(copy.deepcopy({DOUBLED}))(x), m.weight"),
    using("parametrize.register_parametrization", f"import pickle\npickle.dumps({DOUBLED})", expect_error=True),
    using("parametrize.register_parametrization", DOUBLED.replace("Doubled()", "nn.Flatten(0)"), expect_error=True),
    using(
        "parametrize.remove_parametrizations",
        f"facts(parametrize.remove_parametrizations({DOUBLED}, 'weight', False)), m(x)",
        forms=True,
    ),
    using("parametrize.remove_parametrizations", f"state(parametrize.remove_parametrizations({OUTER}, 'weight'))"),
    using("parametrize.is_parametrized", f"parametrize.is_parametrized({DOUBLED}, 'bias')", forms=True),
    using(
        "parametrize.cached",
        f"{DOUBLED}\nwith parametrize.cached():\n    inside = m.weight is m.weight\ninside, m.weight is m.weight",
    ),
    using("parametrize.ParametrizationList", "parametrize.ParametrizationList([Doubled()], m.bias)()", forms=True),
    using("parametrize.type_before_parametrizations", f"parametrize.type_before_parametrizations({DOUBLED}).__name__"),
    using(
        "parametrize.transfer_parametrizations_and_params",
        f"parametrize.transfer_parametrizations_and_params({DOUBLED}, nn.Linear(2, 3, False), 'weight')(x)",
        forms=True,
    ),
)

test_parametrizations = table(
    using(
        "parametrizations.weight_norm", "seeded(parametrizations.weight_norm(m, 'weight', 1))(x), facts(m)", forms=True
    ),
    using(
        "parametrizations.weight_norm",
        """
        parametrizations.weight_norm(m).load_state_dict(seeded(nn.utils.weight_norm(nn.Linear(2, 3))).state_dict())
        state(m)
        """,
    ),
    using(
        "parametrizations.spectral_norm",
        """
        parametrizations.spectral_norm(m, "weight", 2)
        for b in m.buffers():
            b.copy_(floats(len(b), grad=False))
        m(x), m(x), m.eval()(x), state(m)
        """,
        forms=True,
    ),
    using("parametrizations.spectral_norm", "parametrizations.spectral_norm(m, 'bias')(x), state(m)"),
    using("parametrizations.spectral_norm", "nn.init.ones_(m.weight)\nparametrizations.spectral_norm(m.eval()).weight"),
)
