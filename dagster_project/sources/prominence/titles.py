"""Find the Wikipedia article about a neighborhood, and not about a namesake elsewhere."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import httpx

from dagster_project.core.errors import ServiceError
from dagster_project.core.web.client import Client
from dagster_project.core.web.replies import TransientError, read_json
from dagster_project.sources.places.names import fold
from dagster_project.sources.prominence.cache import AnswerCache
from dagster_project.study.portals import Services

TITLES_PER_REQUEST = 50
ILLEGAL_IN_TITLES = frozenset("#<>[]|{}")
PASSING_ERRORS = ("ratelimited", "maxlag", "readonly", "internal_api_error")


@dataclass(frozen=True)
class Place:
    name: str
    city: str

    def candidates(self) -> list[str]:
        """Titles to try, in order. The bare name comes last: `Austin` is in Texas."""
        name, city = self.name, self.city
        titles = [f"{name}, {city}", f"{name} ({city})", f"{name} {city}", f"{city} {name}", name]
        return [title for title in titles if not ILLEGAL_IN_TITLES & set(title)]


@dataclass(frozen=True)
class Article:
    """`aliases` are redirects that spell the same name. They hold the views from before a renaming."""

    title: str
    aliases: Sequence[str]


@dataclass(frozen=True)
class _Page:
    title: str
    description: str
    redirects: list[str]


def find_articles(
    places: Sequence[Place], client: Client, cache_dir: Path, services: Services
) -> list[Article | None]:
    cache = AnswerCache(cache_dir, "titles", services.wikipedia_api_url)
    keys = {place: json.dumps([place.name, place.city]) for place in places}
    unknown = [place for place, key in keys.items() if key not in cache.answers]
    size = TITLES_PER_REQUEST // len(Place("", "").candidates())
    for batch in (unknown[start : start + size] for start in range(0, len(unknown), size)):
        titles = list(dict.fromkeys(chain.from_iterable(place.candidates() for place in batch)))
        pages = _look_up(titles, client, services.wikipedia_api_url) if titles else {}
        found = {keys[place]: _choose(place, pages) for place in batch}
        cache.store({key: asdict(article) if article else None for key, article in found.items()})
    answers = {place: cache.answers[key] for place, key in keys.items()}
    articles = {place: Article(**answer) for place, answer in answers.items() if answer}
    # Several neighborhoods may redirect to the article on their region, whose views are none of theirs.
    claims = Counter(article.title for article in articles.values())
    own = {
        place: article
        for place, article in articles.items()
        if claims[article.title] == 1 or bears_name(article, place)
    }
    return [own.get(place) for place in places]


def bears_name(article: Article, place: Place) -> bool:
    return fold(place.name) in fold(article.title)


def _choose(place: Place, pages: dict[str, _Page]) -> Article | None:
    spellings = {fold(title) for title in place.candidates()}
    for title in place.candidates():
        page = pages.get(title)
        if page is None or not _is_about(place, page, asked=title):
            continue
        aliases = [alias for alias in page.redirects if fold(alias) in spellings]
        return Article(page.title, sorted(aliases))
    return None


def _is_about(place: Place, page: _Page, asked: str) -> bool:
    city = fold(place.city)
    if fold(page.title.partition(",")[0]) == city or page.title.startswith("List of "):
        return False
    if asked != place.name:
        return True
    return city in fold(page.title) or city in fold(page.description)


def _look_up(titles: list[str], client: Client, url: str) -> dict[str, _Page]:
    """The article that each title leads to. Missing pages, disambiguations and sections are left out."""
    params = {
        "action": "query",
        "format": "json",
        "redirects": 1,
        "prop": "pageprops|redirects",
        "rdnamespace": 0,
        "rdlimit": "max",
        "titles": "|".join(titles),
    }
    replies = [client.get(url, _read_reply, params)]
    while "continue" in replies[-1]:
        replies.append(client.get(url, _read_reply, params | replies[-1]["continue"]))
    queries = [reply["query"] for reply in replies]
    steps = [
        step for query in queries for kind in ("normalized", "redirects") for step in query.get(kind, [])
    ]
    # A redirect to a section has no article of its own to lead to.
    leads_to = {step["from"]: None if step.get("tofragment") else step["to"] for step in steps}
    pages = _merge_pages([page for query in queries for page in query.get("pages", {}).values()])
    ends = {title: _follow(title, leads_to) for title in titles}
    return {title: pages[end] for title, end in ends.items() if end in pages}


def _merge_pages(parts: list[dict[str, Any]]) -> dict[str, _Page]:
    """A reply that is continued gives a page's properties and redirects in several parts."""
    properties: dict[str, dict[str, str]] = {}
    redirects: dict[str, list[str]] = {}
    for part in parts:
        if not part.keys() & {"missing", "invalid", "special"} and part.get("ns", 0) == 0:
            properties.setdefault(part["title"], {}).update(part.get("pageprops", {}))
            redirects.setdefault(part["title"], []).extend(one["title"] for one in part.get("redirects", []))
    return {
        title: _Page(title, found.get("wikibase-shortdesc", ""), redirects[title])
        for title, found in properties.items()
        if "disambiguation" not in found
    }


def _follow(title: str, leads_to: dict[str, str | None]) -> str | None:
    end: str | None = title
    for _ in range(len(leads_to) + 1):
        if end is None or end not in leads_to:
            return end
        end = leads_to[end]
    return None


def _read_reply(response: httpx.Response) -> dict[str, Any]:
    reply = read_json(response, dict)
    if "query" in reply:
        return reply
    error = reply.get("error")
    code = str(error.get("code") if isinstance(error, dict) else error or "no result")
    raise (TransientError if code.startswith(PASSING_ERRORS) else ServiceError)(f"the API says {code}")
