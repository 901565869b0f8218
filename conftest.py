"""Keeps every test and notebook away from the user's settings and from the network, unless asked for."""

import os

import pytest

from refkeeper_nb import settings

DEAD_PROXY = "http://127.0.0.1:9"


def is_live(config):
    """Only `pytest -m live` may reach the registries, with the user's own settings and turns."""
    return config.option.markexpr == "live"


def pytest_collection_modifyitems(config, items):
    if not is_live(config):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("live")])
        items[:] = [item for item in items if not item.get_closest_marker("live")]


def isolated_environment(home):
    proxies = dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"), DEAD_PROXY)
    direct = dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1,localhost,::1")
    folders = {"XDG_CACHE_HOME": str(home / "cache"), "XDG_CONFIG_HOME": str(home / "config")}
    return proxies | direct | folders | dict.fromkeys(settings.NAMES, "") | {"ZOTERO_URL": DEAD_PROXY}


@pytest.hookimpl(trylast=True)
def pytest_sessionstart(session):
    """Fixtures do not reach the kernels that nbval starts, so the whole run is isolated too."""
    if not is_live(session.config):
        os.environ.update(isolated_environment(session.config._tmp_path_factory.mktemp("home")))


@pytest.fixture(autouse=True)
def own_home(request, tmp_path_factory, monkeypatch):
    if is_live(request.config):
        return
    for name, value in isolated_environment(tmp_path_factory.mktemp("home")).items():
        monkeypatch.setenv(name, value)
