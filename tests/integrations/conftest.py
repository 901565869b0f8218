import shlex
import socket
from contextlib import ExitStack

import pytest
from fake_registries import FakeRegistries
from fake_zotero import sample
from loopback import Loopback
from scenario import ALL

from refkeeper_nb import Keeper
from refkeeper_nb.ui.cli import main


@pytest.fixture(autouse=True)
def closed_port(monkeypatch):
    """An address of our own at which nothing listens. It also keeps every test away from a real Zotero."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        monkeypatch.setenv("ZOTERO_URL", url)
        yield url


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda handler: servers.enter_context(Loopback(handler))


@pytest.fixture
def release():
    return 9


@pytest.fixture
def zotero(release, serve, tmp_path, monkeypatch):
    fake = sample(release, tmp_path)
    fake.server = serve(fake)
    monkeypatch.setenv("ZOTERO_URL", fake.server.url)
    return fake


@pytest.fixture
def keeper(tmp_path):
    (tmp_path / "project").mkdir()
    return Keeper(tmp_path / "project", transport=FakeRegistries(ALL))


@pytest.fixture
def cli(keeper, monkeypatch, capsys):
    """Runs a command line, and gives its exit code and all that it printed."""
    monkeypatch.chdir(keeper.folder)
    return lambda line: (main(shlex.split(line)), "".join(capsys.readouterr()))
