"""Many steps under DistributedDataParallel. Rank 0 prints its resident memory, as pairs of step and bytes."""

import json
import mmap
import sys
from pathlib import Path

import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel

steps, warm_up = map(int, sys.argv[1:])
dist.init_process_group("gloo")
net = nn.Sequential(nn.Linear(64, 64), nn.BatchNorm1d(64), nn.Linear(64, 64))
net[0].unused = nn.Linear(2, 2)
model = DistributedDataParallel(net, bucket_cap_mb=0.01, find_unused_parameters=True)
optimizer, readings = torch.optim.SGD(model.parameters(), lr=0.01), []
for step in range(steps):
    optimizer.zero_grad()
    model(torch.randn(8, 64)).square().mean().backward()
    optimizer.step()
    if step >= warm_up and step % ((steps - warm_up) // 40) == 0:
        readings.append([step, int(Path("/proc/self/statm").read_text().split()[1]) * mmap.PAGESIZE])
if dist.get_rank() == 0:
    print(json.dumps(readings))
