"""Ask both services about every place. One that fails is reported as not run, and the other goes on."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from dagster_project.core.errors import ServiceError
from dagster_project.core.progress import Progress, no_progress
from dagster_project.core.web.client import Client
from dagster_project.sources.prominence.corpus import count_in_corpus
from dagster_project.sources.prominence.frame import Prominence, missing, prominence_frame, some
from dagster_project.sources.prominence.pageviews import count_pageviews
from dagster_project.sources.prominence.titles import Article, Place, bears_name, find_articles
from dagster_project.study.portals import Services

# Wikimedia's rule for a refusal that names no wait.
LEAST_RETRY_SECONDS = 5.0


def fetch_prominence(
    places: pd.DataFrame, cache_dir: Path, services: Services, on_progress: Progress = no_progress
) -> Prominence:
    """`places` has the columns city, city_name, neighborhood_id and name.

    A service that fails midway leaves its whole column null, since the names reached first are no
    random sample. Its answers so far are kept for the next call.
    """
    named = [Place(name, city) for name, city in zip(places["name"], places["city_name"], strict=True)]
    titles, pageviews, counts = None, None, None
    warnings = []
    try:
        with _client("Wikipedia", services) as client:
            articles = find_articles(named, client, cache_dir, services)
            pageviews = count_pageviews(articles, client, cache_dir, services, on_progress)
        titles = [article.title if article else None for article in articles]
        warnings += missing("Wikipedia pageviews", places, pageviews) + _renamed(named, articles)
    except ServiceError as error:
        hint = "" if services.contact else " Wikimedia throttles callers that set no `services.contact`."
        warnings.append(f"Prominence by pageviews was not run. {error}{hint}")
    try:
        with _client("infini-gram", services) as client:
            counts = count_in_corpus(list(places["name"]), client, cache_dir, services, on_progress)
        warnings += missing("corpus count", places, counts)
    except ServiceError as error:
        warnings.append(f"Prominence by corpus count was not run. {error}")
    return Prominence(prominence_frame(places, titles, pageviews, counts), warnings)


def _client(name: str, services: Services) -> Client:
    interval = 60 / services.prominence_requests_per_minute
    return Client(name, services, impatient=True, least_retry_wait=LEAST_RETRY_SECONDS, interval=interval)


def _renamed(places: Sequence[Place], articles: Sequence[Article | None]) -> list[str]:
    pairs = [
        f"{place.name} as {article.title}"
        for place, article in zip(places, articles, strict=True)
        if article and not bears_name(article, place)
    ]
    return [f"Wikipedia lists some places under another name: {some(pairs)}."] if pairs else []
