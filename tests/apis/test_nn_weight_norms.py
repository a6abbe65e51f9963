from support.cases import case, table
from support.layer_cases import program

UTILS = "torch.nn.utils."
VECTORS = "for b in m.buffers(): b.copy_(F.normalize(floats(len(b), grad=False), dim=0))"

test_weight_norm = table(
    program(
        UTILS + "weight_norm",
        "m = seeded(nn.utils.weight_norm(nn.Conv1d(2, 3, 2), 'weight', 1))\nm(floats(2, 2, 5)), state(m), m.weight",
        forms=True,
        plain="paddle.nn.utils.weight_norm",
    ),
    *(
        program(
            UTILS + "weight_norm",
            f"m = nn.utils.weight_norm(seeded(nn.Linear(2, 3)), {arguments})\nstate(m), m(floats(4, 2)), facts(m)",
            grad=False,
        )
        for arguments in ("dim=None", "dim=-1", "dim=-2", "'bias'")
    ),
    program(UTILS + "weight_norm", "nn.utils.weight_norm(nn.utils.weight_norm(nn.Linear(2, 3)))", expect_error=True),
    program(
        UTILS + "remove_weight_norm",
        """
        m = nn.utils.remove_weight_norm(seeded(nn.utils.weight_norm(nn.Linear(2, 3))), "weight")
        state(m), facts(m), m(floats(4, 2))
        """,
        forms=True,
    ),
    program(UTILS + "remove_weight_norm", "nn.utils.remove_weight_norm(nn.Linear(2, 3))", expect_error=True),
    program(
        UTILS + "weight_norm.WeightNorm",
        """
        from torch.nn.utils.weight_norm import WeightNorm, weight_norm
        m = weight_norm(nn.Linear(2, 3))
        WeightNorm.apply(m, "bias", 0)
        [(hook.name, hook.dim) for hook in m._forward_pre_hooks.values() if isinstance(hook, WeightNorm)]
        """,
    ),
    case("torch._weight_norm", "torch._weight_norm(floats(3, 2, 2), floats(3, 1, 1), 0)"),
    case("torch.norm_except_dim", "torch.norm_except_dim(floats(3, 2, 4), 1, 2)"),
)

test_spectral_norm = table(
    program(
        UTILS + "spectral_norm",
        f"""
        m = seeded(nn.utils.spectral_norm(nn.ConvTranspose2d(2, 3, 2), "weight", 2))
        {VECTORS}
        x = floats(1, 2, 3, 3)
        m(x), m(x), m.eval()(x), state(m), facts(m)
        """,
        forms=True,
    ),
    program(
        UTILS + "spectral_norm",
        """
        import copy, pickle
        m = nn.utils.spectral_norm(nn.Linear(2, 3, False))
        nn.init.constant_(m.weight, 2.0)
        [(twin.weight_orig, twin(floats(2))) for twin in (copy.deepcopy(m), pickle.loads(pickle.dumps(m)))]
        """,
    ),
    program(
        UTILS + "spectral_norm",
        """
        m, weight = nn.utils.spectral_norm(nn.Linear(2, 3, False)).eval(), floats(3, 2, grad=False)
        m.load_state_dict({"weight_orig": weight, "weight": weight / 2, "weight_u": array([0.6, 0.0, 0.8])})
        m(floats(2)), state(m)
        """,
    ),
    program(
        UTILS + "remove_spectral_norm",
        f"""
        m = seeded(nn.utils.spectral_norm(nn.Linear(2, 3)))
        {VECTORS}
        state(nn.utils.remove_spectral_norm(m, "weight")), m(floats(2))
        """,
        forms=True,
    ),
    program(
        UTILS + "spectral_norm.SpectralNorm",
        """
        from torch.nn.utils.spectral_norm import SpectralNorm
        m = nn.Linear(2, 3)
        hook = SpectralNorm.apply(m, "weight", 3, 1, 1e-6)
        sorted(vars(hook).items()), facts(m), isinstance(hook, SpectralNorm)
        """,
    ),
)
