import pytest

from tests.support.signoffs import Shop, make_key


@pytest.fixture
def shop(tmp_path):
    return Shop(tmp_path / "shop")


@pytest.fixture
def first():
    return make_key("first")


@pytest.fixture
def second():
    return make_key("second")
