"""CLIP: preprocessing, tokens, both towers, contrastive training, and loading a checkpoint."""

import numpy as np
import open_clip
import torch
from PIL import Image

torch.manual_seed(0)
model, _, preprocess = open_clip.create_model_and_transforms("ViT-S-32-alt")
pixels = np.random.default_rng(0).integers(0, 256, (3, 60, 80, 3), dtype=np.uint8)
images = torch.stack([preprocess(Image.fromarray(picture)) for picture in pixels])
texts = open_clip.get_tokenizer("ViT-S-32-alt")(["a diagram", "a dog", "a photo of a cat"])
with torch.no_grad():
    result = {"images": model.eval().encode_image(images), "texts": model.encode_text(texts, normalize=True)}

optimizer = torch.optim.SGD(model.train().parameters(), lr=1e-3)
result["losses"] = []
for _ in range(3):
    loss = open_clip.ClipLoss()(*model(images, texts))
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    result["losses"].append(loss.item())
torch.save({"state_dict": model.state_dict()}, "clip.pt")
with torch.no_grad():
    result["reloaded"] = open_clip.create_model("ViT-S-32-alt", pretrained="clip.pt").eval().get_logits(images, texts)
    result["ResNet"] = open_clip.create_model("RN50").eval().encode_image(images[:1])
