import time

import pytest

from tests.support.histories import Project


@pytest.fixture(autouse=True)
def utc(home):
    time.tzset()


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(tmp_path / "shop")
    monkeypatch.chdir(project.path)
    return project
