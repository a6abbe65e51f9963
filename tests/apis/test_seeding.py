"""Seeds, generators and their states."""

import pytest
from support.cases import case, table

DRAW = "def draw(**options):\n    return torch.rand(4, **options).tolist()\n"


def drawing(api, code, **options):
    return case(api, DRAW + code.replace("; ", "\n"), **options)


test_api = table(
    drawing("torch.manual_seed", "torch.manual_seed(3); a = draw(); torch.manual_seed(3); a == draw(), a == draw()"),
    drawing("torch.manual_seed", "a = draw(generator=torch.manual_seed(-5)); torch.manual_seed(-5); a == draw()"),
    drawing("torch.initial_seed", "torch.manual_seed(-2); draw(); torch.initial_seed()"),
    drawing("torch.seed", "seed = torch.seed(); a = draw(); torch.manual_seed(seed); a == draw()"),
    drawing(
        "torch.get_rng_state",
        "s = torch.get_rng_state(); s.dtype, s.ndim, s.tolist() == torch.get_rng_state().tolist()",
    ),
    drawing(
        "torch.set_rng_state",
        "draw(); s = torch.get_rng_state(); a = draw(); torch.set_rng_state(s.clone()); a == draw()",
    ),
    case("torch.set_rng_state", "torch.set_rng_state(ints(7, dtype='uint8'))", expect_error=True),
    drawing(
        "torch.default_generator",
        "torch.default_generator.manual_seed(4); a = draw(); torch.manual_seed(4); a == draw()",
    ),
    drawing(
        "torch.Generator", "g = torch.Generator('cpu'); g.device, g.initial_seed(), isinstance(g, torch.Generator)"
    ),
    drawing(
        "torch.Generator.manual_seed",
        "torch.manual_seed(1); a = draw(); torch.manual_seed(1); g = torch.Generator().manual_seed(1); "
        "own = draw(generator=g), draw(generator=g); own[0] == a, own[0] == own[1], draw() == a",
    ),
    drawing("torch.Generator.seed", "g = torch.Generator(); g.seed() == g.initial_seed()"),
    drawing("torch.Generator.initial_seed", "torch.Generator().manual_seed(2**63 + 1).initial_seed()"),
    *(
        drawing(
            f"torch.Generator.{name}",
            "g = torch.Generator(); s = g.get_state(); draw(generator=g) == draw(generator=g.set_state(s))",
        )
        for name in ("get_state", "set_state")
    ),
    drawing(
        "torch.Generator.clone_state",
        "g = torch.Generator(); h = g.clone_state(); draw(generator=g) == draw(generator=h)",
    ),
    drawing(
        "torch.Generator",
        "import copy; g = torch.Generator(); h = copy.deepcopy(g); draw(generator=g) == draw(generator=h)",
        forms=False,
    ),
    drawing("torch.random.fork_rng", "with torch.random.fork_rng([], True):\n    a = draw(); a == draw()"),
    drawing(
        "torch.random.fork_rng", "with torch.random.fork_rng(enabled=False):\n    a = draw(); a == draw()", forms=False
    ),
    *(
        drawing(
            f"torch.cuda.{call.partition('(')[0]}",
            f"torch.manual_seed(1); a = draw(); torch.manual_seed(1); torch.cuda.{call}; a == draw()",
        )
        for call in ("manual_seed(2)", "manual_seed_all(2)", "seed()", "seed_all()", "set_rng_state_all([])")
    ),
    case("torch.cuda.get_rng_state_all", "torch.cuda.get_rng_state_all()"),
    case("torch.cuda.default_generators", "torch.cuda.default_generators"),
)


test_states = table(
    *(
        case("torch.get_rng_state", f"torch.manual_seed(-7)\n{before}\ntorch.get_rng_state()", forms=False)
        for before in ("", "torch.rand(5)", "torch.rand(624)", "torch.rand(2000), torch.randn(20)")
    ),
    case("torch.Generator", "torch.rand(3, generator=torch.Generator())", forms=False),
    case("torch.manual_seed", "g = torch.manual_seed(2**40 + 3)\ng is torch.default_generator, torch.rand(2)"),
)


def test_a_run_goes_on_from_a_state_that_torch_wrote():
    torch = pytest.importorskip("torch")
    generator = torch.Generator().manual_seed(11)
    torch.randn(3, generator=generator)  # which leaves a normal variate over
    restore = f"torch.set_rng_state(array({generator.get_state().tolist()}, 'uint8'))"
    assert case("torch.set_rng_state", f"{restore}\ntorch.randn(3), torch.rand(700), torch.initial_seed()").run()
