import pytest

from dagster_project.core.web import client
from tests.sources.portals.fake_portal import FakePortal


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses that the client would have made. No test sleeps, or sends a developer's own keys."""
    pauses = []
    monkeypatch.setattr(client, "sleep", pauses.append)
    monkeypatch.delenv("CENSUS_API_KEY", raising=False)
    monkeypatch.delenv("SOCRATA_APP_TOKEN", raising=False)
    return pauses


@pytest.fixture
def portal():
    with FakePortal() as server:
        yield server
