"""Each way in which Paddle's training, data loading and files differ from torch's under the same name.

The differences that need several processes are in tests/training/test_processes.py.
"""

import textwrap

import pytest
from support.cases import case
from support.sides import on_paddle, on_torch

START = """\
import collections, io, pathlib, tempfile
from descent import descend, follow, loss_of, weights
from torch import optim
from torch.optim import lr_scheduler
from torch.utils import data
"""
FUNCTION = """
class Own(torch.autograd.Function):
    @staticmethod
    def forward(ctx, *inputs):
        {forward}
    @staticmethod
    def backward(ctx, gradient):
        {backward}
x, y = leaf([1.0, 2.0]), leaf([3.0, 4.0])
({loss}).sum().backward()
x.grad, y.grad
"""
SECOND_DERIVATIVES = {
    "gelu": "F.gelu(x)",
    "softmax": "F.softmax(x, 1)",
    "log_softmax": "F.log_softmax(x, 1)",
    "layer_norm": "F.layer_norm(x, [4])",
    "GroupNorm": "seeded(nn.GroupNorm(1, 2)).double()(x)",
    "max_pool2d": "F.max_pool2d(x, 2)",
    "interpolate": "F.interpolate(x, scale_factor=2, mode='bilinear')",
    "norm": "x.norm(dim=1)",
    "flatten": "x.flatten(1)",
    "transposed convolution": "seeded(nn.ConvTranspose2d(2, 1, 2)).double()(x)",
}
TRAINING = {
    "the rate of a group is absolute and live": """
        first, second = weights()
        optimizer = optim.SGD([{"params": [first], "lr": 0.01}, {"params": [second]}], lr=0.1)
        before = descend(optimizer, 2)
        optimizer.param_groups[1]["lr"] = 0.03
        before, descend(optimizer, 2)
    """,
    "a cleared gradient stops Adam": """
        used, idle = weights()
        optimizer = optim.Adam([used, idle], 0.1)
        for parameters in ([used, idle], [used], [used]):
            optimizer.zero_grad()
            loss_of(parameters).backward()
            optimizer.step()
        used, idle, idle.grad
    """,
    "groups, state, defaults, a closure and an integer rate": """
        first, second = weights()
        optimizer = optim.Adagrad([first], 1)
        optimizer.add_param_group({"params": second})
        descend(optimizer, 2), optimizer.state[second]["sum"], optimizer.defaults["lr"]
    """,
    "a subclass": """
        class Halving(optim.Optimizer):
            def __init__(self, params):
                super().__init__(params, {"share": 0.5})
            def step(self, closure):
                for parameter in self.param_groups[0]["params"]:
                    parameter.data.mul_(self.defaults["share"])
                return closure()
        descend(Halving(weights()), 2)
    """,
    "state fits a second model": """
        second = optim.Adam(weights())
        second.load_state_dict(descend(optim.Adam(weights(), 0.1), 2)[2])
        descend(second, 2)
    """,
    "RMSprop on small gradients": """
        (weight,) = parameters = weights(shapes=[(3,)])
        optimizer = optim.RMSprop(parameters)
        for _ in range(3):
            weight.grad = array([1e-7, 1e-5, 1e-3])
            optimizer.step()
        weight
    """,
    "ASGD decays": "descend(optim.ASGD(weights('float64')), 10)",
    "OneCycleLR ends far below its start": "follow(lr_scheduler.OneCycleLR(optim.SGD(weights()), 0.1, 15))[0]",
    "PolynomialLR ends at zero": "follow(lr_scheduler.PolynomialLR(optim.SGD(weights(), 0.1), 5))",
    "clipping an iterator, by the 3-norm": """
        parameters = weights()
        loss_of(parameters).backward()
        nn.utils.clip_grad_norm_(iter(parameters), 0.5, norm_type=3), [parameter.grad for parameter in parameters]
    """,
    "autocast on a CPU": "with torch.autocast('cpu'):\n    result = (floats(2, 2) @ floats(2, 2)).dtype",
    "GradScaler on a CPU": """
        parameters, scaler, scales = weights(), torch.amp.GradScaler("cpu", 8.0, 4.0, 0.25, 2), []
        optimizer = optim.SGD(parameters, 0.01)
        for factor in (1, 1, float("inf"), 1):
            optimizer.zero_grad()
            scaler.scale(loss_of(parameters) * factor).backward()
            scaler.step(optimizer)
            scaler.update()
            scales.append(scaler.get_scale())
        scales, parameters
    """,
    "a Function's context": """
        class Product(torch.autograd.Function):
            @staticmethod
            def forward(x, y):
                return x * y
            @staticmethod
            def setup_context(ctx, inputs, output):
                ctx.save_for_backward(*inputs)
            @staticmethod
            def backward(ctx, gradient):
                seen.append(ctx.needs_input_grad)
                return gradient * ctx.saved_tensors[1], None
        seen = []
        gradients(Product.apply(floats(2), floats(2, grad=False))), seen
    """,
    "a Function has a gradient for each argument": FUNCTION.format(
        forward="return inputs[0] * inputs[1] * inputs[2]",
        backward="return None, gradient * 5, gradient",
        loss="Own.apply(2, x, y.detach())",
    ),
    "a Function returns its input": FUNCTION.format(
        forward="return inputs[0]", backward="return -3 * gradient", loss="Own.apply(x) + x + Own.apply(z := y * 2) + z"
    ),
    "a Function's gradient is reduced and cast": FUNCTION.format(
        forward="return inputs[0] * 2", backward="return torch.stack([gradient] * 3).double()", loss="Own.apply(x)"
    ),
    **{
        f"the second derivative of {name}": f"""
            x = leaf(np.random.RandomState(0).randn(2, 2, 4, 4))
            (slope,) = torch.autograd.grad({call}.pow(3).sum(), x, create_graph=True)
            torch.autograd.grad(slope.square().sum(), x)
        """
        for name, call in SECOND_DERIVATIVES.items()
    },
    "grad gives a tuple": "x = leaf([1.0, 2.0])\ntorch.autograd.grad((x * x).sum(), x) + (None,)",
    "no_grad without brackets": "@torch.no_grad\ndef double(x):\n    return x * 2\ndouble(floats(2))",
}
DATA_AND_FILES = {
    "a seed or a generator repeats every kind of draw": """
        def draws(**source):
            half = torch.full([40], 0.5)
            return torch.cat([
                torch.rand(5, **source), torch.randn(5, **source), torch.randint(99, [5], **source),
                torch.randperm(9, **source), torch.bernoulli(half, **source), torch.multinomial(half, 5, **source),
            ]).tolist()
        def under(seed):
            torch.manual_seed(seed)
            return draws(), F.dropout(torch.ones(40)).tolist()
        own = [draws(generator=torch.Generator().manual_seed(seed)) for seed in (1, 1, 2)]
        under(1) == under(1), under(1) == under(2), own[0] == own[1], own[0] == own[2]
    """,
    "shuffling follows the seed": """
        def under(seed):
            torch.manual_seed(seed)
            return list(data.DataLoader(range(30), None, shuffle=True)), list(data.RandomSampler(range(30)))
        [first == second for other in (1, 2) for first, second in zip(under(1), under(other))]
    """,
    "an exception in a dataset reaches the loop": """
        try:
            list(data.DataLoader({0: 1, 5: 2}))
        except KeyError as error:
            result = error.args
    """,
    "batches without an array": "list(data.DataLoader('abc', 2, collate_fn=''.join))",
    "the containers of a batch": """
        Pair = collections.namedtuple("Pair", "x y")
        collate = lambda rows: (Pair(np.array(rows), 1), collections.OrderedDict(a=ints(1)))
        (batch,) = data.DataLoader(range(2), 2, collate_fn=collate)
        batch, [type(part).__name__ for part in (batch, *batch, batch[0].x)]
    """,
    "the arguments of loaders and datasets": """
        rows = data.TensorDataset(floats(3, 2, grad=False), ints(3))
        loader = data.DataLoader(rows + rows, 2, sampler=[5, 0, 3], pin_memory=False)
        list(loader), list(data.BatchSampler(range(5), 2, True)), data.TensorDataset(ints(3, 2))[1]
    """,
    "a module in a file named by a Path": """
        with tempfile.TemporaryDirectory() as folder:
            torch.save(seeded(nn.Linear(2, 3)), path := pathlib.Path(folder, "net.pt"))
            result = torch.load(path, map_location="cpu", weights_only=False)(floats(2))
    """,
    "arrays, pairs and parameters come back as they were": """
        file = io.BytesIO()
        torch.save([np.arange(3), ("name", np.ones(2)), nn.Parameter(floats(2, grad=False))], file)
        loaded = torch.load(io.BytesIO(file.getvalue()), weights_only=False)
        loaded, isinstance(loaded[0], np.ndarray), isinstance(loaded[2], nn.Parameter)
    """,
}


def agrees(name, code):
    return case(name, START + textwrap.dedent(code).strip("\n"), grad=False, timeout=60).run()


@pytest.mark.parametrize("name", TRAINING)
def test_training(name):
    assert agrees(name, TRAINING[name])


@pytest.mark.parametrize("name", DATA_AND_FILES)
def test_data_and_files(name):
    assert agrees(name, DATA_AND_FILES[name])


def test_a_file_that_torch_wrote(tmp_path):
    on_torch("torch.save({'steps': torch.arange(3)}, path)", path=tmp_path / "a.pt")
    assert on_paddle("str(torch.load(path)['steps'].tolist())", path=tmp_path / "a.pt") == "[0, 1, 2]"
