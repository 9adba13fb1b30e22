"""Count a year's views of Wikipedia articles by people, and how often names occur in a pretraining corpus."""

import re
from collections.abc import Sequence
from urllib.parse import quote

import httpx

from dagster_project.core.errors import ServiceError
from dagster_project.core.progress import Progress
from dagster_project.core.web.client import HttpClient
from dagster_project.core.web.replies import RetryableError, read_json
from dagster_project.sources.prominence.cache import AnswerCache
from dagster_project.study.portals import Services


def count_pageviews(
    titles: Sequence[list[str]],
    client: HttpClient,
    cache: AnswerCache,
    services: Services,
    on_progress: Progress,
) -> list[int | None]:
    """The views of each group of titles."""
    distinct = list(dict.fromkeys(title for group in titles for title in group))
    url, year = f"{services.pageviews_url}/per-article/en.wikipedia/all-access/user", services.pageviews_year
    unsaved: dict[str, int | None] = {}
    for done, title in enumerate(distinct, start=1):
        if title not in cache.answers:
            article = quote(title.replace(" ", "_"), safe="")
            unsaved[title] = client.get(f"{url}/{article}/monthly/{year}0101/{year}1231", _read_views)
            # A wrong address gives 404 too, so "not found" is believed only once some title is found.
            if unsaved[title] or any(cache.answers.values()):
                cache.store(unsaved)
                unsaved = {}
        on_progress("Wikipedia pageviews", done, len(distinct))
    if unsaved:
        raise ServiceError(f"{services.pageviews_url} knows none of the {len(distinct)} titles.")
    return [sum(cache.answers[title] or 0 for title in group) or None for group in titles]


def _read_views(response: httpx.Response) -> int | None:
    if response.status_code == httpx.codes.NOT_FOUND:
        return None
    try:
        return sum(int(month["views"]) for month in read_json(response, dict)["items"])
    except (KeyError, TypeError, ValueError) as error:
        raise RetryableError("the reply holds no views") from error


def count_in_corpus(
    names: Sequence[str], client: HttpClient, cache: AnswerCache, services: Services, on_progress: Progress
) -> list[int | None]:
    # To infini-gram, AND and OR in capitals are operators, and an empty query is the whole corpus.
    queries = [
        re.sub(r"(?<= )(AND|OR)(?= )", lambda word: word[0].lower(), " ".join(n.split())) for n in names
    ]
    distinct = list(dict.fromkeys(filter(None, queries)))
    for done, query in enumerate(distinct, start=1):
        if query not in cache.answers:
            body = {"index": services.corpus_index, "query_type": "count", "query": query}
            cache.store({query: client.post(services.infinigram_url, _read_count, body)})
        on_progress("Corpus counts", done, len(distinct))
    return [cache.answers.get(query) or None for query in queries]


def _read_count(response: httpx.Response) -> int:
    if response.status_code == httpx.codes.FORBIDDEN:
        raise RetryableError("HTTP 403, its answer to a burst of requests")
    reply = read_json(response, dict)
    if "error" in reply or not isinstance(reply.get("count"), int):
        raise RetryableError(str(reply.get("error", "the reply holds no count")))
    return reply["count"]
