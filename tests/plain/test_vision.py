"""The plain translations for torchvision, on files that each test writes."""

from support.cases import case, plain_table

IMPORTS = """\
from vision_samples import picture
import torchvision
import torchvision.transforms as T
from torchvision import datasets
"""
WRITE = """
import pathlib, pickle
from PIL import Image
random = np.random.RandomState(0)
root = pathlib.Path("sets")
for name in ("MNIST", "FashionMNIST"):
    (root / name / "raw").mkdir(parents=True, exist_ok=True)
    for part in ("train", "t10k"):
        images, labels = random.randint(256, size=(3, 28, 28)).astype("uint8"), np.array([4, 0, 7], "uint8")
        for kind, head, data in (("images-idx3", [2051, 3, 28, 28], images), ("labels-idx1", [2049, 3], labels)):
            (root / name / f"raw/{part}-{kind}-ubyte").write_bytes(np.array(head, ">i4").tobytes() + data.tobytes())
for name in ("cat", "ant"):
    (root / "photos" / name).mkdir(parents=True, exist_ok=True)
    Image.fromarray(random.randint(256, size=(4, 5)).astype("uint8")).save(root / "photos" / name / "a.png")
(root / "cifar-10-batches-py").mkdir(exist_ok=True)
for name in ("test_batch", *(f"data_batch_{number}" for number in range(1, 6))):
    batch = {"data": random.randint(256, size=(2, 3072)).astype("uint8"), "labels": [3, 1]}
    (root / "cifar-10-batches-py" / name).write_bytes(pickle.dumps(batch))
(root / "cifar-10-batches-py/batches.meta").write_bytes(pickle.dumps({"label_names": list("abcdefghij")}))
import sys
if "torchvision.datasets.cifar" in sys.modules.copy():
    sys.modules.copy()["torchvision.datasets.cifar"].check_integrity = lambda *args: True
"""
SAVED = "from PIL import Image\ntorchvision.utils.save_image({}, 'grid.png', {})\nnp.array(Image.open('grid.png'))"


def vision(name, code, **options):
    return case(f"torchvision.{name}", IMPORTS + code, **options)


def steps(name, *transforms, **options):
    return vision(f"transforms.{name}", f"T.Compose([{', '.join(transforms)}])(picture())", **options)


def dataset(name, arguments):
    return vision(f"datasets.{name}", f"{WRITE}\ndata = datasets.{name}({arguments})\nlen(data), data[-1]")


test_transforms = plain_table(
    steps("Compose", "T.ToTensor()"),
    steps("ToTensor", "T.ToTensor()"),
    steps("Normalize", "T.ToTensor()", "T.Normalize((0.1, 0.2, 0.3), (0.5, 1, 2), True)"),
    *(steps("Resize", f"T.Resize({size})", "T.ToTensor()") for size in ("5", "(7, 20)")),
    *(steps("CenterCrop", f"T.CenterCrop({size})", "T.ToTensor()") for size in ("4", "(6, 7)")),
    steps("RandomHorizontalFlip", "T.RandomHorizontalFlip(1.0)", "T.ToTensor()", skip_forms=["defaults omitted"]),
    steps("RandomCrop", "T.RandomCrop(8, 2)", "T.ToTensor()", check_values=False),
)

OPTIONS = "transform=T.ToTensor(), target_transform=lambda label: label + 1"
test_data_sets = plain_table(
    *(dataset(name, f"root, False, {OPTIONS}") for name in ("MNIST", "FashionMNIST", "CIFAR10")),
    dataset("ImageFolder", f"root / 'photos', {OPTIONS}"),
    vision("datasets.FakeData", "list(datasets.FakeData(2, (1, 4, 5), 3, T.ToTensor()))", check_values=False),
    vision("utils.save_image", SAVED.format("floats(5, 1, 4, 3, grad=False)", "nrow=2, normalize=True")),
    vision("utils.save_image", SAVED.format("floats(3, 4, 3, grad=False)", "padding=1")),
)
