"""Initial weights, shuffling and dropout: one seed, one loss curve."""

import paddle_shims as shims
import paddle
from paddle_shims import nn

paddle.seed(0)
data = shims.utils.data.TensorDataset(shims.randn(32, 1, 6, 6), shims.randint(3, (32,)))
model = nn.Sequential(nn.Conv2d(1, 4, 3), nn.ReLU(), nn.Dropout(0.25), nn.Flatten(), nn.Linear(64, 3))
optimizer = shims.optim.SGD(model.parameters(), lr=0.1)
result = []
for epoch in range(2):
    for x, y in shims.utils.data.DataLoader(data, batch_size=8, shuffle=True):
        optimizer.zero_grad()
        loss = nn.functional.cross_entropy(model(x), y)
        loss.backward()
        optimizer.step()
        result.append(loss.item())
