"""Run llama.cpp's server on loopback, to race against and to test against."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

REPOSITORY = Path(__file__).resolve().parents[1]
# Called as `python CONVERTER MODEL OUT.gguf f32`.
CONVERTER = REPOSITORY.parent / "shared" / "tools" / "to_gguf.py"

_START_SECONDS = 300


def find_binary() -> str | None:
    folders = [str(REPOSITORY / ".tools" / "llama" / "bin"), os.environ.get("PATH", "")]
    return shutil.which("llama-server", path=os.pathsep.join(folders))


def convert(model: str, target: Path, converter: Path = CONVERTER) -> Path:
    done = subprocess.run([sys.executable, converter, model, target, "f32"], capture_output=True, check=False)
    if done.returncode:
        raise RuntimeError(f"{converter} failed:\n{done.stderr.decode()}")
    return target


@contextmanager
def serve(gguf: Path, *options: str, binary: str | None = None) -> Iterator[str]:
    """Yields the server's URL once it is ready."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        binary or find_binary(),
        "--model",
        gguf,
        "--jinja",
        "--host",
        "127.0.0.1",
        "--port",
        f"{port}",
        *options,
    ]
    log = gguf.with_suffix(".log")
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            url = f"http://127.0.0.1:{port}"
            if not _becomes_ready(url, process):
                raise RuntimeError(f"llama-server did not start:\n{log.read_text()[-2000:]}")
            yield url
        finally:
            process.kill()


def _becomes_ready(url: str, process: subprocess.Popen) -> bool:
    deadline = time.monotonic() + _START_SECONDS
    with httpx.Client(trust_env=False) as client:
        while process.poll() is None and time.monotonic() < deadline:
            with suppress(httpx.TransportError):
                if client.get(f"{url}/health").status_code == 200:
                    return True
            time.sleep(0.1)
    return False
