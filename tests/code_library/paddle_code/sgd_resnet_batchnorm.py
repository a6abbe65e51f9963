"""Small residual classifier: Nesterov SGD, MultiStepLR, BatchNorm in train and eval mode."""

import numpy as np
import paddle_shims as shims
import paddle
from paddle_shims import nn
from paddle_shims.nn import functional as F
from paddle_shims import optim


def fill(model, seed, scale=0.3):
    rng = np.random.RandomState(seed)
    with paddle.no_grad():
        for _, p in sorted(model.named_parameters()):
            if not p.stop_gradient:
                shims.copy_(p, paddle.from_numpy(rng.normal(0, scale, tuple(p.shape)).astype("float32")))


class Block(nn.Module):
    def __init__(self, cin, cout, stride):
        super().__init__()
        self.conv = nn.Conv2d(cin, cout, 3, stride, 1, bias=False)
        self.bn = nn.BatchNorm2d(cout, momentum=0.2)
        self.skip = nn.Conv2d(cin, cout, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, x):
        out = self.bn(self.conv(x))
        out += self.skip(x)
        return F.relu(out, inplace=True)


device = shims.device("cuda" if paddle.cuda.is_available() else "cpu")
net = nn.Sequential(Block(3, 3, 1), Block(3, 6, 2), nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(6, 4))
fill(net, 0)
net = net.to(device)
rng = np.random.RandomState(1)
images = shims.tensor(rng.randn(24, 3, 6, 6), dtype=paddle.float32)
labels = shims.tensor(rng.randint(0, 4, 24))
criterion = nn.CrossEntropyLoss(label_smoothing=0.1)
optimizer = optim.SGD(net.parameters(), lr=0.05, momentum=0.9, nesterov=True, weight_decay=1e-2)
scheduler = optim.lr_scheduler.MultiStepLR(optimizer, milestones=[1, 3], gamma=0.5)

history = []
for epoch in range(4):
    net.train()
    for x, y in zip(shims.split(images[:16], 6), shims.split(labels[:16], 6)):  # the last batch is short
        optimizer.zero_grad()
        loss = criterion(net(x.to(device)), y.to(device))
        loss.backward()
        optimizer.step()
    scheduler.step()
    net.eval()
    with paddle.no_grad():
        val = criterion(net(images[16:]), labels[16:])
    history.append([loss.item(), val.item(), scheduler.get_last_lr()[0]])

bn = net[1].bn
result = {
    "history": history,
    "running": [bn.running_mean, bn.running_var],
    "n_params": sum(int(p.numel()) for p in net.parameters()),
}
