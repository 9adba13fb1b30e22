import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import require
from tests.report import long_replies, warehouses
from tests.report.warehouses import Report

QUIET = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
)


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


@pytest.fixture(scope="session")
def wordy(tmp_path_factory):
    return Report(long_replies.tables(), tmp_path_factory.mktemp("wordy"))


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def visit(browser):
    """Opens a page. Any error, dialog, or request for anything but the page itself fails the test."""
    pages, faults = [], []

    def open_page(path, width=1200, query="", **options):
        page = browser.new_page(viewport={"width": width, "height": 900}, offline=True, **options)
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda message: faults.append(message.text))
        page.on("request", lambda r: r.url.startswith(("data:", path.as_uri())) or faults.append(r.url))
        page.goto(path.as_uri() + query)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []
