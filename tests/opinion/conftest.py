import pytest

from tests.support.models import Model, half_done


@pytest.fixture
def model(tmp_path):
    return Model(tmp_path / "bin")


@pytest.fixture
def log():
    return half_done().save()
