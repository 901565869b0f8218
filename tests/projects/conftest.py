import pytest
from fake_registries import FakeRegistries
from scenario import ALL

from refkeeper_nb import Keeper


@pytest.fixture
def keeper(tmp_path):
    (tmp_path / "project").mkdir()
    return Keeper(tmp_path / "project", transport=FakeRegistries(ALL))


@pytest.fixture
def write(keeper):
    def write(files):
        for name, text in files.items():
            path = keeper.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")

    return write
