from tests.sources.portals.conftest import waits  # noqa: F401
