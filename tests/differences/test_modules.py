"""Each way in which Paddle's layers, losses and initialisers differ from torch's under the same name."""

import pytest
from support.cases import case

# Whether values drawn by an initialiser fill [-bound, bound], or have the given deviation.
SPREAD = """
def fills(values, bound):
    return 0.9 * bound < values.abs().max().item() <= bound * 1.0001
def deviates(values, std):
    return 0.9 * std < values.std().item() < 1.1 * std
"""
NET = """
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear, self.norm = nn.Linear(3, 3), nn.BatchNorm1d(3)
net = seeded(Net())
"""
MODULES = {
    "statistics are buffers": NET + "net.requires_grad_(True)\ndict(net.named_parameters()), dict(net.named_buffers())",
    "parameters are generators": NET + "next(net.parameters()), next(net.buffers())",
    "a tensor is a plain attribute": NET + "net.t = floats(2)\nkept = net.double().t\nnet.t = [1]\nkept, net.t",
    "eval calls an overridden train": """
        class Frozen(nn.Module):
            def train(self, mode=True):
                self.asked = mode
                return super().train(mode)
        nn.Sequential(Frozen()).eval()[0].asked
    """,
    "children named as Paddle's methods": """
        net, names = nn.Module(), ["sublayers", "backward", "full", "astype"]
        for name in names:
            setattr(net, name, seeded(nn.Linear(2, 2)))
        [getattr(net, name)(floats(2)) for name in names], net.eval().state_dict(), len(list(net.modules()))
    """,
    "to a dtype or a tensor": NET + "net.to(torch.float64).linear.weight.dtype, net.to(floats(1)).state_dict()",
    "casts leave integers": NET + "net.double().norm.num_batches_tracked, net.half().norm.num_batches_tracked",
    "the state is detached": NET + "net.state_dict()",
    "loading casts": NET
    + "net.load_state_dict({k: v.double() for k, v in net.state_dict().items()})\nnet.state_dict()",
    "loading refuses another shape": NET
    + """try:
    result = net.load_state_dict({"linear.bias": floats(5)}, strict=False)
except RuntimeError:
    result = "refused"
""",
    "editing a sequence": """
        seq = nn.Sequential(nn.ReLU(), nn.Tanh(), nn.Identity())
        seq[-1] = nn.Sigmoid()
        tail = [name for name, _ in seq[1:].named_children()]
        del seq[0]
        tail, [(name, type(child).__name__) for name, child in (seq + seq).named_children()]
    """,
    "attributes of layers": """
        conv = nn.Conv2d(2, 3, 1)
        conv.reset_parameters()
        nn.Linear(2, 3).in_features, conv.in_channels, conv.kernel_size, nn.LayerNorm(2).eps, nn.PReLU().weight
    """,
    "hooks and containers": """
        layer, seen = seeded(nn.Linear(2, 2)), []
        layer.register_full_backward_hook(lambda module, inputs, outputs: seen.append(outputs))
        layer(floats(2)).sum().backward()
        p = nn.Parameter(floats(1))
        seen, len(nn.ReLU()._forward_hooks), nn.ParameterList([p])[-1], list(nn.ParameterDict({"a": p}).keys())
    """,
}
INITIALISATION = {
    "linear": "m = nn.Linear(400, 900)\nfills(m.weight, 0.05), fills(m.bias, 0.05)",
    "convolution": "m = nn.Conv2d(100, 400, 2)\nfills(m.weight, 0.05), fills(m.bias, 0.05)",
    "transposed convolution": "m = nn.ConvTranspose2d(9, 100, 2)\nfills(m.weight, 0.05)",
    "embedding": "deviates(nn.Embedding(100, 64).weight, 1)",
    "attention": "nn.MultiheadAttention(4, 2).out_proj.bias",
    "through data and slices": """
p, changed = nn.Parameter(torch.zeros(8, 8)), []
for name in ("normal_", "uniform_", "xavier_uniform_", "kaiming_uniform_", "orthogonal_", "trunc_normal_"):
    p.data.zero_()
    getattr(nn.init, name)(p.data)
    changed.append(p.abs().sum().item() > 0)
p.data.zero_()
nn.init.normal_(p.data[2:4])
changed, p != 0""",
    "fans of a matrix": "w = torch.empty(10, 800)\nnn.init.kaiming_normal_(w) is w, deviates(w, 0.05)",
    "layers of an encoder start equal": """
first, second = nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8), 2).layers
torch.equal(first.self_attn.in_proj_weight, second.self_attn.in_proj_weight)""",
}
LAYERS = {
    "layout of a linear weight": "seeded(nn.Linear(3, 3))(floats(3)), F.linear(floats(3), floats(3, 3))",
    "the padding row is read": "seeded(nn.Embedding(3, 2, padding_idx=0))(array([0, 1]))",
    "ignored targets": "F.cross_entropy(floats(3, 4), array([1, -100, 2]))",
    "the class axis": "F.cross_entropy(floats(2, 3, 3), ints(2, 3, high=3))",
    "smoothing with weights": """
        F.cross_entropy(floats(3, 4), array([1, -100, 2]), array([1.0, 2, 3, 4]), label_smoothing=0.2)
    """,
    "soft targets": "F.cross_entropy(floats(3, 4), floats(3, 4).softmax(1))",
    "far below the maximum": "x = leaf([[0.0, -200.0]])\nF.log_softmax(x, 1), F.cross_entropy(x, array([1]))",
    "a masked probability": "F.softmax(array([0.0, -np.inf]), 0) == 0",
    "batch statistics": "m = nn.BatchNorm1d(2, 1e-3, 0.3, affine=False)\nm(floats(4, 2)), m.state_dict()",
    "the sequence comes first": """
        x, encoder = floats(3, 2, 4), nn.TransformerEncoderLayer(4, 2, 8, 0.0)
        [seeded(m)(x) for m in (nn.LSTM(4, 2), nn.GRU(4, 2), encoder)]
    """,
    "positional arguments": """
        x = floats(1, 2, 5, 5)
        linear, transposed = seeded(nn.Linear(5, 2, False)), seeded(nn.ConvTranspose2d(2, 2, 2, 1, 0, 0, 2))
        F.dropout(x, 0.5, False), linear(x), transposed(x), F.unfold(x, 2, 2), F.max_pool2d(x, 2, 1, 0, 2)
    """,
    "pooling and padding": """
        x = floats(1, 1, 5, 5)
        F.avg_pool2d(x, 3, 2, 1), F.max_pool2d(x, 2, 2, 1, ceil_mode=True), nn.AvgPool2d(2, 2, 1, True)(x)
    """,
    "one_hot and an implicit axis": "F.one_hot(ints(3)), F.softmax(floats(2, 2, 2))",
    "padding": "F.pad(floats(2, 3), (1, 0, 0, 2)), F.pad(floats(2, 3), (-1, 1)), F.pad(bools(2), (1, 1))",
    "layout of attention": "F.scaled_dot_product_attention(floats(1, 2, 3, 4), floats(1, 2, 3, 4), floats(1, 2, 3, 4))",
    "corners of a grid": "F.grid_sample(floats(1, 1, 3, 3), F.affine_grid(floats(1, 2, 3) / 3, (1, 1, 2, 2)))",
    "same with dilation": "seeded(nn.Conv2d(1, 1, 3, padding='same', dilation=2))(floats(1, 1, 5, 5))",
    "resizing to one pixel": "F.interpolate(floats(1, 1, 4, 4), 1, mode='bilinear')",
    "other resizing": "F.interpolate(floats(1, 1, 4), 3), F.interpolate(floats(1, 1, 4, 4), 3, mode='nearest-exact')",
    "unbatched, and a large eps": "seeded(nn.Conv2d(1, 1, 2))(floats(1, 3, 3)), nn.LayerNorm(3, 0.1)(floats(2, 3))",
    "cells": "[seeded(cell)(floats(2, 3)) for cell in (nn.LSTMCell(3, 2), nn.GRUCell(3, 2))]",
    "recurrent state": "[*nn.LSTM(1, 1).state_dict()]",
    "state of norms": "nn.InstanceNorm2d(2).state_dict(), nn.utils.weight_norm(nn.Conv2d(2, 3, 1)).weight_g.shape",
    "smooth l1": "F.smooth_l1_loss(floats(6), floats(6), beta=2.0)",
    "gradient to a target": """
        p, q = floats(4, low=0.1, high=0.9), floats(4, low=0.1, high=0.9)
        F.kl_div(p.log(), q, reduction="sum"), F.binary_cross_entropy(p, q)
    """,
    "ctc": "F.ctc_loss(floats(3, 2, 3, grad=False), array([[1, 2, 0], [1, 1, 1]]), [3, 3], [2, 3], reduction='none')",
    "cosine of small vectors": "F.cosine_similarity(floats(2, 3, grad=False) * 1e-5, floats(2, 3, grad=False) * 1e-5)",
    "the inverse of unique": "torch.unique(ints(2, 3), return_inverse=True)",
    "ordering booleans": "torch.max(bools(2, 3), 1), torch.sort(bools(4), stable=True)",
}


@pytest.mark.parametrize("name", MODULES)
def test_module(name):
    assert case(name, MODULES[name], grad=False).run()


@pytest.mark.parametrize("name", INITIALISATION)
def test_initialisation(name):
    assert case(name, SPREAD + INITIALISATION[name], grad=False).run()


@pytest.mark.parametrize("name", LAYERS)
def test_layer(name):
    assert case(name, LAYERS[name]).run()
