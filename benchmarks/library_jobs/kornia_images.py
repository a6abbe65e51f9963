"""kornia: filters, colours, geometry, features and losses with their gradients, and seeded augmentations."""

import functools
import os
import traceback

import kornia as K
import kornia.augmentation as A
import torch
from kornia import color, enhance, feature, filters, geometry, losses, metrics, morphology

CORNERS = torch.tensor([[[0.0, 0], [23, 0], [23, 23], [0, 23]]]).repeat(2, 1, 1)
OF_AN_IMAGE = {
    color: """rgb_to_grayscale rgb_to_hsv rgb_to_hls rgb_to_lab rgb_to_luv rgb_to_ycbcr rgb_to_yuv rgb_to_xyz rgb_to_bgr
        hsv_to_rgb hls_to_rgb lab_to_rgb""",
    filters: "sobel spatial_gradient canny",
    enhance: "equalize equalize_clahe invert normalize_min_max solarize",
    geometry: "hflip pyrdown pyrup spatial_soft_argmax2d conv_soft_argmax2d",
    feature: "harris_response gftt_response hessian_response",
    losses: "total_variation",
}
OPERATIONS = {name: getattr(module, name) for module, names in OF_AN_IMAGE.items() for name in names.split()}
OPERATIONS |= {
    "gaussian_blur2d": lambda x: filters.gaussian_blur2d(x, (5, 3), (1.5, 1.0)),
    "median_blur": lambda x: filters.median_blur(x, 3),
    "bilateral_blur": lambda x: filters.bilateral_blur(x, 3, 0.1, (1.0, 1.0)),
    "guided_blur": lambda x: filters.guided_blur(x, x, 3, 0.1),
    "motion_blur": lambda x: filters.motion_blur(x, 5, 30.0, 0.5),
    "laplacian": lambda x: filters.laplacian(filters.box_blur(x, 3), 3),
    "max_blur_pool2d": lambda x: filters.max_blur_pool2d(x, 3),
    "morphology": lambda x: morphology.top_hat(morphology.closing(x, torch.ones(3, 3)), torch.ones(3, 3)),
    "adjusted": lambda x: enhance.adjust_hue(enhance.adjust_saturation(enhance.adjust_gamma(x, 0.7), 1.3), 0.4),
    "sharpness": lambda x: enhance.sharpness(x, 0.6),
    "histogram": lambda x: enhance.image_histogram2d(x, max=1.0, n_bins=8)[1],
    "jpeg": lambda x: enhance.jpeg_codec_differentiable(x, torch.tensor([50.0])),
    "rotate": lambda x: geometry.rotate(x, torch.tensor([20.0, -35.0])),
    "resize": lambda x: geometry.resize(x, (11, 17), antialias=True),
    "perspective": lambda x: geometry.warp_perspective(x, homography(), (20, 20)),
    "crop_and_resize": lambda x: geometry.crop_and_resize(x, CORNERS / 2.3 + 2.1, (8, 8)),
    "elastic": lambda x: geometry.elastic_transform2d(x, torch.rand(2, 2, 24, 24), (5, 5), (2.0, 2.0)),
    "normals": lambda x: geometry.depth_to_normals(x[:, :1] + 1, torch.eye(3).repeat(2, 1, 1)),
    "patches": lambda x: K.contrib.extract_tensor_patches(x, 8, 8),
    "distances": lambda x: K.contrib.distance_transform((x[:, :1] > 0.9).float()),
    "components": lambda x: K.contrib.connected_components((x[:, :1] > 0.7).float(), 20),
    "sift": lambda x: feature.SIFTDescriptor(24)(x[:, :1]),
    "matches": lambda x: feature.match_smnn(x[0, 0], x[1, 0], 0.99),
    "ssim": lambda x: losses.ssim_loss(x, x.flip(0), 5) + metrics.psnr(x, x.flip(0), 1.0),
    "focal": lambda x: losses.focal_loss(x, x.flip(0).argmax(1), 0.5) + losses.dice_loss(x, x.flip(0).argmax(1)),
    "lovasz": lambda x: losses.lovasz_softmax_loss(x, x.flip(0).argmax(1)),
    "mean_iou": lambda x: metrics.mean_iou(x.argmax(1), x.flip(0).argmax(1), 3),
    "rotations": lambda x: geometry.rotation_matrix_to_quaternion(
        geometry.axis_angle_to_rotation_matrix(x[:, :, 0, 0])
    ),
    "lie_group": lambda x: geometry.liegroup.Se3.exp(x[:, 0, 0, :6]).inverse().matrix(),
    "homography": lambda x: geometry.find_homography_dlt(CORNERS.double(), CORNERS + x[:, 0, :4, :2].double()),
    "fundamental": lambda x: geometry.find_fundamental(x[:, 0, :, :2].double(), x[:, 1, :, :2].double()),
}
AUGMENTATIONS = {
    **dict.fromkeys(["RandomHorizontalFlip", "RandomPerspective", "RandomErasing", "RandomGrayscale"], ()),
    **dict.fromkeys(["RandomGaussianNoise", "RandomSolarize", "RandomPosterize", "RandomSharpness"], ()),
    **dict.fromkeys(["RandomElasticTransform", "RandomThinPlateSpline", "RandomChannelShuffle", "RandomMixUpV2"], ()),
    **dict.fromkeys(["RandomPlanckianJitter", "RandomPlasmaShadow", "RandomBoxBlur", "RandomCutMixV2"], ()),
    **dict.fromkeys(["ColorJitter", "ColorJiggle"], (0.2, 0.2, 0.2, 0.1)),
    **dict.fromkeys(["RandomCrop", "RandomResizedCrop", "CenterCrop"], ((12, 12),)),
    "RandomAffine": (30, (0.1, 0.1), (0.8, 1.2), 5),
    "RandomRotation": (40,),
    "RandomGaussianBlur": ((3, 3), (0.1, 2.0)),
    "RandomMotionBlur": (3, 35.0, 0.5),
    "Normalize": (0.5, 0.2),
}


def homography():
    return geometry.get_perspective_transform(CORNERS, CORNERS + torch.rand(2, 4, 2) * 4)


def differentiated(operation):
    images = torch.rand(2, 3, 24, 24, requires_grad=True)
    output = operation(images)
    first = output[0] if isinstance(output, tuple) else output
    if first.requires_grad:
        (first * torch.rand(first.shape)).sum().backward()
    return output, images.grad


def augmented(name):
    return getattr(A, name)(*AUGMENTATIONS[name], p=0.8)(torch.rand(4, 3, 24, 24))


def pipeline():
    steps = A.ColorJiggle(0.1, 0.1), A.RandomAffine(20, p=1.0), A.RandomHorizontalFlip(p=1.0)
    sequence = A.AugmentationSequential(*steps, data_keys=["input", "mask", "bbox", "keypoints"])
    outputs = sequence(torch.rand(2, 3, 24, 24), torch.ones(2, 1, 24, 24), CORNERS[:, None] / 2, CORNERS / 3)
    return outputs, sequence.inverse(*outputs), A.auto.RandAugment(2, 10)(torch.rand(2, 3, 24, 24))


JOBS = {name: functools.partial(differentiated, operation) for name, operation in OPERATIONS.items()}
JOBS |= {name: functools.partial(augmented, name) for name in AUGMENTATIONS} | {"pipeline": pipeline}


result = {}
for name, job in JOBS.items():
    if name in os.environ.get("ONLY", name).split():
        torch.manual_seed(0)
        try:
            result[name] = job()
        except Exception:  # the other entries still tell something
            result[name] = {"error": traceback.format_exc()}
