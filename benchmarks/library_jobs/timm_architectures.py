"""Architectures of timm, built from one seed: a training step's output, gradients and statistics, and inference."""

import functools
import os
import traceback

import timm
import torch

CONVOLUTIONAL = """
    resnet18 resnetv2_50x1_bit seresnext26d_32x4d ecaresnet26t resnest14d res2net50_26w_4s densenet121 regnety_002
    efficientnet_b0 tf_efficientnetv2_b0 mixnet_s mobilenetv3_small_050 mobilenetv4_conv_small ghostnet_050
    convnextv2_atto nf_regnet_b0 repvgg_a0 hrnet_w18_small dla34 cspresnet50 skresnet18 rexnet_100 inception_next_atto
    poolformer_s12 focalnet_tiny_srf edgenext_xx_small mobilevit_xxs fastvit_t8 pvt_v2_b0 efficientvit_b0 resnetblur18
    convnext_atto
"""
SMALL = {"img_size": 64, "depth": 2}
WITH_OPTIONS = {
    **dict.fromkeys(["vit_tiny_patch16_224", "deit_tiny_distilled_patch16_224", "eva02_tiny_patch14_224"], SMALL),
    **dict.fromkeys(["beit_base_patch16_224", "cait_xxs24_224", "xcit_nano_12_p16_224"], SMALL),
    **dict.fromkeys(["vit_relpos_small_patch16_224", "convit_tiny"], SMALL),
    **{name: {"img_size": 64} for name in ("mixer_s16_224", "gmlp_ti16_224")},
    **{
        name: {"img_size": 64, "depths": (2, 2, 1, 1), "window_size": 4}
        for name in ("swin_tiny_patch4_window7_224", "swinv2_tiny_window8_256")
    },
    **{name: {"img_size": 64} for name in ("maxvit_pico_rw_256", "coatnet_nano_rw_224", "levit_128s")},
}


def run(name, options):
    model = timm.create_model(name, num_classes=5, **options)
    images = torch.randn(4, 3, 64, 64)
    with torch.no_grad():
        seen = {"inference": model.eval()(images)}
    # A last bit that tips a ReLU changes the gradients visibly. Hence float64, and uniform draws, which are exact.
    model.train().double()
    for weight in (p for p in model.parameters() if p.ndim > 1):
        weight.data.copy_((torch.rand(weight.shape).double() - 0.5) * 3 / weight[0].numel() ** 0.5)
    logits = model(torch.rand(images.shape).double())
    torch.nn.functional.cross_entropy(logits, torch.arange(4)).backward()
    seen["training"] = logits
    seen["gradients"] = {key: p.grad.flatten()[:16] for key, p in model.named_parameters() if p.grad is not None}
    seen["state"] = {key: value.flatten()[:4] for key, value in model.state_dict().items()}
    return seen


OPTIONS = {**dict.fromkeys(CONVOLUTIONAL.split(), {}), **WITH_OPTIONS}
JOBS = {name: functools.partial(run, name, options) for name, options in OPTIONS.items()}


result = {}
for name, job in JOBS.items():
    if name in os.environ.get("ONLY", name).split():
        torch.manual_seed(0)
        try:
            result[name] = job()
        except Exception:  # the other entries still tell something
            result[name] = {"error": traceback.format_exc()}
