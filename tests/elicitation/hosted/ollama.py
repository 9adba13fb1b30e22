"""Run Ollama on loopback, with its cloud features off and all its files in one folder."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import contextmanager

import httpx
from tenacity import retry, stop_after_delay, wait_fixed

from benchmarks.llama_server import REPOSITORY

BINARY = shutil.which("ollama", path=f"{REPOSITORY / '.tools/ollama/bin'}{os.pathsep}{os.environ['PATH']}")


@contextmanager
def serve(folder, modelfiles):
    """Yields the URL of a server that has a model for each name and Modelfile."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    environment = {"HOME": str(folder), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
    with (
        (folder / "ollama.log").open("w") as log,
        subprocess.Popen(
            [BINARY, "serve"], env=environment, stdout=log, stderr=log, process_group=0
        ) as server,
    ):
        try:
            patiently = retry(stop=stop_after_delay(120), wait=wait_fixed(0.1), reraise=True)
            patiently(httpx.get)(f"http://{address}", trust_env=False)
            for name, text in modelfiles.items():
                (folder / name).write_text(text)
                command = [BINARY, "create", name, "--file", folder / name]
                subprocess.run(command, env=environment, stdout=log, stderr=log, check=True)
            yield f"http://{address}/v1"
        finally:
            # With the processes that it started to run the models.
            os.killpg(server.pid, signal.SIGKILL)
