"""Each device has a stream of its own, and loaders keep their workers on the host."""

import pytest
from support.cards import environment, every_make, on_card, simulated_only
from support.sides import assert_identical, on_torch
from support.verifying import Trees

DRAW = "def draw(device=last, **options):\n    return torch.rand(4, device=device, **options).tolist()\n"
HOLDS = {
    "the seed reaches every card": """
        torch.manual_seed(3); first = draw(), draw("cuda:0"); torch.manual_seed(3)
        first == (draw(), draw("cuda:0")) and first[0] != draw() and torch.cuda.initial_seed() == 3
    """,
    "seeding a card leaves the host alone": """
        torch.manual_seed(3); first = draw("cpu"); torch.manual_seed(3); torch.cuda.manual_seed_all(4)
        first == draw("cpu") and torch.cuda.default_generators[last.index].initial_seed() == 4
    """,
    "a generator reseeds no default one": """
        torch.manual_seed(3); first = draw(), draw("cpu"); torch.manual_seed(3)
        own, host = torch.Generator(last).manual_seed(9), torch.Generator().manual_seed(9)
        drawn = draw(generator=own), draw(generator=own), draw("cpu", generator=host)
        first == (draw(), draw("cpu")) and drawn[1] != drawn[0] == draw(generator=own.manual_seed(9))
    """,
    "a generator draws only for its device": """
        def is_refused(device, generator):
            try:
                draw(device, generator=generator)
            except RuntimeError:
                return True
        is_refused("cpu", torch.Generator("cuda")) and is_refused(last, torch.Generator())
    """,
    "states of cards and generators are restored": """
        own = torch.Generator("cuda"); draw()
        states = torch.cuda.get_rng_state(last), own.get_state()
        first = draw(), draw("cuda", generator=own)
        torch.cuda.set_rng_state(states[0], last); own.set_state(states[1])
        first == (draw(), draw("cuda", generator=own))
    """,
    "fork_rng restores the devices that it is given": """
        with torch.random.fork_rng():
            first = draw(), draw("cpu")
        with torch.random.fork_rng([]):
            second = draw(), draw("cpu")
        first == second and draw() != second[0] and draw("cpu") == second[1]
    """,
    "checkpointing repeats the draws of host and card": """
        from torch.utils.checkpoint import checkpoint
        x = torch.ones(50, device=last, requires_grad=True)
        y = checkpoint(lambda x: F.dropout(x) * x * torch.rand(50).to(last), x, use_reentrant=False)
        y.sum().backward()
        torch.allclose(x.grad, 2 * y)
    """,
    "every draw stays on its card": """
        x = torch.full((3, 4), 0.5, device=last)
        fills = [x.clone().uniform_(), x.clone().normal_(), x.clone().exponential_(), x.clone().random_(5)]
        fills += [nn.init.trunc_normal_(x.clone()), nn.init.orthogonal_(x.clone()), nn.init.sparse_(x.clone(), 0.5)]
        others = [torch.bernoulli(x), torch.multinomial(x, 2), torch.normal(x, 1.0), F.dropout1d(x)]
        others += [F.gumbel_softmax(x)]
        all(y.device == last for y in (*fills, *others, F.dropout(x), F.rrelu(x, training=True)))
    """,
    "workers read host tensors, and batches are pinned": """
        from torch.utils.data import DataLoader, TensorDataset
        torch.ones(2, device=last).sum().item()
        data = TensorDataset(torch.arange(8.0))
        def collate(rows):
            return {"x": torch.stack([row[0] for row in rows]) + torch.zeros(1) * torch.rand(1)}
        options = {"collate_fn": collate, "pin_memory": True, "worker_init_fn": torch.manual_seed}
        batches = [batch["x"] for workers in (0, 2) for batch in DataLoader(data, 4, num_workers=workers, **options)]
        total = sum(x.to(last, non_blocking=True).sum().item() for x in batches)
        total == 56 and all(x.is_pinned() and x.device.type == "cpu" for x in batches)
    """,
}
ON_THE_HOST = """
    torch.manual_seed(5)
    model = nn.Linear(3, 3).to({device})
    order = []
    for x in torch.utils.data.DataLoader(floats(6, 3, grad=False), 2, True):
        order.append(x)
        F.dropout(model(x.to({device})), {p})
    model.weight.detach().cpu(), order, torch.rand(2)
"""


@every_make
@pytest.mark.parametrize("name", HOLDS)
def test_as_on_cuda(kind, name):
    lines = [line[8:] for line in HOLDS[name].splitlines()]
    assert on_card(kind, DRAW + "\n".join(lines)) is True


@every_make
def test_draws_on_a_card_leave_weights_and_batches_as_on_torch(kind):
    wanted = on_torch(ON_THE_HOST.format(device="'cpu'", p=0))
    assert_identical(wanted, on_card(kind, ON_THE_HOST.format(device="last", p=0.5)))


@simulated_only
def test_verify_follows_tensors_on_a_card(tmp_path, monkeypatch):
    for name, value in environment("npu").items():
        monkeypatch.setenv(name, value)
    run = Trees.converted(tmp_path, "on_a_card.py").verify("on_a_card.py")
    assert (run.status, run.headline) == (0, "Agreement over 3 steps"), run.text
    assert "Files that only torch wrote: on_host.txt.\nFiles that only Paddle wrote: on_card.txt." in run.text
    assert "plainly" not in run.text, run.text
