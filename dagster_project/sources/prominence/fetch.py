"""Ask both services about every place. One that fails is reported as not run, and the other goes on."""

from functools import partial
from pathlib import Path

import pandas as pd

from dagster_project.core.errors import ServiceError
from dagster_project.core.progress import Progress, no_progress
from dagster_project.sources.prominence.cache import AnswerCache
from dagster_project.sources.prominence.frame import Prominence, missing, prominence_frame, some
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
    from dagster_project.core.web.client import HttpClient
    from dagster_project.sources.prominence.counts import count_in_corpus, count_pageviews
    from dagster_project.sources.prominence.titles import PlaceName, find_articles

    interval = 60 / services.prominence_requests_per_minute
    connect = partial(HttpClient, impatient=True, least_retry_wait=LEAST_RETRY_SECONDS, interval=interval)
    named = list(map(PlaceName, places["name"], places["city_name"]))
    titles, pageviews, counts, warnings = None, None, None, []
    try:
        with connect("Wikipedia", services) as client:
            url = services.wikipedia_api_url
            articles = find_articles(named, client, AnswerCache(cache_dir, "titles", url), url)
            cache = AnswerCache(cache_dir, "pageviews", services.pageviews_url, services.pageviews_year)
            pageviews = count_pageviews(articles, client, cache, services, on_progress)
        titles = [next(iter(article), None) for article in articles]
        warnings += missing("Wikipedia pageviews", places, pageviews)
        pairs = zip(named, titles, strict=True)
        if renamed := [
            f"{one.name} as {title}" for one, title in pairs if title and not one.is_named_in(title)
        ]:
            warnings.append(f"Wikipedia lists some places under another name: {some(renamed)}.")
    except ServiceError as error:
        hint = "" if services.contact else " Wikimedia throttles callers that set no `services.contact`."
        warnings.append(f"Prominence by pageviews was not run. {error}{hint}")
    try:
        with connect("infini-gram", services) as client:
            cache = AnswerCache(cache_dir, "corpus", services.infinigram_url, services.corpus_index)
            counts = count_in_corpus(list(places["name"]), client, cache, services, on_progress)
        warnings += missing("corpus count", places, counts)
    except ServiceError as error:
        warnings.append(f"Prominence by corpus count was not run. {error}")
    return Prominence(prominence_frame(places, titles, pageviews, counts), warnings)
