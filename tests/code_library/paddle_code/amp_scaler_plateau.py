"""The usual mixed-precision loop on CPU: loss scaling, one overflowing batch, ReduceLROnPlateau."""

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


device = "cuda" if paddle.cuda.is_available() else "cpu"
shims.backends.cudnn.benchmark = True
model = nn.Sequential(nn.Conv1d(2, 4, 3), nn.GroupNorm(2, 4), nn.ELU(), nn.Flatten(), nn.Linear(16, 1)).to(device)
fill(model, 20)
optimizer = shims.optim.SGD(model.parameters(), lr=0.05, momentum=0.8)
scheduler = shims.optim.lr_scheduler.ReduceLROnPlateau(optimizer, mode="min", factor=0.5, patience=1, threshold=0.2)
scaler = shims.amp.GradScaler(device, init_scale=256.0, growth_interval=3)
criterion = nn.SmoothL1Loss(beta=0.5)
rng = np.random.RandomState(21)
x = paddle.from_numpy(rng.randn(8, 2, 6)).to(device, dtype=paddle.float32, non_blocking=True)
y = x.mean(dim=[1, 2]).unsqueeze(1)

losses, scales, rates = [], [], []
for step in range(9):
    optimizer.zero_grad(set_to_none=True)
    with shims.amp.autocast(device_type=device, dtype=paddle.bfloat16, enabled=device == "cuda"):
        loss = criterion(model(x), y)
    boost = float("inf") if step == 4 else 1.0  # this step must be skipped
    scaler.scale(loss * boost).backward()
    scaler.unscale_(optimizer)
    shims.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
    scaler.step(optimizer)
    scaler.update()
    scheduler.step(loss.item())
    losses.append(loss.item())
    scales.append(scaler.get_scale())
    rates.append(optimizer.param_groups[0]["lr"])

result = {"losses": losses, "scales": scales, "rates": rates}
