import pytest

from refkeeper_nb.commands import Keeper


@pytest.fixture
def keeper(server, tmp_path):
    return Keeper(tmp_path, transport=server.transport())
