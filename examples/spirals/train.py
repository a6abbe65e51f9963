"""Learn to tell three spirals apart. Takes a few seconds on a CPU and downloads nothing."""

import math

import torch
import torch.nn.functional as F
from model import Classifier
from torch.utils.data import DataLoader, TensorDataset

ARMS = 3


def spirals(count):
    labels = torch.arange(count) % ARMS
    radius = 0.2 + torch.rand(count)
    angle = 4 * radius + labels * (2 * math.pi / ARMS) + 0.1 * torch.randn(count)
    return torch.stack([radius * angle.cos(), radius * angle.sin()], dim=1), labels


def main():
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    loader = DataLoader(TensorDataset(*spirals(960)), batch_size=64, shuffle=True)
    model = Classifier(ARMS).to(device)
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.01)

    for epoch in range(8):
        for points, labels in loader:
            loss = F.cross_entropy(model(points.to(device)), labels.to(device))
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        print(f"epoch {epoch}: loss {loss.item():.3f}")

    model.eval()
    points, labels = spirals(300)
    with torch.no_grad():
        _, predicted = model(points.to(device)).max(1)
    print(f"accuracy {(predicted.cpu() == labels).float().mean().item():.2f}")


if __name__ == "__main__":
    main()
