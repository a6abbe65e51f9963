import os

import pytest
from support.installing import Target, make_wheel


@pytest.fixture(scope="module", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TORCH2PADDLE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    """A folder that pip's own settings make its only source. It offers torch, which must never be asked for."""
    folder = tmp_path_factory.mktemp("published") / "index"
    make_wheel(folder, "paddlepaddle", "3.3.1", files={"paddle/__init__.py": ""})
    for name in ("torch", "torchvision", "torchaudio", "triton", "nvidia_nccl_cu12", "paddle_shims"):
        (folder / f"{name}-9.0-py3-none-any.whl").write_text("Fetching this fails the run.")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("PIP_")]:
            patch.delenv(name)
        patch.setenv("PIP_CONFIG_FILE", os.devnull)
        patch.setenv("PIP_NO_INDEX", "1")
        patch.setenv("PIP_FIND_LINKS", str(folder))
        yield folder


@pytest.fixture
def target(tmp_path):
    return Target(tmp_path / "target")
