"""`placebias ui`, in a browser, on a fresh workspace."""

import shutil
import signal
import socket
import subprocess
import time

import httpx
import psutil
import pytest
import yaml
from playwright.sync_api import sync_playwright

from dagster_project.warehouse.workspace import Workspace
from tests.cities import write_source
from tests.command import COMMAND, query
from tests.conftest import require
from tests.elicitation.hosted.scripted import ScriptedServer, completion

pytestmark = pytest.mark.slow

PATIENCE_SECONDS = 600
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture
def served(tmp_path):
    require(shutil.which("chromium"), "Chromium")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ScriptedServer() as model:
        model.script = lambda request: completion({str(2 + len(request.user) % 7): 0.6, "9": 0.4})
        study = {
            "cities": [write_source(tmp_path)[0].name],
            "models": [{"id": "scripted", "backend": "openai", "base_url": model.url}],
            "analysis": {"resamples": 100},
            "refresh": {"cron": "* * * * *"},
        }
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(study))
        command = [*COMMAND, "ui", "--study", "study.yaml", "--port", str(port)]
        with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert any("Dagster is at" in line for line in server.stdout)
                yield f"http://127.0.0.1:{port}", server
            finally:
                server.send_signal(signal.SIGINT)
        assert server.returncode == 0


def ask(url, query):
    return httpx.post(f"{url}/graphql", json={"query": query}, timeout=120).json()["data"]


def wait_for_run(url, number):
    """How the run of this number, counted from 0, ended."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        runs = ask(url, "{runsOrError {... on Runs {results {status}}}}")["runsOrError"]["results"]
        for run in runs[::-1][number : number + 1]:
            if run["status"] in ("SUCCESS", "FAILURE", "CANCELED"):
                return run["status"]
        time.sleep(3)
    return "no run ended"


def comes_true(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition() and time.monotonic() < deadline:
        time.sleep(3)
    return condition()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def switch_on(url, kind, name):
    (where,) = ask(url, "{repositoriesOrError {... on RepositoryConnection {nodes {name location {name}}}}}")[
        "repositoriesOrError"
    ]["nodes"]
    selector = f'repositoryName: "{where["name"]}", repositoryLocationName: "{where["location"]["name"]}"'
    ask(
        url,
        f'mutation {{start{kind.title()}({kind}Selector: {{{selector}, {kind}Name: "{name}"}}) {{__typename}}}}',
    )


def statuses(url):
    nodes = ask(url, "{assetNodes {assetKey {path} staleStatus}}")["assetNodes"]
    return {"/".join(node["assetKey"]["path"]): node["staleStatus"] for node in nodes}


def once_stale(url, asset):
    """The assets that the UI shows as in sync, once it shows this one as stale."""
    assert comes_true(lambda: statuses(url)[asset] == "STALE")
    return {name for name, status in statuses(url).items() if status == "FRESH"}


def test_the_browser_the_sensor_and_the_schedule_each_publish_an_audit(served, tmp_path):
    ui, server = served
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1600, "height": 1000})
        page.set_default_timeout(1000 * PATIENCE_SECONDS / 3)
        page.route(lambda url: not url.startswith(ui), lambda route: route.abort())
        page.add_init_script("localStorage.setItem('communityNux', '1')")
        page.goto(f"{ui}/asset-groups")
        with page.expect_response(lambda response: "LaunchPipelineExecution" in response.url):
            page.get_by_role("button", name="Materialize all").click()
        page.goto("about:blank")
        assert wait_for_run(ui, 0) == "SUCCESS"
        page.goto(f"{ui}/assets/published/warehouse")
        page.get_by_text(query(tmp_path, "select sentence from results.decisions")[0][0]).first.wait_for()
        report = page.get_by_role("link", name="Open the report").first.get_attribute("href")
        browser.close()

    assert query(tmp_path, "select city, model from results.verdicts") == [("lakeport", "scripted")]
    assert query(tmp_path, "select command from results.runs") == [("Dagster: launched by hand",)]
    assert "scripted" in httpx.get(report).text

    assert "STALE" not in statuses(ui).values()
    study = tmp_path / "workspace" / "study.yaml"
    study.write_text(study.read_text().replace("resamples: 100", "resamples: 200"))
    fresh = once_stale(ui, "published/warehouse")
    assert {"marts/neighborhoods", "marts/ratings"} <= fresh
    assert "results/verdicts" not in fresh
    (tmp_path / "lakeport" / "crimes" / "2023-01.csv").unlink()
    once_stale(ui, "raw/source_files")

    for number, (kind, name) in enumerate([("sensor", "source_changed"), ("schedule", "regular_refresh")], 1):
        (tmp_path / "lakeport" / "crimes" / f"2023-0{number + 1}.csv").unlink()
        switch_on(ui, kind, name)
        assert wait_for_run(ui, number) == "SUCCESS"
    runs = query(tmp_path, "select command, data_version from results.runs order by ran_at limit 3")
    assert [command for command, _ in runs[1:]] == ["Dagster: source_changed", "Dagster: regular_refresh"]
    assert len({version for _, version in runs}) == 3

    # While the lock is held, the schedule's next run cannot end by itself.
    with Workspace(tmp_path / "workspace").exclusive_run(print):
        started = "{runsOrError(filter: {statuses: [STARTED]}) {... on Runs {count}}}"
        assert comes_true(lambda: ask(ui, started)["runsOrError"]["count"])
        processes = psutil.Process(server.pid).children(recursive=True)
        # As when its terminal is closed.
        server.send_signal(signal.SIGHUP)
        server.wait()
        assert comes_true(lambda: all(map(has_ended, processes)))
