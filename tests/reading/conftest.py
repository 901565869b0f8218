import pytest
from fake_papers import serving


@pytest.fixture
def site(monkeypatch):
    with serving(monkeypatch) as site:
        yield site


@pytest.fixture
def keeper(site, tmp_path):
    return site.keeper(tmp_path)
