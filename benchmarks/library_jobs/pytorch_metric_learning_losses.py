"""Training an embedding with losses and miners, and measuring its retrieval."""

import torch
from pytorch_metric_learning import distances, losses, miners, reducers
from pytorch_metric_learning.utils.accuracy_calculator import AccuracyCalculator
from pytorch_metric_learning.utils.inference import CustomKNN

torch.manual_seed(0)
labels = torch.arange(24) % 4
points = torch.randn(24, 10) + labels[:, None]
cosine = distances.CosineSimilarity()
trials = {
    "triplet": (
        losses.TripletMarginLoss(distance=cosine, reducer=reducers.ThresholdReducer(low=0)),
        miners.TripletMarginMiner(distance=cosine, type_of_triplets="semihard"),
    ),
    "contrastive": (losses.ContrastiveLoss(), miners.BatchHardMiner()),
    "multi-similarity": (losses.MultiSimilarityLoss(), miners.MultiSimilarityMiner()),
    "NT-Xent": (losses.NTXentLoss(), None),
    "supervised contrastive": (losses.SupConLoss(), None),
    "ArcFace": (losses.ArcFaceLoss(4, 6), None),
    "proxy anchor": (losses.ProxyAnchorLoss(4, 6), None),
    "memory": (losses.CrossBatchMemory(losses.CircleLoss(), 6, memory_size=40), None),
}
result = {}
for name, (criterion, miner) in trials.items():
    net = torch.nn.Linear(10, 6)
    optimizer = torch.optim.SGD([*net.parameters(), *criterion.parameters()], lr=0.01)
    result[name] = []
    for _ in range(3):
        embeddings = net(points)
        loss = criterion(embeddings, labels, miner and miner(embeddings, labels))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        result[name].append(loss.item())
calculator = AccuracyCalculator(exclude=("NMI", "AMI"), k="max_bin_count", knn_func=CustomKNN(cosine))
result["retrieval"] = calculator.get_accuracy(net(points).detach(), labels)
