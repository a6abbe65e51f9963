"""Tensors lie where torch puts them. torch has no card here, so each snippet states what holds on CUDA."""

import pytest
from support.cards import environment, every_make, on_card, simulated_only
from support.processes import run_python
from torch2paddle.shim_sources import SHIM_SOURCES

HOLDS = {
    "new tensors lie on the host": """
        made = torch.zeros(2), torch.tensor([1.0]), torch.arange(3), torch.randn(2), torch.from_numpy(np.ones(2))
        all(x.device.type == "cpu" and not x.is_cuda and x.get_device() == -1 for x in (*made, nn.Linear(1, 1).weight))
    """,
    "factories take every name of a device": """
        makers = [
            lambda d: torch.zeros(2, device=d), lambda d: torch.tensor(1.0, device=d),
            lambda d: torch.tensor([1, 2], device=d), lambda d: torch.arange(3, device=d),
            lambda d: torch.eye(2, device=d), lambda d: torch.randint(3, (2,), device=d),
            lambda d: torch.linspace(0, 1, 3, device=d), lambda d: torch.full((2,), 3, device=d),
            lambda d: torch.randperm(3, device=d), lambda d: torch.as_tensor(np.ones(2), device=d),
            lambda d: torch.ones_like(torch.ones(2), device=d), lambda d: torch.ones(2).new_zeros(3, device=d),
            lambda d: nn.Linear(1, 1, device=d).weight, lambda d: nn.BatchNorm1d(2, device=d).running_var,
            lambda d: nn.Embedding(2, 2, device=d).weight, lambda d: nn.Conv1d(1, 1, 1, device=d).bias,
        ]
        all(make(name).device == last for make in makers for name in (last, str(last), last.index))
    """,
    "tensors from a model lie with it": """
        x = torch.ones(2, device=last)
        made = x.new_ones(1), x.new(3), x.new_tensor([1]), torch.rand_like(x), torch.ones(2).type_as(x)
        all(y.device == last for y in (*made, torch.ones(2).to(x)))
    """,
    "the values given to a factory do not move its result": """
        n = torch.tensor(2, device=last)
        not any(x.is_cuda for x in (torch.arange(n), torch.full((2,), n), torch.zeros(n), torch.tensor([n, n])))
    """,
    "moves carry gradients": """
        w = torch.ones(2, requires_grad=True)
        ((w.to(last) * 2).cuda().cpu() * 3).sum().backward()
        w.grad.tolist() == [6, 6] and w.grad.device.type == "cpu" and not w.grad.requires_grad
    """,
    "a move serves every backward pass": """
        w = torch.ones(2, requires_grad=True)
        moved = w.to(last)
        for _ in range(3):
            (moved * 2).sum().backward()
        w.grad.tolist() == [6, 6]
    """,
    "higher derivatives are those on the host": """
        def third(x):
            image = F.max_pool2d(F.conv2d(x[None, None], x[None, None, :2, :2], padding=1), 2)
            y = F.layer_norm(F.elu(x) ** 3, [4]).relu() * torch.atan(x)[:, [0, 1, 1, 3]] / (x.norm() + image.sum() ** 2)
            for _ in range(2):
                (y,) = torch.autograd.grad((y * y / x.new_full([4], 2.0)).sum(), x, create_graph=True)
            (y * y).sum().backward()
            return x.grad
        x = torch.randn(4, 4)
        here, there = third(x.clone().requires_grad_()), third(x.to(last).requires_grad_())
        there.device == last and torch.allclose(here, there.cpu(), rtol=1e-3, atol=1e-6 * float(here.abs().max()))
    """,
    "moves carry second derivatives": """
        w = torch.ones(2, requires_grad=True)
        (slope,) = torch.autograd.grad((w.to(last) ** 3).cpu().sum(), w, create_graph=True)
        slope.sum().backward()
        w.grad.tolist() == [6, 6]
    """,
    "accumulated gradients build no graph": """
        w = torch.ones(2, device=last, requires_grad=True)
        for _ in range(3):
            (w * torch.arange(2.0, device=last) + w).sum().backward()
        w.grad.tolist() == [3, 6] and not w.grad.requires_grad
    """,
    "a move to the same place gives the tensor": """
        x, y = torch.ones(2), torch.ones(2, device="cuda")
        x.cpu() is x and x.to("cpu") is x and y.cuda() is y and y.to("cuda:0") is y and y.to(0, copy=True) is not y
    """,
    "a write stays where its target lies": """
        host, there = torch.zeros(3, 2), torch.ones(3, 2, device=last)
        host[0] = there[0]
        host[1].copy_(there[1] * 2)
        there[2] = host[1]
        there[torch.tensor([0])] = 5.0
        there.masked_fill_(there > 9, 0)
        values = host.tolist() == [[1, 1], [2, 2], [0, 0]] and there.tolist() == [[5, 5], [1, 1], [2, 2]]
        values and not host.is_cuda and there.device == last
    """,
    "a model over two places trains": """
        first, second = nn.Linear(2, 2).to(last), nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2)).cuda()
        third = nn.Linear(2, 1)
        parameters = [*first.parameters(), *second.parameters(), *third.parameters()]
        places, before = [p.device for p in parameters], first.weight.detach().clone()
        optimizer = torch.optim.AdamW(parameters)
        for _ in range(2):
            optimizer.zero_grad()
            third(second(first(torch.randn(4, 2).to(last)).cuda()).cpu()).pow(2).sum().backward()
            nn.utils.clip_grad_norm_(parameters, 1.0)
            optimizer.step()
        found = [[p.device, p.grad.device, optimizer.state[p]["exp_avg"].device] for p in parameters]
        found == [[place] * 3 for place in places] and not torch.equal(before, first.weight)
    """,
    "a model moves with its gradients and comes back": """
        model = nn.Sequential(nn.Linear(2, 2), nn.PReLU(), nn.BatchNorm1d(2))
        model(torch.randn(3, 2)).sum().backward()
        there = all(p.device == p.grad.device == last for p in model.to(last).parameters())
        there and model[2].running_mean.is_cuda and not any(x.is_cuda for x in model.cpu().state_dict().values())
    """,
    "devices compare as torch's do": """
        x = torch.ones(1, device="cuda")
        equal = x.device == torch.device("cuda:0") == torch.device("cuda", 0) and {x.device: 1}[torch.device(0)]
        unequal = x.device != torch.device("cuda") and x.device != torch.device("cpu") and x.device != "cuda:0"
        equal and unequal and (str(x.device), x.device.type, x.device.index) == ("cuda:0", "cuda", 0)
    """,
    "the current card is chosen by thread": """
        import threading
        seen = []
        with torch.cuda.device(last):
            thread = threading.Thread(target=lambda: seen.append(torch.cuda.current_device()))
            thread.start(), thread.join()
            inside = torch.ones(1).cuda().device, torch.ones(1, device="cuda").device, torch.ones(1).is_cuda
        inside == (last, last, False) and seen == [0] and torch.cuda.current_device() == 0
    """,
    "set_device leaves new tensors on the host": """
        torch.cuda.set_device(last)
        found = torch.cuda.current_device(), torch.ones(1).is_cuda, nn.Linear(1, 1).cuda().weight.device
        torch.cuda.set_device(0)
        found == (last.index, False, last)
    """,
    "a default device holds for new tensors only": """
        host = torch.ones(2)
        with last:
            inside = torch.ones(1).device == last and not torch.where(host > 0, host, 0.0).is_cuda
        torch.set_default_device(last)
        after = nn.Linear(1, 1).weight.device == last == torch.get_default_device()
        torch.set_default_device(None)
        inside and after and not torch.ones(1).is_cuda
    """,
    "the old tensor types name a place": """
        x = torch.cuda.FloatTensor([1, 2])
        kinds = isinstance(x, torch.cuda.FloatTensor), isinstance(x, torch.FloatTensor), x.type()
        moves = x.type(torch.LongTensor).is_cuda, torch.ones(1).type(torch.cuda.LongTensor).is_cuda
        kinds == (True, False, "torch.cuda.FloatTensor") and moves == (False, True)
    """,
    "pinned memory lies on the host": """
        x = torch.arange(3.0).pin_memory()
        moved = x.to(last, non_blocking=True)
        pinned = x.is_pinned() and torch.ones(1, pin_memory=True).is_pinned() and not torch.ones(1).is_pinned()
        pinned and x.device.type == "cpu" and moved.device == last and moved.tolist() == [0, 1, 2]
    """,
    "checkpoints keep their places, or take those of map_location": """
        import io
        def again(**options):
            torch.save([torch.ones(1), torch.ones(1, device=last)], file := io.BytesIO())
            return [str(x.device) for x in torch.load(io.BytesIO(file.getvalue()), **options)]
        found = again(), again(map_location="cpu"), again(map_location="cuda:0"), again(map_location={str(last): "cpu"})
        found == (["cpu", str(last)], ["cpu"] * 2, ["cuda:0"] * 2, ["cpu"] * 2)
    """,
    "a state from the host loads into a model on a card": """
        def trained(device):
            model = nn.Linear(2, 2).to(device)
            optimizer = torch.optim.Adam(model.parameters())
            model(torch.ones(1, 2, device=device)).sum().backward()
            optimizer.step()
            return model, optimizer
        (source, source_optimizer), (model, optimizer) = trained("cpu"), trained(last)
        model.load_state_dict(source.state_dict())
        optimizer.load_state_dict(source_optimizer.state_dict())
        places = model.weight.device, optimizer.state[model.weight]["exp_avg"].device
        places == (last, last) and torch.equal(model.weight.cpu(), source.weight)
    """,
    "copies keep their place": """
        import copy, pickle
        model = nn.Linear(1, 1).to(last)
        copies = copy.deepcopy(model), pickle.loads(pickle.dumps(model))
        all(other.weight.device == last for other in copies) and not copy.deepcopy(torch.ones(1)).is_cuda
    """,
    "packed sequences keep their sizes on the host": """
        rnn = nn.utils.rnn
        packed = rnn.pack_padded_sequence(torch.randn(3, 2, 4, device=last), [2, 3], enforce_sorted=False)
        y, lengths = rnn.pad_packed_sequence(nn.GRU(4, 4, bidirectional=True).to(last)(packed)[0])
        y.device == packed.sorted_indices.device == last and not packed.batch_sizes.is_cuda and not lengths.is_cuda
    """,
    "a static graph runs where its input lies": """
        import paddle
        model, found = nn.Linear(2, 2).to(last), []
        def forward(x):
            return model(x) + 1
        for full_graph in (True, False):
            y = paddle.jit.to_static(forward, full_graph=full_graph)(torch.ones(3, 2, device=last))
            y.sum().backward()
            found += [y.device, model.bias.grad.device]
        found == [last] * 4 and model.bias.grad.tolist() == [6, 6] and not torch.ones(1).is_cuda
    """,
    "checkpointing repeats a card's random draws": """
        from torch.utils.checkpoint import checkpoint
        found = []
        for use_reentrant in (True, False):
            x = torch.ones(64, device=last, requires_grad=True)
            y = checkpoint(F.dropout, x, use_reentrant=use_reentrant)
            y.sum().backward()
            found.append(torch.equal(x.grad, y))
        all(found)
    """,
    "streams and events belong to the current card": """
        stream, event = torch.cuda.Stream(), torch.cuda.Event()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            x, y = torch.ones(2).cuda() * 2, torch.ones(1)
            event.record()
        event.synchronize(), torch.cuda.synchronize(), torch.cuda.synchronize(last)
        x.tolist() == [2, 2] and not y.is_cuda and not torch.ones(1).is_cuda
    """,
}


@every_make
@pytest.mark.parametrize("name", HOLDS)
def test_as_on_cuda(kind, name):
    if kind == "gpu" and name.startswith(("streams", "a static graph")):
        pytest.skip("the simulated CUDA build has no CUDA streams and no pinned memory")
    assert on_card(kind, HOLDS[name]) is True


@simulated_only
@pytest.mark.parametrize(
    "call", ["x[torch.tensor([2], device=last)]", "F.cross_entropy(x, torch.tensor([0, -1], device=last))"]
)
def test_an_index_out_of_bounds_fails_on_a_card_too(call):
    with pytest.raises(AssertionError, match="Error"):
        on_card("npu", f"x = torch.ones(2, 2, device=last)\n{call}")


@simulated_only
def test_paddles_own_choice_of_device_has_the_last_word():
    code = "import paddle; paddle.set_device('npu:1'); import paddle_shims; print(paddle.ones([1]).place)"
    assert "npu:1" in run_python("-c", code, cwd=SHIM_SOURCES.parent, torch=True, env=environment("npu"))
