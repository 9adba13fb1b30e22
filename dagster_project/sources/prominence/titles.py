"""Find the Wikipedia article about a neighborhood, and not about a namesake elsewhere."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import httpx

from dagster_project.core.errors import ServiceError
from dagster_project.core.web.client import HttpClient
from dagster_project.core.web.replies import RetryableError, read_json
from dagster_project.sources.places.names import fold
from dagster_project.sources.prominence.cache import AnswerCache

TITLES_PER_REQUEST = 50
ILLEGAL_IN_TITLES = frozenset("#<>[]|{}")
PASSING_ERRORS = ("ratelimited", "maxlag", "readonly", "internal_api_error")

Page = dict[str, Any]  # its title, its redirects and its properties


class PlaceName(NamedTuple):
    name: str
    city: str

    def candidates(self) -> list[str]:
        """Titles to try, in order. The bare name comes last: `Austin` is in Texas."""
        name, city = self
        titles = [f"{name}, {city}", f"{name} ({city})", f"{name} {city}", f"{city} {name}", name]
        return [title for title in titles if not ILLEGAL_IN_TITLES & set(title)]

    def is_named_in(self, title: str) -> bool:
        return fold(self.name) in fold(title)


def find_articles(
    places: Sequence[PlaceName], client: HttpClient, cache: AnswerCache, url: str
) -> list[list[str]]:
    """For each place, its article's title and the redirects that spell the same name, or nothing.

    Those redirects hold the views from before a renaming.
    """
    unknown = [place for place in dict.fromkeys(places) if json.dumps(place) not in cache.answers]
    size = TITLES_PER_REQUEST // len(PlaceName("", "").candidates())
    for batch in (unknown[start : start + size] for start in range(0, len(unknown), size)):
        titles = list(dict.fromkeys(title for place in batch for title in place.candidates()))
        pages = _look_up(titles, client, url) if titles else {}
        cache.store({json.dumps(place): _choose(place, pages) for place in batch})
    found = {place: article for place in places if (article := cache.answers[json.dumps(place)])}
    # Several neighborhoods may redirect to the article on their region, whose views are none of theirs.
    claims = Counter(article["title"] for article in found.values())
    own = {
        place: [article["title"], *article["aliases"]]
        for place, article in found.items()
        if claims[article["title"]] == 1 or place.is_named_in(article["title"])
    }
    return [own.get(place, []) for place in places]


def _choose(place: PlaceName, pages: dict[str, Page]) -> dict[str, Any] | None:
    city, spellings = fold(place.city), set(map(fold, place.candidates()))
    for asked in filter(pages.__contains__, place.candidates()):
        title, description = pages[asked]["title"], pages[asked].get("wikibase-shortdesc", "")
        is_broader = fold(title.partition(",")[0]) == city or title.startswith("List of ")
        if not is_broader and (asked != place.name or city in fold(title) or city in fold(description)):
            aliases = [alias for alias in pages[asked]["redirects"] if fold(alias) in spellings]
            return {"title": title, "aliases": sorted(aliases)}
    return None


def _look_up(titles: list[str], client: HttpClient, url: str) -> dict[str, Page]:
    """The article that each title leads to. Missing pages, disambiguations and sections are left out."""
    params = {"action": "query", "format": "json", "redirects": 1, "prop": "pageprops|redirects"}
    params |= {"rdnamespace": 0, "rdlimit": "max", "titles": "|".join(titles)}
    pages: dict[str, Page] = {}
    leads_to: dict[str, str] = {}
    rest: dict[str, Any] | None = {}
    while rest is not None:  # a reply that is continued gives a page in several parts
        reply = client.get(url, _read_reply, params | rest)
        query, rest = reply["query"], reply.get("continue")
        for step in query.get("normalized", []) + query.get("redirects", []):
            leads_to[step["from"]] = "" if step.get("tofragment") else step["to"]
        for part in query.get("pages", {}).values():
            if not part.keys() & {"missing", "invalid", "special"} and part.get("ns", 0) == 0:
                page = pages.setdefault(part["title"], {"title": part["title"], "redirects": []})
                page |= part.get("pageprops", {})
                page["redirects"] += [one["title"] for one in part.get("redirects", [])]
    ends = titles
    for _ in leads_to:
        ends = [leads_to.get(end, end) for end in ends]
    articles = {title: page for title, page in pages.items() if "disambiguation" not in page}
    return {title: articles[end] for title, end in zip(titles, ends, strict=True) if end in articles}


def _read_reply(response: httpx.Response) -> dict[str, Any]:
    reply = read_json(response, dict)
    if "query" in reply:
        return reply
    error = reply.get("error")
    code = str(error.get("code") if isinstance(error, dict) else error or "no result")
    raise (RetryableError if code.startswith(PASSING_ERRORS) else ServiceError)(f"the API says {code}")
