"""The meta device: what lies on it, what it refuses, and how a model leaves it."""

import pytest
from support.cards import on_card
from support.sides import assert_identical, on_paddle, on_torch

SETUP = """
import copy, io, pickle
def kinds(*tensors):
    return [(list(t.shape), str(t.dtype).split(".")[1], t.device.type, t.is_meta, t.requires_grad) for t in tensors]
def network():
    return nn.Sequential(nn.Conv2d(1, 2, 3), nn.BatchNorm2d(2), nn.GELU(), nn.Flatten(), nn.Linear(8, 4), nn.Dropout())
with torch.device("meta"):
    net = network()
w, x = net[4].weight, torch.empty(3, 1, 4, 4, device="meta")
"""
PROGRAMS = {
    "factories": """
with torch.device("meta"):
    made = [torch.zeros(2, 3), torch.empty(0), torch.arange(5), torch.eye(3), torch.randn(3, 4), torch.full((2,), 3)]
    made += [torch.linspace(0, 1, 5), torch.tensor([1.0, 2]), torch.tensor(3), torch.randperm(4), torch.as_tensor([1])]
    made += [torch.ones(3, dtype=torch.bfloat16), torch.randint(0, 4, (3,)), torch.from_numpy(np.ones(2))]
    made += [torch.Tensor(*made[0].shape), torch.FloatTensor([1.0])]
    host = torch.zeros(2, device="cpu")
    made += [host, torch.rand(2, device="cpu"), torch.ones_like(host), host * 2, host.new_zeros(3), host.cumsum(0)]
    default = torch.get_default_device().type
kinds(*made), default""",
    "more than the machine holds": """
with torch.device("meta"):
    huge = nn.Linear(10**5, 10**6).to(torch.bfloat16).weight
    made = torch.zeros(10**5, 10**6), torch.randn(10**5, 10**6), torch.empty_like(huge), torch.ones_like(huge)
kinds(huge, *made)""",
    "operators": """
angles = 1.0 / (100 ** (torch.arange(0, 8, 2, device="meta").float() / 8))
made = [torch.outer(angles, angles), torch.cat([angles, angles]).cos(), angles[1:], angles[None].T, angles > 0]
kinds(*made, w @ w.t(), w.sum(), x.chunk(3)[1], x.max(1)[1], torch.polar(angles, angles), net(x))""",
    "layers": """
with torch.device("meta"):
    layers = nn.ModuleList([nn.Embedding(5, 4, padding_idx=0), nn.LSTM(4, 4), nn.TransformerEncoderLayer(4, 2, 8)])
    hidden = layers[2](layers[0](torch.zeros(2, 3, dtype=torch.long)))
kinds(hidden, *layers.state_dict().values(), *net.state_dict().values(), nn.Linear(2, 2, device="meta").bias)""",
    "from a model": """
made = [torch.empty_like(w), torch.zeros_like(w, device="cpu"), w.new_zeros(2), w.new_ones(2, device="cpu"), w.data]
made += [w.to(torch.float16), torch.ones(2).to(w), torch.ones(2).to("meta"), torch.randn_like(w), w.new_tensor([1.0])]
kinds(*made, copy.deepcopy(w), copy.deepcopy(x), *network().to("meta").half().parameters())""",
    "writes": """
with torch.no_grad():
    w.zero_().add_(1).copy_(torch.ones(4, 8)).normal_()
    w[0] = 2
    nn.init.orthogonal_(nn.init.trunc_normal_(w))
kinds(w, x.unsqueeze_(0))""",
    "no draws": """
torch.manual_seed(0)
with torch.device("meta"):
    network()(torch.randn(2, 1, 4, 4)), torch.randperm(5), torch.rand(3).bernoulli()
nn.utils.skip_init(nn.Linear, 4, 4)
torch.rand(3)""",
    "refusals": """
def is_refused(read):
    try:
        read()
    except (RuntimeError, TypeError):
        return True
reads = [lambda: w.sum().item(), lambda: w.tolist(), lambda: w.cpu(), lambda: w.to("cpu"), lambda: x.numpy()]
reads += [lambda: bool(w.sum()), lambda: torch.ones(4, 8).copy_(w), lambda: net.to("cpu")]
[is_refused(read) for read in reads]""",
    "to_empty": """
net.to_empty(device="cpu")
for layer in (net[0], net[1], net[4]):
    layer.reset_parameters()
kinds(*net.state_dict().values()), net[1].running_var""",
    "assign": """
real = network()
net.load_state_dict(real.state_dict(), assign=True)
ones = torch.ones(2, 1, 4, 4)
torch.equal(net.eval()(ones), real.eval()(ones)), net[4].weight.data_ptr() == real[4].weight.data_ptr(), kinds(w)""",
    "map_location": """
file = io.BytesIO()
torch.save(network().state_dict(), file)
file.seek(0)
kinds(*torch.load(file, map_location="meta").values())""",
    "the default of the process": """
torch.set_default_device("meta")
made = torch.ones(2), nn.Linear(2, 2, device="cpu").weight
torch.set_default_device(None)
kinds(*made, torch.ones(2))""",
    "another thread": """
from concurrent.futures import ThreadPoolExecutor
with torch.device("meta"), ThreadPoolExecutor(1) as pool:
    made = pool.submit(lambda: torch.ones(2) * 2).result()
made""",
    "a function that a model keeps": """
kept = F.softplus, torch.matmul
del net, w, x
pickle.loads(pickle.dumps(kept)) == (F.softplus, torch.matmul) == kept""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_as_on_torch(name):
    assert_identical(on_torch(SETUP + PROGRAMS[name]), on_paddle(SETUP + PROGRAMS[name]))


def test_paddle_is_as_before_once_the_last_tensor_is_gone():
    code = """
import gc, sys
gc.collect()
own = lambda: sys.modules["paddle"].Tensor.__dict__["__mul__"]
before = own()
x = torch.ones(2, device="meta") * 2
during = own()
del x
gc.collect()
before is own() is not during"""
    assert on_paddle(code) is True


def test_saving_is_refused():
    code = "try:\n    torch.save(w, io.BytesIO())\nexcept Exception as error:\n    message = str(error)\nmessage"
    assert "meta device" in on_paddle(SETUP + code)


def test_beside_a_card():
    code = """
made = kinds(net(x), torch.ones(2, device="cuda").to("meta"), torch.zeros_like(w, device="cuda"))
made, net.to_empty(device="cuda")[4].weight.device.type"""
    made, place = on_card("gpu", SETUP + code)
    assert ([kind[2] for kind in made], place) == (["meta", "meta", "cuda"], "cuda")
