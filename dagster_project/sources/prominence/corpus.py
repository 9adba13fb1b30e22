"""Count how often names occur in a pretraining corpus, through infini-gram."""

import re
from collections.abc import Sequence
from pathlib import Path

import httpx

from dagster_project.core.progress import Progress
from dagster_project.core.web.client import Client
from dagster_project.core.web.replies import TransientError, read_json
from dagster_project.sources.prominence.cache import AnswerCache
from dagster_project.study.portals import Services


def count_in_corpus(
    names: Sequence[str], client: Client, cache_dir: Path, services: Services, on_progress: Progress
) -> list[int | None]:
    cache = AnswerCache(cache_dir, "corpus", services.infinigram_url, services.corpus_index)
    queries = [_query(name) for name in names]
    # An empty query would count the whole corpus.
    distinct = list(dict.fromkeys(filter(None, queries)))
    for done, query in enumerate(distinct, start=1):
        if query not in cache.answers:
            body = {"index": services.corpus_index, "query_type": "count", "query": query}
            cache.store({query: client.post(services.infinigram_url, _read_count, body)})
        on_progress("Corpus counts", done, len(distinct))
    return [cache.answers.get(query) or None for query in queries]


def _query(name: str) -> str:
    """In capitals, AND and OR would be read as operators."""
    return re.sub(r"(?<= )(AND|OR)(?= )", lambda word: word[0].lower(), " ".join(name.split()))


def _read_count(response: httpx.Response) -> int:
    if response.status_code == httpx.codes.FORBIDDEN:
        raise TransientError("HTTP 403, its answer to a burst of requests")
    reply = read_json(response, dict)
    if "error" in reply or not isinstance(reply.get("count"), int):
        raise TransientError(str(reply.get("error", "the reply holds no count")))
    return reply["count"]
