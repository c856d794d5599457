import os
import shutil
from pathlib import Path

import pytest

from tests.browser.lab import Lab, chromium, jupyterlab, launched

OURS = ("wod", "anywidget", "blob:", "outside:")


@pytest.fixture(scope="session")
def browser():
    if chromium() is None:
        pytest.skip("no Chromium on PATH: install it, or set WODMAGIC_CHROMIUM to a browser's path")
    with launched() as browser:
        yield browser


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(autouse=True)
def no_saved_play(folder):
    """The tests share a folder, where a party would go on from the last test's play."""
    shutil.rmtree(folder / "wodmagic-parties", ignore_errors=True)


@pytest.fixture(scope="session")
def server(browser, folder):
    with jupyterlab(folder) as server:
        yield server


@pytest.fixture
def errors():
    """Collects a page's errors. JupyterLab logs some of its own, such as for a widget whose kernel is gone."""
    collected = []
    yield collected
    assert [error for error in collected if any(word in error for word in OURS)] == []


@pytest.fixture
def lab(browser, server, folder, errors):
    lab = Lab(browser, server, folder, permissions=["clipboard-read", "clipboard-write"])
    yield lab
    lab.close()
    errors += lab.errors


@pytest.fixture
def shoot():
    """With WODMAGIC_SCREENSHOTS set to a folder, saves a picture there to look at."""

    def shoot(subject, name):
        if place := os.environ.get("WODMAGIC_SCREENSHOTS"):
            subject.screenshot(path=Path(place) / f"{name}.png")

    return shoot
