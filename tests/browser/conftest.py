"""One JupyterLab for all browser tests. Without Chromium on the PATH they are skipped."""

import shutil
import tempfile
from pathlib import Path

import pytest
from lab import CHROMIUM_FLAGS, TIMEOUT_MS, WINDOW, Lab, jupyterlab
from sample_chat import write_catalog

from refkeeper_nb import Keeper


@pytest.fixture(scope="session")
def chromium_path():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    return path or pytest.skip("Chromium is not installed")


@pytest.fixture(scope="session")
def lab_server(chromium_path, tmp_path_factory):
    with jupyterlab(tmp_path_factory.mktemp("lab"), tmp_path_factory.mktemp("jupyter")) as server:
        yield server


@pytest.fixture(scope="module")
def browser(chromium_path):
    """Not kept for the whole run: Playwright holds this thread's event loop, which other tests need."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=chromium_path, args=CHROMIUM_FLAGS)
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")
def lab_page(browser, lab_server):
    return Lab.load(browser, lab_server)


@pytest.fixture
def lab(lab_page, lab_server):
    """JupyterLab with nothing open, and an empty `lab.folder`."""
    lab = Lab(lab_page, lab_server, Path(tempfile.mkdtemp(dir=lab_server["root_dir"])))
    yield lab
    lab.close_all()
    lab_page.set_viewport_size(WINDOW)


@pytest.fixture
def keeper(lab):
    """For `lab.folder`, with a catalog that decides the sample chat."""
    write_catalog(lab.folder)
    keeper = Keeper(lab.folder)
    keeper.catalog("catalog.json")
    return keeper
