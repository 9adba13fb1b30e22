"""An OpenAI-compatible server on loopback that answers as a test scripts it."""

import json
import math
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    body: dict
    headers: dict
    path: str

    @property
    def user(self):
        return next(turn["content"] for turn in self.body["messages"] if turn["role"] == "user")

    @property
    def prefill(self):
        last = self.body["messages"][-1]
        return last["content"] if last["role"] == "assistant" else ""


def completion(*tops, text=None, finish="stop", input_tokens=60, cost=None, **extra):
    """A greedy reply. Each of `tops` maps tokens to probabilities, where None stands for -9999."""
    steps = []
    for top in tops:
        listed = [{"token": token, "logprob": math.log(p) if p else -9999.0} for token, p in top.items()]
        steps.append(max(listed, key=lambda item: item["logprob"]) | {"top_logprobs": listed})
    content = "".join(step["token"] for step in steps) if text is None else text
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": content},
        "logprobs": {"content": steps} if steps else None,
    }
    usage = {"prompt_tokens": input_tokens, "completion_tokens": 1} | ({"cost": cost} if cost else {})
    return Response({"model": "served-2026-01", "choices": [choice], "usage": usage, **extra})


def failure(status, message="it failed", code=None, headers=None):
    return Response({"error": {"message": message, "code": code}}, status, headers or {})


class ScriptedServer:
    """`script` maps a request to a response, or to None to drop the connection."""

    def __init__(self, port=0):
        self.script = lambda request: completion({"7": 0.5, "8": 0.5})
        self.requests = []
        self._http = _Server(("127.0.0.1", port), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._http.shutdown()
        self._http.server_close()

    def always(self, response):
        self.script = lambda request: response

    def in_turn(self, *responses):
        """Give these in order, then the last one for good."""
        waiting = list(responses)
        self.script = lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        # A client that a test kills leaves half a request, or nobody to answer.
        with suppress(ConnectionError, json.JSONDecodeError):
            self._answer()

    def _answer(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body, {name.lower(): value for name, value in self.headers.items()}, self.path)
        self.server.owner.requests.append(request)
        response = self.server.owner.script(request)
        if response is None:
            return
        payload = (response.body if isinstance(response.body, str) else json.dumps(response.body)).encode()
        self.send_response(response.status)
        headers = {"Content-Type": "application/json", "Content-Length": len(payload)} | response.headers
        for name, value in headers.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass
