import shutil

import pytest
from fake_registries import FakeRegistries
from scenario import ALL

from refkeeper_nb import Keeper, settings


@pytest.fixture
def registries():
    return FakeRegistries(ALL)


@pytest.fixture
def keeper(tmp_path, registries):
    (tmp_path / "project").mkdir()
    return Keeper(tmp_path / "project", transport=registries)


@pytest.fixture
def network(registries):
    """Switch the network on or off, with nothing remembered from before."""

    def switch(on):
        registries.down = set() if on else {""}
        shutil.rmtree(settings.cache_folder(), ignore_errors=True)

    return switch
