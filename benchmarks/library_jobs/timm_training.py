"""What timm's users call around a model: weights, features, transforms, losses, optimizers and schedulers."""

import argparse
import functools
import os
import random
import traceback

import numpy as np
import timm
import timm.data
import timm.loss
import timm.optim
import timm.scheduler
import timm.utils
import torch
from PIL import Image

OPTIMIZERS = """
    sgd sgdw sgdp adamw adamwlegacy adamp nadamw nadamlegacy radamlegacy adabelief adafactor adafactorbv adan adopt lamb
    lars lion laprop madgrad mars novograd rmsproptf lookahead_adam cadamw adahessian
"""


def picture(seed=0):
    return Image.fromarray(np.random.default_rng(seed).integers(256, size=(60, 80, 3), dtype=np.uint8))


def small(**options):
    return timm.create_model("vit_tiny_patch16_224", img_size=32, depth=1, embed_dim=12, num_classes=3, **options)


def pretrained():
    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    grey = timm.create_model("resnet18.a1_in1k", pretrained=True, in_chans=1, num_classes=2).eval()
    with torch.inference_mode():
        logits = model(transform(picture()).unsqueeze(0))
        return logits, logits.softmax(1).topk(5).indices, grey(torch.ones(1, 1, 32, 32))


def features():
    images, model = torch.randn(2, 3, 32, 32), small().eval()
    pyramid = timm.create_model("resnet10t", features_only=True, out_indices=(1, 3), output_stride=16).eval()
    seen = [pyramid(images), pyramid.feature_info.channels(), model.forward_intermediates(images, indices=1)]
    model.reset_classifier(0, "avg")
    model.set_input_size(img_size=48, patch_size=8)
    flexible = small(dynamic_img_size=True).eval()
    return seen, model(torch.randn(1, 3, 48, 48)), flexible(torch.randn(1, 3, 48, 64))


def regularised():
    model = small(drop_path_rate=0.5, drop_rate=0.2, patch_drop_rate=0.3, attn_drop_rate=0.1)
    model.set_grad_checkpointing()
    convolutional = timm.create_model("resnet10t", drop_block_rate=0.2, drop_path_rate=0.2, num_classes=3)
    timm.utils.freeze(convolutional, ["layer1", "bn1"])
    loss = model(torch.randn(4, 3, 32, 32)).square().sum()
    loss.backward()
    convolutional = convolutional.to(memory_format=torch.channels_last).double()
    return loss, model.pos_embed.grad, convolutional(torch.randn(4, 3, 128, 128).double())


def transforms():
    random.seed(0)
    np.random.seed(0)
    policies = ("rand-m9-mstd0.5-inc1", "augmix-m5", "original", None)
    made = (timm.data.create_transform(32, True, auto_augment=p, re_prob=0.9, re_mode="pixel") for p in policies)
    return [transform(picture(seed)) for transform in made for seed in range(3)]


def loader():
    random.seed(0)
    np.random.seed(0)
    for index in range(8):
        os.makedirs(f"pictures/{index % 2}", exist_ok=True)
        picture(index).save(f"pictures/{index % 2}/{index}.png")
    options = {"input_size": (3, 16, 16), "batch_size": 4, "num_workers": 1, "device": torch.device("cpu")}
    data = timm.data.create_dataset("", "pictures")
    return [list(timm.data.create_loader(data, is_training=mode, re_prob=0.5, **options)) for mode in (False, True)]


def losses():
    np.random.seed(0)
    logits, labels, seen = torch.randn(6, 5), torch.arange(6) % 5, []
    for mode in ("batch", "pair", "elem"):
        images, soft = timm.data.Mixup(0.8, 1.0, mode=mode, num_classes=5)(torch.randn(6, 3, 8, 8), labels)
        seen += [images, timm.loss.SoftTargetCrossEntropy()(logits, soft)]
        seen.append(timm.loss.AsymmetricLossMultiLabel()(logits, soft))
    kinds = timm.loss.LabelSmoothingCrossEntropy, timm.loss.BinaryCrossEntropy, timm.loss.JsdCrossEntropy
    return seen, [kind()(logits, labels) for kind in kinds], timm.utils.accuracy(logits, labels, (1, 3))


def optimised(name):
    model = torch.nn.Sequential(torch.nn.Conv2d(2, 4, 3), torch.nn.Tanh(), torch.nn.Flatten(), torch.nn.Linear(16, 3))
    dtype = torch.float64 if name == "adahessian" else torch.float32  # it divides by curvatures near zero
    optimizer = timm.optim.create_optimizer_v2(model.to(dtype), name, lr=0.01, weight_decay=0.05)
    for step in range(8):
        optimizer.zero_grad()
        model(torch.rand(5, 2, 4, 4).to(dtype) * 4 - 2).square().mean().backward(create_graph=name == "adahessian")
        optimizer.step()
        if step == 6 and not name.startswith("lookahead"):
            optimizer.load_state_dict(optimizer.state_dict())
    return model.state_dict()


def scheduled():
    rates = {}
    for name in ("cosine", "tanh", "step", "multistep", "plateau", "poly"):
        optimizer = timm.optim.create_optimizer_v2(small(), "adamw", lr=0.1, layer_decay=0.7)
        options = {"num_epochs": 8, "decay_epochs": 2, "warmup_epochs": 2, "patience_epochs": 1, "noise": [0.5]}
        scheduler, epochs = timm.scheduler.create_scheduler_v2(optimizer, name, **options)
        for epoch in range(epochs):
            scheduler.step(epoch, 1.0)
            rates[f"{name} {epoch}"] = [group["lr"] for group in optimizer.param_groups]
    return rates


def averaged_and_saved():
    model = small()
    optimizer = timm.optim.create_optimizer_v2(model, "sgd", lr=0.1)
    averages = [timm.utils.ModelEmaV2(model, 0.5), timm.utils.ModelEmaV3(model, 0.5, use_warmup=True)]
    scaler = timm.utils.NativeScaler("cpu")
    for step, mode in enumerate(("norm", "value", "agc")):
        optimizer.zero_grad()
        scaler(model(torch.randn(2, 3, 32, 32)).sum(), optimizer, 0.1, mode, list(model.parameters()))
        averages[0].update(model)
        averages[1].update(model, step + 2)
    saver = timm.utils.CheckpointSaver(model, optimizer, argparse.Namespace(model="vit"), averages[1], scaler, "saved")
    saver.checkpoint_dir = "."
    saver.save_checkpoint(3, 1.0)
    epoch = timm.models.resume_checkpoint(resumed := small(), "last.pth.tar", optimizer, scaler)
    loaded = small(checkpoint_path="last.pth.tar")
    return epoch, [one.head.weight for one in (averages[0].module, averages[1].module, resumed, loaded)]


def reparameterised():
    model = timm.utils.reparameterize_model(timm.create_model("mobileone_s0", num_classes=3).eval())
    return len(model.state_dict()), model(torch.randn(1, 3, 32, 32))


PLAIN = pretrained, features, regularised, transforms, loader, losses, scheduled, averaged_and_saved, reparameterised
JOBS = {job.__name__: job for job in PLAIN} | {name: functools.partial(optimised, name) for name in OPTIMIZERS.split()}


result = {}
for name, job in JOBS.items():
    if name in os.environ.get("ONLY", name).split():
        torch.manual_seed(0)
        try:
            result[name] = job()
        except Exception:  # the other entries still tell something
            result[name] = {"error": traceback.format_exc()}
