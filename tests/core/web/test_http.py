import gzip
import logging
import socket
import traceback
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dagster_project.core.errors import ServiceError
from dagster_project.core.web.client import HttpClient
from dagster_project.core.web.replies import read_json, retry_after
from dagster_project.core.web.settings import HttpSettings
from tests.sources.portals.server import Reply, Server, as_file, as_json, as_page, cut_short

CONTENT = bytes(range(256)) * 100


def read(response):
    return read_json(response, dict)


@pytest.fixture
def server():
    with Server() as server:
        server.routes = {"/data": lambda _: as_json({"a": 1}), "/file": lambda one: as_file(one, CONTENT)}
        yield server


def ask(server, settings=None, **options):
    with HttpClient("Portal", HttpSettings(**settings or {}), **options) as client:
        return client.get(f"{server.url}/data", read)


def download(server, target, **settings):
    with HttpClient("Portal", HttpSettings(**settings)) as client:
        client.download(f"{server.url}/file", target)
    return target.read_bytes()


@pytest.mark.parametrize(
    "fault",
    [Reply(202), Reply(429), Reply(500), Reply(503), as_page("Maintenance"), Reply(200, b'{"a"'), cut_short],
)
def test_a_passing_fault_is_retried_with_growing_pauses(server, waits, fault):
    server.fail("/data", fault, times=3)
    assert ask(server) == {"a": 1}
    assert len(waits) == 3
    assert 1 <= waits[0] < waits[1] < waits[2] <= 5


def test_a_service_that_is_preparing_its_answer_is_given_minutes_but_not_forever(server, waits):
    server.fail("/data", Reply(202), times=25)
    assert ask(server) == {"a": 1}
    assert (max(waits), sum(waits) > 600) == (30, True)
    server.fail("/data", Reply(202), times=99)
    with pytest.raises(ServiceError, match="still preparing the data, after 31 attempts"):
        ask(server)


def test_retry_after_is_obeyed(server, waits):
    server.fail("/data", Reply(429, headers={"Retry-After": "42"}))
    assert ask(server) == {"a": 1}
    assert waits == [42]


def test_a_wait_beyond_our_patience_is_reported_and_not_cut_short(server, waits):
    server.fail("/data", Reply(429, headers={"Retry-After": "86400"}))
    with pytest.raises(ServiceError, match="wait of 86,400 seconds"):
        ask(server)
    assert (waits, len(server.requests)) == ([], 1)


def test_retry_after_may_be_a_date():
    now = datetime.now(UTC)
    assert 86_000 < retry_after(format_datetime(now + timedelta(days=1), usegmt=True)) <= 86_400
    assert retry_after(format_datetime(now - timedelta(days=1), usegmt=True)) == 0


@given(st.text() | st.sampled_from(["-1", "nan", "inf", "1e9", "²", "."]))
def test_any_retry_after_is_a_wait_or_nothing(header):
    wait = retry_after(header)
    assert wait is None or 0 <= wait < float("inf")


def test_retries_end_with_the_cause(server):
    server.fail("/data", Reply(503), times=99)
    with pytest.raises(ServiceError, match=r"Portal \(http://127.*/data\): HTTP 503, after 3 attempts"):
        ask(server, {"retries": 2})
    assert len(server.requests) == 3


def test_a_refusal_is_quoted_and_not_retried(server):
    server.fail("/data", as_json({"error": True, "message": "No such column: kind"}, 400), times=99)
    with pytest.raises(ServiceError, match="HTTP 400, No such column: kind"):
        ask(server)
    assert len(server.requests) == 1


def test_a_server_that_never_answers_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        client = HttpClient("Portal", HttpSettings(timeout_seconds=0.02), impatient=True)
        with client, pytest.raises(ServiceError, match="no answer in time, after 2 attempts"):
            client.get(url, read)


def test_a_proxy_setting_that_cannot_work_is_named(server, monkeypatch):
    monkeypatch.delenv("no_proxy", raising=False)
    monkeypatch.delenv("NO_PROXY", raising=False)
    monkeypatch.setenv("all_proxy", server.url.replace("http://", "gopher://me:hunter2@"))
    with pytest.raises(ServiceError, match="Check HTTPS_PROXY") as failure:
        ask(server)
    assert "hunter2" not in str(failure.value)


def test_requests_are_paced(server, waits, monkeypatch):
    monkeypatch.setattr("dagster_project.core.web.client.monotonic", lambda: 100.0)
    with HttpClient("Portal", HttpSettings(), interval=0.5) as client:
        for _ in range(3):
            client.get(f"{server.url}/data", read)
    assert waits == [0.5, 0.5]


def test_a_token_does_not_follow_a_redirect_to_another_server(server):
    with Server() as other:
        other.routes["/data"] = lambda _: as_json({"a": 2})
        server.fail("/data", Reply(302, headers={"Location": f"{other.url}/data"}))
        assert ask(server, token=("X-App-Token", "s3cret")) == {"a": 2}
    assert server.requests[0].headers["x-app-token"] == "s3cret"
    assert "x-app-token" not in other.requests[0].headers


def test_a_secret_that_the_service_repeats_reaches_no_message_or_log(server, caplog):
    caplog.set_level(logging.DEBUG)
    secret = "s3/cret"
    server.fail("/data", as_json({"message": f"bad key {secret} in s3%2Fcret"}, 400))
    with (
        HttpClient("Portal", HttpSettings(), secrets=[secret]) as client,
        pytest.raises(ServiceError) as failure,
    ):
        client.get(f"{server.url}/data", read, {"key": secret})
    assert "cret" not in str(failure.value) + caplog.text
    assert "s3" not in "".join(traceback.format_exception_only(failure.value))
    assert failure.value.__context__ is None
    ask(server)
    assert "/data" in caplog.text, "requests without a secret are still logged"


def test_a_cut_download_goes_on_where_it_stopped(server, tmp_path):
    server.fail("/file", cut_short, times=2)
    assert download(server, tmp_path / "file") == CONTENT
    assert [one.headers.get("range") for one in server.requests] == [None, "bytes=12800-", "bytes=19200-"]
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.parametrize("later", [CONTENT, CONTENT[::-1], b"short"], ids=["same", "changed", "shrunk"])
def test_the_next_run_resumes_only_the_same_file(server, tmp_path, later):
    server.fail("/file", cut_short)
    with pytest.raises(ServiceError, match="connection broke"):
        download(server, tmp_path / "file", retries=0)
    server.routes["/file"] = lambda request: as_file(request, later)
    assert download(server, tmp_path / "file") == later
    assert server.requests[-1].headers["range"] == "bytes=12800-"


def test_a_kill_after_the_last_byte_starts_the_download_again(server, tmp_path):
    def killed(label, done, total):
        if done == total:
            raise KeyboardInterrupt

    with HttpClient("Portal", HttpSettings()) as client, pytest.raises(KeyboardInterrupt):
        client.download(f"{server.url}/file", tmp_path / "file", killed)
    assert download(server, tmp_path / "file") == CONTENT


def test_a_compressed_transfer_is_never_resumed(server, tmp_path):
    server.routes["/file"] = lambda _: Reply(
        200, gzip.compress(CONTENT), {"Content-Encoding": "gzip", "ETag": '"1"'}
    )
    server.fail("/file", cut_short)
    assert download(server, tmp_path / "file") == CONTENT
    assert "range" not in server.requests[1].headers


def test_a_web_page_or_an_oversized_file_is_not_the_download(server, tmp_path, monkeypatch):
    server.fail("/file", as_page("Request rejected"))
    with pytest.raises(ServiceError, match="a web page"):
        download(server, tmp_path / "file", retries=0)
    monkeypatch.setattr("dagster_project.core.web.download.MAX_DOWNLOAD_BYTES", 1000)
    with pytest.raises(ServiceError, match="the file is over"):
        download(server, tmp_path / "file")
