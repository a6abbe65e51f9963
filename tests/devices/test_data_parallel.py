"""`nn.DataParallel` over two cards computes what torch's replicas do."""

from support.cards import on_card

PROGRAM = """
import copy
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.BatchNorm1d(3)
    def forward(self, x, counts, scale=1):
        y = self.norm(x) * scale
        return {"y": y, "loss": y.pow(3).sum() / counts[0], "nothing": None}
x, counts = torch.randn(5, 3).cuda(), torch.tensor([2.0, 4.0]).cuda()
net = Net().cuda()
replicas = [copy.deepcopy(net) for _ in range(2)]
parts = [replica(*part, scale=2) for replica, *part in zip(replicas, x.chunk(2), counts.chunk(2))]
whole = nn.DataParallel(net, [0, 1])(x, counts, scale=2)
(whole["loss"].sum() + parts[0]["loss"] + parts[1]["loss"]).backward()
pairs = [
    (whole["y"], torch.cat([part["y"] for part in parts])),
    (whole["loss"], torch.stack([part["loss"] for part in parts])),
    (net.norm.running_mean, replicas[0].norm.running_mean),
    (net.norm.weight.grad, replicas[0].norm.weight.grad + replicas[1].norm.weight.grad),
]
[a.shape == b.shape and torch.allclose(a, b, atol=1e-5) for a, b in pairs] + [whole["nothing"] is None]
"""


def test_each_card_has_its_own_statistics_and_loss():
    assert on_card("gpu", PROGRAM) == [True] * 5
