# Run plainly, both sides give the same order.
import torch
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset

data = TensorDataset(torch.arange(16.0).view(8, 2))
model = torch.nn.Linear(2, 1)
optimizer = torch.optim.SGD(model.parameters(), 0.001)
sampler = DistributedSampler(data, num_replicas=1, rank=0, shuffle=True)
for (x,) in DataLoader(data, batch_size=4, sampler=sampler):
    optimizer.zero_grad()
    model(x).sum().backward()
    optimizer.step()
result = list(sampler)
print(result)
