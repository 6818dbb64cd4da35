"""A studio for a temporary folder: as a hub alone, which is quick, or as the real command."""

import pytest

from ruleplay.studio.services import studio_hub
from tests.studio.helpers import KEY, Page, Studio


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "games").mkdir()
    return tmp_path / "games"


@pytest.fixture
def hub(folder):
    return studio_hub(folder, KEY, shared_at="http://127.0.0.1:1")


@pytest.fixture
def desk(hub):
    """A page that has shown the desk's key."""
    page = Page.at(hub).hello(KEY)
    yield page
    page.close()


@pytest.fixture
def studio(folder, tmp_path):
    """It is shared, though only on the loopback, so seats have links."""
    running = Studio(folder, tmp_path / "home", "--share", "--address", "127.0.0.1")
    yield running
    running.kill()
