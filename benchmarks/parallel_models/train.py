"""Trains a small classifier under DistributedDataParallel. Each rank writes its weights to FOLDER/RANK.npz."""

import os
import sys

import numpy as np
import torch
import torch.distributed as dist
import torch.nn.functional as F
from torch import nn
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset


def main():
    dist.init_process_group("gloo")
    rank, random = dist.get_rank(), np.random.RandomState(0)
    images = torch.tensor(random.randn(256, 3, 8, 8), dtype=torch.float32)
    data = TensorDataset(images, images.mean((2, 3)).argmax(1))
    net = nn.Sequential(
        nn.Conv2d(3, 16, 3, bias=False), nn.BatchNorm2d(16), nn.Tanh(), nn.Flatten(),
        nn.Linear(576, 64), nn.Tanh(), nn.Linear(64, 3),
    )  # fmt: skip
    for parameter in net.parameters():  # only those of rank 0 count
        parameter.data.copy_(torch.tensor(random.uniform(-0.2, 0.2, tuple(parameter.shape)) + rank))
    model, sampler = DistributedDataParallel(net, bucket_cap_mb=0.001), DistributedSampler(data)
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9)
    losses = []
    for epoch in range(10):
        sampler.set_epoch(epoch)
        for x, y in DataLoader(data, batch_size=16, sampler=sampler):
            optimizer.zero_grad()
            loss = F.cross_entropy(model(x), y)
            loss.backward()
            optimizer.step()
            losses.append(loss.item())
    weights = {name: tensor.numpy() for name, tensor in net.state_dict().items()}
    np.savez(os.path.join(sys.argv[1], str(rank)), losses=losses, **weights)
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
