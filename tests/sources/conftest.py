import shutil

import pytest

from dagster_project.sources.ingest import ingest
from dagster_project.study.cities import load_city
from tests import cities
from tests.sources.raw_layer import contents


@pytest.fixture
def lakeport(tmp_path):
    """The city, and its folder of valid files."""
    city = load_city(cities.write_city(cities.lakeport(), tmp_path / "source")).select()
    return city, city.source


@pytest.fixture
def raw_dir(tmp_path):
    return tmp_path / "raw"


@pytest.fixture(scope="session")
def first_ingest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ingested")
    city = load_city(cities.write_city(cities.lakeport(), folder)).select()
    ingest([(city, city.source)], folder / "raw")
    return folder / "raw"


@pytest.fixture
def ingested(first_ingest, raw_dir):
    """The contents of `raw_dir`, which holds Lakeport."""
    return contents(shutil.copytree(first_ingest, raw_dir))
