"""Training steps of several vision transformers."""

import torch
from vit_pytorch import SimpleViT, ViT
from vit_pytorch.cait import CaiT
from vit_pytorch.cct import CCT
from vit_pytorch.max_vit import MaxViT
from vit_pytorch.nest import NesT

torch.manual_seed(0)
sizes = {"image_size": 32, "patch_size": 8, "num_classes": 5, "dim": 32, "depth": 2, "heads": 2, "mlp_dim": 48}
models = {
    "ViT": ViT(**sizes, dropout=0.1, emb_dropout=0.1),
    "SimpleViT": SimpleViT(**sizes),
    "CaiT": CaiT(**sizes, cls_depth=1),
    "CCT": CCT(img_size=32, embedding_dim=32, num_layers=2, num_heads=2, mlp_ratio=2, num_classes=5),
    "MaxViT": MaxViT(num_classes=5, dim=16, dim_head=8, depth=(1, 1), window_size=2),
    "NesT": NesT(image_size=32, patch_size=4, dim=16, heads=2, num_hierarchies=2, block_repeats=1, num_classes=5),
}
images, labels = torch.randn(4, 3, 32, 32), torch.randint(0, 5, (4,))
result = {}
for name, model in models.items():
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
    result[name] = []
    for _ in range(3):
        loss = torch.nn.functional.cross_entropy(model(images), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        result[name].append(loss.item())
