import pytest
from fake_papers import serving
from literature import Literature
from loopback import Loopback


@pytest.fixture
def site(monkeypatch):
    with serving(monkeypatch) as site:
        yield site


@pytest.fixture
def keeper(site, tmp_path):
    return site.keeper(tmp_path)


@pytest.fixture
def literature():
    return Literature()


@pytest.fixture
def server(literature):
    with Loopback(literature) as running:
        yield running
