"""The plain translations for training: initial weights, optimizers, schedules, data and files."""

import pytest
from support.cases import case, plain_table

STEPS = """
model = seeded(nn.Sequential(nn.Linear(3, 4), nn.Tanh(), nn.Linear(4, 2)))
optimizer = torch.optim.{optimizer}
{schedule}
x = floats(5, 3, grad=False)
for _ in range(6):
    optimizer.zero_grad()
    model(x).square().sum().backward()
    {clip}
    optimizer.step()
    {advance}
model(x).detach()
"""
GROUPS = "[{'params': model[0].parameters(), 'weight_decay': 0.5}, {'params': model[2].parameters()}]"
PARAMETERS = ("model.parameters()", "filter(lambda p: p.ndim > 1, model.parameters())", GROUPS)
OPTIONS = {
    "SGD": ("0.1, weight_decay=0.01", "0.1, 0.9, nesterov=True"),
    "Adam": ("0.1, (0.5, 0.9), 1e-3, 0.1, True",),
    "AdamW": ("0.1, (0.5, 0.9), 1e-3, 0",),
    "Adamax": ("0.1, (0.5, 0.9), 1e-8, 0.1",),
    "Adadelta": ("1, 0.8, 1e-4, 0.1",),
    "Adagrad": ("0.1, weight_decay=0.1, initial_accumulator_value=0.2",),
}
SCHEDULES = {
    "StepLR": "2, 0.5",
    "MultiStepLR": "[4, 1], 0.5",
    "ExponentialLR": "0.7",
    "CosineAnnealingLR": "4, 0.01",
    "LambdaLR": "lambda step: 1 / (1 + step)",
}


def steps(api, optimizer="SGD(model.parameters(), 0.1)", schedule="", clip="", **options):
    advance = "schedule.step()" * bool(schedule)
    return case(
        api, STEPS.format(optimizer=optimizer, schedule=schedule, clip=clip, advance=advance), grad=False, **options
    )


test_optimizers = plain_table(
    *(
        steps(f"torch.optim.{name}", f"{name}({parameters}, {given})")
        for name, options in OPTIONS.items()
        for given in options
        for parameters in PARAMETERS
    ),
    *(
        steps(api := f"torch.optim.lr_scheduler.{name}", schedule=f"schedule = {api}(optimizer, {given})")
        for name, given in SCHEDULES.items()
    ),
    *(
        steps("torch.nn.utils.clip_grad_norm_", clip=f"nn.utils.clip_grad_norm_({parameters}, 0.5, 1)")
        for parameters in PARAMETERS[:2]
    ),
    steps("torch.nn.utils.clip_grad_value_", clip="nn.utils.clip_grad_value_(model.parameters(), 0.1)"),
)

# Enough to tell a wrong bound or fan, which is off by a factor, from sampling noise.
MOMENTS = "[torch.stack([t.std(), t.abs().mean() + t.mean()]).detach() for t in {}]"
INITS = {
    "constant_": "0.5",
    "zeros_": "",
    "ones_": "",
    "normal_": "2.0, 0.3",
    "uniform_": "-1.0, 3.0",
    "trunc_normal_": "0.0, 1.0, -0.5, 1.0",
    "xavier_uniform_": "2.0",
    "xavier_normal_": "2.0",
    "orthogonal_": "2.0",
    "kaiming_uniform_": "0.5, 'fan_out'",
    "kaiming_normal_": "0, 'fan_in', 'tanh'",
}
LAYERS = {
    "Linear": "50, 4000",
    "Conv1d": "60, 4000, 3, groups=2",
    "Conv2d": "20, 4000, (3, 2)",
    "ConvTranspose2d": "20, 4000, 2, groups=2",
    "Embedding": "300, 200",
    "LSTM": "30, 1000",
    "GRUCell": "30, 1000",
    "MultiheadAttention": "400, 2",
}


def moments(api, code, tensors, **options):
    return case(api, f"{code}\n{MOMENTS.format(tensors)}", grad=False, rtol=0.08, atol=1e-6, **options)


test_initial_weights = plain_table(
    *(
        moments(f"torch.nn.init.{name}", f"m = nn.Linear(200, 600)\nnn.init.{name}({tensor}, {given})", "[m.weight]")
        for name, given in INITS.items()
        for tensor in ("m.weight", "m.weight.data")
    ),
    *(
        moments(f"torch.nn.{name}", f"m = nn.{name}({given})", "m.parameters()", forms=False)
        for name, given in LAYERS.items()
    ),
    case("torch.nn.init.eye_", "m = nn.Linear(2, 3)\nnn.init.eye_(m.weight)\nm.weight"),
    case("torch.nn.init.calculate_gain", "nn.init.calculate_gain('leaky_relu', 0.2)"),
    case("torch.nn.init._calculate_fan_in_and_fan_out", "nn.init._calculate_fan_in_and_fan_out(floats(2, 3, 4))"),
)

DATASET = """
class Squares(torch.utils.data.Dataset):
    def __len__(self):
        return 5
    def __getitem__(self, index):
        return torch.tensor([index * 1.0]), index**2
"""
SAVED = """
a, b = seeded(nn.Linear(2, 2)), nn.Linear(2, 2)
torch.save({'model': a.state_dict(), 'step': 3}, 'plain.pt')
saved = torch.load('plain.pt', 'cpu')
b.load_state_dict(saved['model'])
b(floats(2)).detach(), saved['step']
"""
FUNCTION = """
class Scale(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x, factor, shift, mask):
        ctx.save_for_backward(x)
        ctx.factor = factor
        return x

    @staticmethod
    def backward(ctx, grad):
        (x,) = ctx.saved_tensors
        assert ctx.needs_input_grad == (True, False, True, False)
        return grad * x * ctx.factor, None, grad, grad
x = floats(2, 3)
Scale.apply(x, 3, floats(3), floats(3, grad=False)) + x
"""
test_data_and_files = plain_table(
    case("torch.utils.data.Dataset", f"{DATASET}len(Squares()), Squares()[2]"),
    case("torch.utils.data.DataLoader", f"{DATASET}list(torch.utils.data.DataLoader(Squares(), 2, drop_last=True))"),
    case("torch.utils.data.TensorDataset", "list(torch.utils.data.TensorDataset(ints(3, 2), ints(3))[1])"),
    case("torch.utils.data.Subset", f"{DATASET}torch.utils.data.Subset(Squares(), [3, 1])[1]"),
    case("torch.save", SAVED, grad=False),
    case("torch.load", SAVED, grad=False),
    case("torch.autograd.Function", FUNCTION),
)

SUBCLASSES = {
    "Conv2d": ("4, 6, 3, padding=1", "self._conv_forward(x, self.weight * 2, self.bias) + self.padding[0]"),
    "ConvTranspose2d": ("4, 6, 3", "super().forward(x) * self.kernel_size[0]"),
    "Linear": ("6, 3", "F.linear(x, self.weight.abs(), self.bias) * self.in_features"),
    "BatchNorm2d": ("4", "super().forward(x) + self.running_mean.sum() + self.eps"),
    "InstanceNorm2d": ("4", "super().forward(x) * self.num_features"),
    "LayerNorm": ("6", "super().forward(x) * self.normalized_shape[0]"),
    "GroupNorm": ("2, 4", "super().forward(x) * self.num_groups"),
    "MaxPool2d": ("2", "super().forward(x) * self.stride"),
    "ReLU": ("True", "super().forward(x * 2) * self.inplace"),
    "Softplus": ("2", "super().forward(x) * self.beta"),
    "Sequential": ("nn.Tanh()", "super().forward(x) + x"),
    "modules.loss._Loss": ("False", "x * len(self.reduction)"),
}


@pytest.mark.parametrize("name", SUBCLASSES)
def test_a_subclass_finds_torchs_attributes(name):
    given, result = SUBCLASSES[name]
    code = f"class Own(nn.{name}):\n    def forward(self, x):\n        return {result}\n"
    entry = case(f"torch.nn.{name}", f"{code}seeded(Own({given}))(floats(2, 4, 7, 6))", forms=False)
    assert entry.run(plain_output=True)
