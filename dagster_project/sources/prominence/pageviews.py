"""Count a year's views of Wikipedia articles, by people rather than robots."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

import httpx

from dagster_project.core.errors import ServiceError
from dagster_project.core.progress import Progress
from dagster_project.core.web.client import Client
from dagster_project.core.web.replies import TransientError, read_json
from dagster_project.sources.prominence.cache import AnswerCache
from dagster_project.sources.prominence.titles import Article
from dagster_project.study.portals import Services


def count_pageviews(
    articles: Sequence[Article | None],
    client: Client,
    cache_dir: Path,
    services: Services,
    on_progress: Progress,
) -> list[int | None]:
    cache = AnswerCache(cache_dir, "pageviews", services.pageviews_url, services.pageviews_year)
    titles = [[article.title, *article.aliases] if article else [] for article in articles]
    distinct = list(dict.fromkeys(title for group in titles for title in group))
    unsaved: dict[str, int | None] = {}
    for done, title in enumerate(distinct, start=1):
        if title not in cache.answers:
            unsaved[title] = client.get(_address(title, services), _read_views)
            # A wrong address gives 404 too, so "not found" is believed only once some title is found.
            if unsaved[title] or any(cache.answers.values()):
                cache.store(unsaved)
                unsaved = {}
        on_progress("Wikipedia pageviews", done, len(distinct))
    if unsaved:
        raise ServiceError(f"{services.pageviews_url} knows none of the {len(distinct)} titles.")
    return [sum(cache.answers[title] or 0 for title in group) or None for group in titles]


def _address(title: str, services: Services) -> str:
    year = services.pageviews_year
    article = quote(title.replace(" ", "_"), safe="")
    series = f"per-article/en.wikipedia/all-access/user/{article}/monthly/{year}0101/{year}1231"
    return f"{services.pageviews_url}/{series}"


def _read_views(response: httpx.Response) -> int | None:
    if response.status_code == httpx.codes.NOT_FOUND:
        return None
    try:
        return sum(int(month["views"]) for month in read_json(response, dict)["items"])
    except (KeyError, TypeError, ValueError) as error:
        raise TransientError("the reply holds no views") from error
