import pytest

from tests.report import warehouses
from tests.report.warehouses import Report


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    return Report(warehouses.full(), tmp_path_factory.mktemp("full"))


@pytest.fixture(scope="session")
def bare(tmp_path_factory):
    return Report(warehouses.bare(), tmp_path_factory.mktemp("bare"))


@pytest.fixture(scope="session")
def flood(tmp_path_factory):
    return Report(warehouses.flood(), tmp_path_factory.mktemp("flood"))


@pytest.fixture(scope="session")
def patchy(tmp_path_factory):
    return Report(warehouses.patchy(), tmp_path_factory.mktemp("patchy"))


@pytest.fixture(scope="session")
def steering_only(tmp_path_factory):
    return Report(warehouses.steering_only(), tmp_path_factory.mktemp("steering_only"))
