"""Stop half way, save model + optimizer + scheduler, rebuild everything and carry on."""

import os
import tempfile

import numpy as np
import paddle_shims as shims
import paddle
from paddle_shims import nn


def fill(model, seed, scale=0.3):
    rng = np.random.RandomState(seed)
    with paddle.no_grad():
        for _, p in sorted(model.named_parameters()):
            if not p.stop_gradient:
                shims.copy_(p, paddle.from_numpy(rng.normal(0, scale, tuple(p.shape)).astype("float32")))


def build(seed):
    model = nn.Sequential(nn.Linear(4, 6, bias=False), nn.BatchNorm1d(6), nn.Tanh(), nn.Linear(6, 1))
    fill(model, seed)
    optimizer = shims.optim.Adam(model.parameters(), lr=0.02, weight_decay=1e-3)
    return model, optimizer, shims.optim.lr_scheduler.StepLR(optimizer, step_size=2, gamma=0.5)


def run(model, optimizer, scheduler, start, stop):
    losses = []
    for epoch in range(start, stop):
        x = paddle.from_numpy(np.random.RandomState(epoch).randn(10, 4)).float()
        loss = nn.MSELoss()(model(x).squeeze(-1), x[:, 0] * x[:, 1])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        scheduler.step()
        losses.append(loss.item())
    return losses


model, optimizer, scheduler = build(5)
first = run(model, optimizer, scheduler, 0, 3)
with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "last.pth")
    with open(path, "wb") as f:
        weights = {"module." + k: v for k, v in model.state_dict().items()}
        shims.save({"epoch": 3, "model": weights, "opt": optimizer.state_dict(), "sched": scheduler.state_dict()}, f)
    state = shims.load(path, map_location="cpu")
straight = run(model, optimizer, scheduler, 3, 7)

model, optimizer, scheduler = build(99)
report = model.load_state_dict({k[len("module.") :]: v for k, v in state["model"].items()}, strict=False)
optimizer.load_state_dict(state["opt"])
scheduler.load_state_dict(state["sched"])
resumed = run(model, optimizer, scheduler, state["epoch"], 7)
result = {"first": first, "straight": straight, "resumed": resumed, "missing": list(report.missing_keys)}
