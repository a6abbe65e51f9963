"""`torchvision.datasets`, on small files in each format. Downloads come from a server on the loopback interface."""

import textwrap

import pytest
from support.cases import table
from support.sides import on_paddle
from support.vision_cases import IMPORTS, assert_same_distribution, vision

HELPERS = """\
import gzip, io, os, pathlib, pickle, zipfile
from dataset_files import files, folder, listing, md5, packed, root, trusting
from serving import serving
from torchvision.datasets import folder as folders, utils
def local(value):
    return repr(value).replace(root(), "")
"""
COCO = """
from coco_files import annotations
data = datasets.{}(root(), annotations(), T.PILToTensor())
seen(list(data)), data.ids
"""
STEPS = "T.PILToTensor(), lambda label: label + 1"


def using(name, code, **options):
    return vision(f"datasets.{name}", HELPERS + textwrap.dedent(code).strip("\n"), **options)


def dataset(name, arguments, attributes="", **options):
    code = f"""
        with trusting():
            data = datasets.{name}({arguments})
        seen(list(data)), len(data), [seen(getattr(data, name)) for name in {attributes.split()}]
    """
    return using(name, code, **options)


def helper(name, arguments):
    return using(name, f"local({name.replace('folder.', 'folders.')}({arguments}))")


test_api = table(
    *(
        dataset(name, f"root(), False, {STEPS}, False", "data targets classes class_to_idx train test_labels")
        for name in ("MNIST", "FashionMNIST", "KMNIST")
    ),
    *(using(name, COCO.format(name)) for name in ("CocoDetection", "CocoCaptions")),
    dataset("EMNIST", "root(), 'balanced', train=False", "data targets classes"),
    *(
        dataset(name, f"root(), False, {STEPS}, False", "data targets classes class_to_idx")
        for name in ("CIFAR10", "CIFAR100")
    ),
    dataset("SVHN", f"root(), 'test', {STEPS}, False", "data labels"),
    dataset("STL10", f"root(), 'train+unlabeled', 1, {STEPS}, False", "data labels classes"),
    dataset("Flowers102", f"root(), 'val', {STEPS}, False", "_labels"),
    dataset("VOCDetection", "root(), '2007', 'test', False, T.PILToTensor()", skip_forms=["defaults omitted"]),
    dataset(
        "VOCSegmentation", "root(), '2007', 'test', transforms=lambda a, b: (b, a)", skip_forms=["defaults omitted"]
    ),
    dataset("ImageFolder", f"root() + '/photos', {STEPS}", "classes class_to_idx targets extensions"),
    dataset(
        "ImageFolder",
        "pathlib.Path(root(), 'photos'), is_valid_file=lambda path: path.endswith('z.png'), allow_empty=True",
        forms=False,
    ),
    dataset("DatasetFolder", "root() + '/photos', os.path.basename, ('.txt', '.png')", "targets"),
    using(
        "FakeData",
        """
        data = datasets.FakeData(3, (1, 4, 5), 7, T.ToTensor(), lambda label: label.long() + 7, 2)
        same = torch.equal(data[1][0], data[1][0]), torch.equal(data[1][0], data[2][0])
        len(data), data[0][0].shape, same, [type(label) is int and 7 <= label < 14 for _, label in data]
        """,
        skip_forms=["defaults omitted"],
    ),
    using(
        "VisionDataset",
        """
        class Own(datasets.VisionDataset):
            def __len__(self):
                return 2
        data = datasets.VisionDataset("~/x", None, T.ToTensor(), abs)
        data.root, repr(Own("here", transform=T.ToTensor())), isinstance(data, torch.utils.data.Dataset)
        """,
    ),
    using("vision.StandardTransform", "datasets.vision.StandardTransform(abs, str)(-1, 2)"),
    using(
        "MNIST",
        """
        data = datasets.MNIST(root(), transform=T.Compose([T.Resize(8), T.ToTensor()]))
        data.data, data.targets = data.data[1:], data.targets[1:].tolist()
        list(torch.utils.data.DataLoader(pickle.loads(pickle.dumps(data)), 2, num_workers=1)), local(data)
        """,
        forms=False,
    ),
    using(
        "MNIST",
        """
        os.makedirs((home := folder()) + "/MNIST/processed")
        for count, name in enumerate(["training.pt", "test.pt"], 2):
            torch.save((octets(count, 28, 28), ints(count)), f"{home}/MNIST/processed/{name}")
        seen(list(datasets.MNIST(home, train=False)))
        """,
        forms=False,
    ),
    using("mnist.read_image_file", "datasets.mnist.read_image_file(root() + '/MNIST/raw/t10k-images-idx3-ubyte')"),
    using("mnist.read_label_file", "datasets.mnist.read_label_file(root() + '/MNIST/raw/t10k-labels-idx1-ubyte')"),
    using("folder.IMG_EXTENSIONS", "folders.IMG_EXTENSIONS"),
    helper("folder.has_file_allowed_extension", "'a.JPG', ['.jpg']"),
    helper("folder.is_image_file", "'a.webp'"),
    helper("folder.find_classes", "root() + '/photos'"),
    helper("folder.make_dataset", "root() + '/photos', {'dog': 5, 'bird': 1}, '.png', None, True"),
    *(
        using(f"folder.{name}_loader", f"seen(folders.{name}_loader(root() + '/photos/dog/b.png'))")
        for name in ("pil", "default")
    ),
    helper("utils.calculate_md5", "root() + '/photos/stray.png', 7"),
    helper("utils.check_md5", "root() + '/photos/cat/notes.txt', md5(b'text')"),
    helper("utils.check_integrity", "root() + '/photos/cat/notes.txt', md5(b'other')"),
    helper("utils.list_dir", "root() + '/photos/dog', True"),
    helper("utils.list_files", "root() + '/photos/dog', '.png', True"),
    helper("utils.verify_str_arg", "'a', 'split', ('a', 'b')"),
    *(
        using(name, f"datasets.{name}({arguments})", expect_error=True)
        for name, arguments in (
            ("ImageFolder", "root() + '/bare'"),
            ("ImageFolder", "folder()"),
            ("MNIST", "folder()"),
            ("CIFAR10", "folder()"),
            ("SVHN", "root(), 'val'"),
            ("VOCDetection", "root(), '2012', 'test'"),
        )
    ),
)

test_downloads = table(
    using(
        "MNIST",
        """
        served = {name[10:] + ".gz": gzip.compress(data) for name, data in files().items() if name.startswith("MNIST")}
        with serving(served) as (address, requests):
            class Local(datasets.MNIST):
                mirrors = [f"{address}/absent/", f"{address}/"]
                resources = [(name, md5(data)) for name, data in served.items()]
            data = Local(home := folder(), download=True)
            requests.clear()
            Local(home, download=True)
        seen(list(data)), list(listing(home)), requests
        """,
        forms=False,
    ),
    *(
        using(
            name,
            f"""
            archive = packed({{name: data for name, data in files().items() if name.startswith({prefix!r})}})
            with serving({{"set.tar.gz": archive}}) as (address, _), trusting():
                class Local(datasets.{name}):
                    url, tgz_md5 = address + "/set.tar.gz", md5(archive)
                data = Local(home := folder(), download=True)
            seen(data[0]), list(listing(home))
            """,
            forms=False,
        )
        for name, prefix in (("CIFAR10", "cifar-10-"), ("STL10", "stl10"))
    ),
    using(
        "utils.download_url",
        """
        home = folder()
        with serving({"a.bin": b"data"}) as (address, _):
            utils.download_url(address + "/a.bin", home, "b.bin", md5(b"data"))
        listing(home)
        """,
    ),
    using(
        "utils.download_and_extract_archive",
        """
        home = folder()
        with serving({"a.tgz": packed({"x/y.txt": b"data"})}) as (address, _):
            utils.download_and_extract_archive(address + "/a.tgz", home, home + "/out", "b.tgz", None, True)
        list(listing(home))
        """,
    ),
    using(
        "utils.extract_archive",
        """
        home = folder()
        with zipfile.ZipFile(home + "/a.zip", "w") as archive:
            archive.writestr("x/y.txt", "data")
        utils.extract_archive(home + "/a.zip", home + "/out", True).replace(home, ""), list(listing(home))
        """,
    ),
)


def test_fake_labels_are_uniform():
    assert_same_distribution("np.array([[label] for _, label in datasets.FakeData(300, (1, 2, 2), 5)])")


@pytest.mark.parametrize(
    ("file", "content", "call"),
    [
        ("MNIST/raw/train-images-idx3-ubyte", "data[:-5]", "datasets.MNIST(home)"),
        ("MNIST/raw/train-labels-idx1-ubyte", "b'<html>'", "datasets.MNIST(home)"),
        ("cifar-10-batches-py/data_batch_2", "data[:99]", "datasets.CIFAR10(home)"),
        (
            "cifar-10-batches-py/data_batch_2",
            "pickle.dumps({'data': os.getcwd, 'labels': []})",
            "datasets.CIFAR10(home)",
        ),
        ("train_32x32.mat", "data[:200]", "datasets.SVHN(home)"),
        ("stl10_binary/train_X.bin", "data[:-5]", "datasets.STL10(home)"),
        ("photos/cat/z.png", "data[:90]", "datasets.ImageFolder(home + '/photos')[0]"),
        ("VOCdevkit/VOC2007/Annotations/2.xml", "data[:-5]", "datasets.VOCDetection(home, '2007', 'test')[0]"),
        ("a.tar.gz", "packed({'a': bytes(range(256)) * 9})[:99]", "utils.extract_archive(path)"),
        ("a.tar.gz", "packed({'../a': b''})", "utils.extract_archive(path, home + '/out')"),
    ],
)
def test_a_damaged_file_is_named_and_kept(file, content, call):
    code = f"""
home = folder({file[:5]!r})
path, data = pathlib.Path(home, {file!r}), files().get({file!r})
path.write_bytes({content})
before = listing(home)
try:
    {call}
except (RuntimeError, OSError) as error:
    message = str(error)
str(path) in message, listing(home) == before
"""
    assert on_paddle(IMPORTS + HELPERS + code) == (True, True)


def test_a_download_with_another_checksum_replaces_nothing():
    code = """
home = folder()
pathlib.Path(home, "a.bin").write_bytes(b"old")
with serving({"a.bin": b"wrong"}) as (address, _):
    try:
        utils.download_url(address + "/a.bin", home, md5=md5(b"right"))
    except RuntimeError as error:
        message = str(error)
"MD5" in message, listing(home) == {"a.bin": md5(b"old")}
"""
    assert on_paddle(IMPORTS + HELPERS + code) == (True, True)


def test_a_cifar_batch_with_another_checksum_is_read_with_a_warning():
    code = """
import warnings
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    data = datasets.CIFAR100(root(), train=False)
len(data), [str(warning.message).split()[0].replace(root(), "") for warning in caught if "MD5" in str(warning.message)]
"""
    assert on_paddle(IMPORTS + HELPERS + code) == (2, ["/cifar-100-python/test", "/cifar-100-python/meta"])
