import time

import pytest

from tests.tui.driving import audit_of, reviewing
from tests.tui.scenes import shop_findings, shop_repo, shop_story


@pytest.fixture(autouse=True)
def utc(home):
    time.tzset()


@pytest.fixture
def repo(tmp_path):
    return shop_repo(tmp_path)


@pytest.fixture
def story():
    return shop_story()


@pytest.fixture
def shop(story, repo, monkeypatch):
    """Makes a fresh audit of the shop's session each time it is called."""
    monkeypatch.setattr("replay.audit.reporting.run_rules", shop_findings)
    return lambda: audit_of(story, repo)


@pytest.fixture
def screen(shop):
    with reviewing(shop()) as driver:
        yield driver


@pytest.fixture
def steps(screen):
    """The list of steps, at the worst finding."""
    return screen.press("3")
