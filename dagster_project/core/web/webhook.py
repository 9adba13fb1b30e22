"""Tell another system that something happened. The address is a secret: it is all that a sender needs."""

import html
import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

import httpx
from pydantic_core import to_json

from dagster_project.core.errors import ServiceError
from dagster_project.core.web.client import HttpClient
from dagster_project.core.web.replies import RETRY_STATUSES, RetryableError, retry_after
from dagster_project.core.web.settings import HttpSettings

# A failed run should not be held up for long by its own notification.
PATIENCE = HttpSettings(retries=2, timeout_seconds=10, max_wait_seconds=30)


def notify(url: str, event: Mapping[str, Any]) -> None:
    """POST `event` as JSON. A retry after a lost reply can deliver it twice."""
    url = url.strip()
    host = _host(url)
    if not host:
        raise ServiceError("The webhook's address must start with https:// or http:// and name a host.")
    body = json.loads(to_json(dict(event), inf_nan_mode="null", fallback=str))
    body |= _for_chat(urlsplit(url).path, body.get("text", ""))
    # A redirect would turn the POST into a GET that reports success and delivers nothing.
    with HttpClient("The webhook", PATIENCE, secrets=[url, host], follow_redirects=False) as client:
        client.post(url, _check_delivery, body)


def _for_chat(path: str, text: str) -> dict[str, Any]:
    """Slack, Discord and Teams are known by their paths. Each is given the text so that it stays plain."""
    if re.fullmatch(r"/services/[^/]+/[^/]+/[^/]+/?", path):
        return {"text": html.escape(text, quote=False)}
    if re.fullmatch(r"/api(/v\d+)?/webhooks/\d+/[^/]+/?", path):
        escaped = re.sub(r"[\\*_~`|<>#\[\]]", r"\\\g<0>", text)
        # Its limit is 2,000 UTF-16 units, and without `allowed_mentions` an @everyone would ring.
        content = escaped.encode("utf-16-le")[:4000].decode("utf-16-le", "ignore")
        return {"content": content, "allowed_mentions": {"parse": []}}
    if re.search(r"/workflows/[^/]+/triggers/manual/paths/invoke", path):
        block = {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text[:4000]}]}
        card = {"type": "AdaptiveCard", "version": "1.2", "body": [block]}
        attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
        return {"type": "message", "attachments": [attachment]}
    return {}


def _host(url: str) -> str | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    return parts.hostname if parts.scheme in ("http", "https") else None


def _check_delivery(response: httpx.Response) -> None:
    """Here 202 means accepted, and the body is never quoted, since it may repeat the address."""
    if response.is_success:
        return
    problem = f"HTTP {response.status_code}"
    if response.status_code in RETRY_STATUSES:
        raise RetryableError(problem, retry_after(response.headers.get("Retry-After")))
    raise ServiceError(f"{problem}; check its address")
