from tests.sources.portals.conftest import portal, waits  # noqa: F401
