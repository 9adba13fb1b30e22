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
