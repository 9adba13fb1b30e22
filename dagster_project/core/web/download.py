"""Download a file, going on from the bytes that are already on disk."""

from collections.abc import Callable
from pathlib import Path

import httpx

from dagster_project.core.errors import ServiceError
from dagster_project.core.web.replies import RetryableError, check_status, media_type

MAX_DOWNLOAD_BYTES = 2_000_000_000


def resume(
    session: httpx.Client, url: str, target: Path, on_bytes: Callable[[int, int | None], None]
) -> None:
    """One attempt. Until `target` is whole, a file beside it says which version its bytes are of."""
    version = target.with_name(f"{target.name}.version")
    # Byte ranges of a compressed transfer would not line up with the bytes on disk.
    headers = {"Accept-Encoding": "identity"} | _resume_headers(url, target, version)
    with session.stream("GET", url, headers=headers) as response:
        done = _start_of_range(response, target, version)
        if not done:
            target.write_bytes(b"")
            version.write_text(f"{url}\n{_validator(response)}", encoding="utf-8")
        length = response.headers.get("Content-Length")
        total = done + int(length) if length and "Content-Encoding" not in response.headers else None
        with target.open("ab") as file:
            for chunk in response.iter_bytes():
                done += file.write(chunk)
                if max(done, total or 0) > MAX_DOWNLOAD_BYTES:
                    raise ServiceError(f"the file is over {MAX_DOWNLOAD_BYTES // 10**9} GB")
                on_bytes(done, total)
    version.unlink(missing_ok=True)


def _resume_headers(url: str, target: Path, version: Path) -> dict[str, str]:
    if not (target.exists() and version.exists()):
        return {}
    origin, _, validator = version.read_text(encoding="utf-8").partition("\n")
    if origin != url or not validator:
        return {}
    return {"Range": f"bytes={target.stat().st_size}-", "If-Range": validator}


def _start_of_range(response: httpx.Response, target: Path, version: Path) -> int:
    """How many bytes of `target` this reply goes on from."""
    if response.status_code in (httpx.codes.PARTIAL_CONTENT, httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE):
        size = target.stat().st_size if target.exists() else 0
        if not response.headers.get("Content-Range", "").startswith(f"bytes {size}-"):
            version.unlink(missing_ok=True)
            raise RetryableError("the download cannot be resumed", wait=0)
        return size
    if response.status_code != httpx.codes.OK:
        response.read()
        check_status(response)
    if media_type(response) == "text/html":
        raise RetryableError("the reply is a web page, not the file")
    return 0


def _validator(response: httpx.Response) -> str:
    """What proves later that the file is still the same one; empty if nothing does."""
    if "Content-Encoding" in response.headers:
        return ""
    tag = response.headers.get("ETag", "")
    return tag if tag and not tag.startswith("W/") else response.headers.get("Last-Modified", "")
