import pytest
from support.processes import write_project


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project(tmp_path):
    """Writes files into `src`, a repository of its own below the working folder."""

    def write(files):
        (tmp_path / "src/.git").mkdir(parents=True, exist_ok=True)
        return write_project(tmp_path / "src", files)

    return write
