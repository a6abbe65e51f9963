"""Data sets in the folders and formats of torchvision, and saving images."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor


class _Images(paddle.io.Dataset):
    """Images and their classes. `read` gives the pair at an index."""

    def __init__(self, size: int, transform: Any, target_transform: Any) -> None:
        self.size, self.transform, self.target_transform = size, transform, target_transform

    def __len__(self) -> int:
        return self.size

    def __getitem__(self, index: int) -> tuple[Any, Any]:
        image, target = self.read(range(self.size)[index])
        image = self.transform(image) if self.transform else image
        return image, self.target_transform(target) if self.target_transform else target


class _Arrays(_Images):
    """A data set that is held in memory."""

    def __init__(self, data: Any, targets: Any, transform: Any, target_transform: Any) -> None:
        super().__init__(len(data), transform, target_transform)
        self.data, self.targets = data, targets

    def read(self, index: int) -> tuple[Any, int]:
        from PIL import Image

        return Image.fromarray(self.data[index]), int(self.targets[index])


def _mnist(
    root: Any,
    train: bool = True,
    transform: Any = None,
    target_transform: Any = None,
    download: bool = False,
    name: str = "MNIST",
) -> _Arrays:
    """Reads the IDX files under `root`. Without them, `download` takes the copy that Paddle keeps."""
    from pathlib import Path

    import numpy as np

    start = Path(root, name, "raw", "train" if train else "t10k").expanduser()
    if download and not Path(f"{start}-images-idx3-ubyte").exists():
        own = getattr(paddle.vision.datasets, name)
        start.parent.mkdir(parents=True, exist_ok=True)
        for mode, prefix in (("train", "train"), ("test", "t10k")):
            data = own(mode=mode)
            for suffix, rows, sizes in (("images-idx3", data.images, [28, 28]), ("labels-idx1", data.labels, [])):
                header = np.array([2049 + len(sizes), len(rows), *sizes], ">i4").tobytes()
                start.with_name(f"{prefix}-{suffix}-ubyte").write_bytes(header + np.array(rows, "uint8").tobytes())
    images = np.fromfile(f"{start}-images-idx3-ubyte", "uint8", offset=16).reshape(-1, 28, 28)
    return _Arrays(images, np.fromfile(f"{start}-labels-idx1-ubyte", "uint8", offset=8), transform, target_transform)


def _cifar10(
    root: Any, train: bool = True, transform: Any = None, target_transform: Any = None, download: bool = False
) -> _Arrays:
    """Reads the batches under `root`. Without them, `download` takes the copy that Paddle keeps."""
    import pickle
    import tarfile
    from pathlib import Path

    import numpy as np

    folder = Path(root, "cifar-10-batches-py").expanduser()
    if download and not folder.exists():
        with tarfile.open(paddle.vision.datasets.Cifar10(mode="test").data_file) as archive:
            archive.extractall(folder.parent, filter="data")
    names = [f"data_batch_{number}" for number in range(1, 6)] if train else ["test_batch"]
    batches = [pickle.loads((folder / name).read_bytes(), encoding="latin1") for name in names]
    images = np.concatenate([batch["data"] for batch in batches]).reshape(-1, 3, 32, 32).transpose(0, 2, 3, 1)
    return _Arrays(images, [label for batch in batches for label in batch["labels"]], transform, target_transform)


class _ImageFolder(_Images):
    """Each folder under `root` holds the images of one class."""

    def __init__(self, root: Any, transform: Any = None, target_transform: Any = None) -> None:
        found = paddle.vision.datasets.DatasetFolder(str(root))
        super().__init__(len(found), transform, target_transform)
        self.classes, self.class_to_idx, self.targets = found.classes, found.class_to_idx, found.targets
        self.samples = self.imgs = found.samples

    def read(self, index: int) -> tuple[Any, int]:
        from PIL import Image

        path, target = self.samples[index]
        with Image.open(path) as image:
            return image.convert("RGB"), target


class _FakeData(_Images):
    """Random images, the same for an index each time."""

    def __init__(
        self,
        size: int = 1000,
        image_size: Any = (3, 224, 224),
        num_classes: int = 10,
        transform: Any = None,
        target_transform: Any = None,
        random_offset: int = 0,
    ) -> None:
        super().__init__(size, transform, target_transform)
        self.image_size, self.num_classes, self.random_offset = image_size, num_classes, random_offset

    def read(self, index: int) -> tuple[Any, int]:
        import numpy as np
        from PIL import Image

        random = np.random.default_rng(index + self.random_offset)
        pixels = random.integers(256, size=self.image_size, dtype="uint8").transpose(1, 2, 0)
        image = Image.fromarray(pixels[..., 0] if self.image_size[0] == 1 else pixels)
        return image, int(random.integers(self.num_classes))


def _save_image(
    tensor: Tensor, fp: Any, format: str | None = None, nrow: int = 8, padding: int = 2, normalize: bool = False
) -> None:
    """Save an image, or a batch of them as a grid with `nrow` in each row."""
    import numpy as np
    from PIL import Image

    images = (paddle.stack(tensor) if isinstance(tensor, list) else tensor).astype("float32").numpy()
    images = images.reshape((1,) * (4 - images.ndim) + images.shape)
    if normalize:
        images = (images - images.min()) / max(images.max() - images.min(), 1e-5)
    count, _, height, width = images.shape
    columns, padding = min(nrow, count), padding * (count > 1)
    grid = np.zeros((3, -(-count // columns) * (height + padding) + padding, columns * (width + padding) + padding))
    for index, image in enumerate(images):
        top, left = index // columns * (height + padding) + padding, index % columns * (width + padding) + padding
        grid[:, top : top + height, left : left + width] = image
    Image.fromarray((grid * 255 + 0.5).clip(0, 255).astype("uint8").transpose(1, 2, 0)).save(fp, format)
