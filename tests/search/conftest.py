import pytest
from literature import Literature
from loopback import Loopback

from refkeeper_nb.commands import Keeper


@pytest.fixture
def literature():
    return Literature()


@pytest.fixture
def server(literature):
    with Loopback(literature) as running:
        yield running


@pytest.fixture
def keeper(server, tmp_path):
    return Keeper(tmp_path, transport=server.transport())
