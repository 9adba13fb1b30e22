import gc

import pytest


@pytest.fixture(autouse=True, scope="package")
def _quick_collections():
    """Each run ends by collecting garbage, which would walk all that the suite has imported."""
    gc.freeze()
    yield
    gc.unfreeze()
