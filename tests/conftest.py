import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

gc.set_threshold(200_000)  # as the command line does
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# No test may use the developer's own keys, endpoints or workspace.
for variable in list(os.environ):
    if variable.startswith(("OPENAI_", "OPENROUTER_", "PLACEBIAS_", "CENSUS_", "SOCRATA_", "DAGSTER_")):
        del os.environ[variable]

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption(
        "--sequences", type=int, default=2, help="how many sequences the stateful test of `check` tries"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests go to one worker. So do those of a folder that share a slow fixture."""
    for item in items:
        folder, file = item.path.parent.name, item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(folder if folder in ("report", "marts") else file))


def require(is_present, what):
    """Skip a test that needs something optional. CI has everything, so there it fails."""
    if not is_present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is absent")


@pytest.fixture(scope="session")
def shared():
    """The folder of real sample files beside the checkout."""
    require((SHARED / "sample").is_dir(), "../shared")
    return SHARED
