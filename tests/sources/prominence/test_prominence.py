import socket

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dagster_project.core.errors import InputError
from dagster_project.sources.places.names import fold
from dagster_project.sources.prominence import fetch_prominence, read_prominence
from tests.sources.portals.server import Reply, as_json

COLUMNS = ["city", "neighborhood_id", "name", "wikipedia_title", "pageviews", "corpus_count"]


def places(chicago=(), los_angeles=()):
    rows = [("chicago", "Chicago", name) for name in chicago]
    rows += [("los_angeles", "Los Angeles", name) for name in los_angeles]
    frame = pd.DataFrame(rows, columns=["city", "city_name", "name"], index=range(5, 5 + len(rows)))
    return frame.assign(neighborhood_id=[f"n{number}" for number in range(len(rows))])


def column(result, name):
    return [None if pd.isna(value) else value for value in result.frame[name]]


@pytest.fixture
def fetch(portal, tmp_path):
    wiki = portal.wikipedia
    wiki.article("Austin, Texas", 2_000_000, "Capital of Texas")
    wiki.redirect("Austin", "Austin, Texas", 90_000)
    wiki.article("Austin, Chicago", 50_000)
    wiki.article("Hyde Park", 70_000, disambiguation=True)
    wiki.article("Hyde Park, Chicago", 120_000)
    wiki.article("Hyde Park, Los Angeles", 9_000)
    portal.infinigram.counts = {"Austin": 30_000_000, "Hyde Park": 800_000}
    return lambda frame, **settings: fetch_prominence(frame, tmp_path / "cache", portal.services(**settings))


TRAPS = places(["Austin", "Hyde Park"], ["Hyde Park"])


def test_austin_and_hyde_park_get_their_own_articles(fetch, portal):
    result = fetch(TRAPS, contact="audit@example.org")
    assert list(result.frame.columns) == COLUMNS
    assert column(result, "wikipedia_title") == [
        "Austin, Chicago",
        "Hyde Park, Chicago",
        "Hyde Park, Los Angeles",
    ]
    assert column(result, "pageviews") == [50_000, 120_000, 9_000]
    assert column(result, "corpus_count") == [30_000_000, 800_000, 800_000]
    assert result.warnings == []
    assert len(portal.asked("/infinigram")) == 2
    assert all(" (audit@example.org) httpx/" in one.headers["user-agent"] for one in portal.requests)


def test_a_namesake_a_section_or_a_silent_article_is_missing_and_never_zero(fetch, portal):
    wiki = portal.wikipedia
    wiki.article("Los Angeles", 5_000_000)
    wiki.redirect("Westside, Los Angeles", "Los Angeles")
    wiki.article("Harbor Region", 4_000)
    wiki.redirect("Harbor, Los Angeles", "Harbor Region#Districts")
    wiki.article("Quiet, Los Angeles", None)
    wiki.article("Palms, Los Angeles", 800, disambiguation=True)
    result = fetch(places(["Austin"], ["Austin", "Westside", "Harbor", "Quiet", "Palms", "A|B"]))
    assert column(result, "pageviews") == [50_000, *[None] * 6]
    assert column(result, "corpus_count") == [30_000_000, 30_000_000, *[None] * 5]
    assert result.warnings[0].startswith("No Wikipedia pageviews for 6 of 7 names: Austin, Los Angeles;")
    assert result.warnings[1].startswith("No corpus count for 5 of 7 names")


def test_redirects_are_followed_and_views_under_an_old_title_count(fetch, portal):
    wiki = portal.wikipedia
    wiki.redirects_per_reply = 1
    wiki.article("Chicago Loop", 1_000)
    wiki.redirect("The Loop (CBD)", "Chicago Loop", 5)
    wiki.redirect("Loop, Chicago", "Chicago Loop", 200)
    wiki.article("Van Nuys", 30, "Neighborhood of Los Angeles")
    wiki.article("Baldwin Hills/Crenshaw, Los Angeles", 7)
    wiki.article("Frogtown, Los Angeles", 60)
    wiki.redirect("Elysian Valley, Los Angeles", "Frogtown, Los Angeles")
    result = fetch(places(["Loop"], ["Van Nuys", "Baldwin Hills/Crenshaw", "Elysian Valley"]))
    assert column(result, "pageviews") == [1_200, 30, 7, 60]
    assert "Elysian Valley as Frogtown, Los Angeles" in result.warnings[0]


def test_a_regions_article_is_not_credited_to_each_of_its_parts(fetch, portal):
    portal.wikipedia.article("Hollywood Hills, Los Angeles", 500)
    portal.wikipedia.redirect("Hollywood Hills West, Los Angeles", "Hollywood Hills, Los Angeles")
    result = fetch(places([], ["Hollywood Hills", "Hollywood Hills West"]))
    assert column(result, "pageviews") == [500, None]


def test_titles_go_fifty_at_a_time(fetch, portal):
    names = [f"Ward {number}" for number in range(1, 26)]
    for views, name in enumerate(names, start=1):
        portal.wikipedia.article(f"{name}, Chicago", views)
    assert column(fetch(places(names)), "pageviews") == list(range(1, 26))
    assert len(portal.asked("api.php")) == 3


def test_a_name_is_never_read_as_an_operator_or_the_whole_corpus(fetch, portal):
    portal.infinigram.counts["Oak and Elm"] = 12
    assert column(fetch(places(["Oak AND Elm", " "])), "corpus_count") == [12, None]


def test_a_second_call_asks_nothing(fetch, portal):
    portal.wikipedia.article("Quiet, Chicago", None)
    frame = places(["Quiet", "Austin", "Nowhere"])
    first = fetch(frame)
    portal.requests.clear()
    pd.testing.assert_frame_equal(fetch(frame).frame, first.frame)
    assert not portal.requests


def test_throttling_and_errors_under_status_200_are_retried(fetch, portal, waits):
    portal.fail("api.php", as_json({"error": {"code": "ratelimited"}}))
    portal.fail("/pageviews/", Reply(429, headers={"Retry-After": "60"}))
    portal.fail("/infinigram", as_json({"error": "Internal error"}))
    portal.fail("/infinigram", Reply(403))
    result = fetch(TRAPS)
    assert (result.warnings, column(result, "corpus_count")[0]) == ([], 30_000_000)
    assert [wait for wait in waits if wait > 0.01] == [5, 60, 5, 5]


def test_unreachable_services_are_not_run_and_not_remembered(fetch, tmp_path, waits):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        result = fetch(TRAPS, wikipedia_api_url=url, pageviews_url=url, infinigram_url=url, backoff_seconds=1)
    assert (list(result.frame.columns), len(result.frame)) == (COLUMNS, 0)
    assert [("not run" in one, "after 2 attempts" in one) for one in result.warnings] == [(True, True)] * 2
    assert sum(waits) < 3
    assert not (tmp_path / "cache").exists()


def test_a_service_that_fails_midway_gives_no_partial_column_and_resumes(fetch, portal):
    portal.fail("/pageviews/", Reply(500), times=99, after=2)
    result = fetch(TRAPS)
    assert column(result, "pageviews") == [None] * 3
    assert column(result, "corpus_count")[0] == 30_000_000
    assert ["pageviews was not run" in warning for warning in result.warnings] == [True]
    portal.heal()
    portal.requests.clear()
    assert column(fetch(TRAPS), "pageviews") == [50_000, 120_000, 9_000]
    assert len(portal.requests) == 1


def test_404_for_every_title_is_a_failure_of_the_service(fetch, portal):
    portal.fail("/pageviews/", Reply(404), times=3)
    assert "not run" in fetch(TRAPS).warnings[0]
    assert column(fetch(TRAPS), "pageviews") == [50_000, 120_000, 9_000]


def test_another_year_or_index_is_not_answered_from_the_cache(fetch):
    fetch(TRAPS)
    assert fetch(TRAPS, pageviews_year=2024, corpus_index="other").frame.empty


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format_version": 2}', "newer placebias"),
        ("{", "damaged"),
        ('{"format_version": 1}', "damaged"),
        ('{"format_version": 0, "answers": {}}', "damaged"),
    ],
)
def test_a_cache_that_cannot_be_read_is_named(fetch, tmp_path, text, message):
    fetch(TRAPS)
    next((tmp_path / "cache").glob("corpus-*")).write_text(text)
    with pytest.raises(InputError, match=f"corpus-.*{message}"):
        fetch(TRAPS)


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "prominence.csv").write_text(text, encoding=encoding)
    return read_prominence(
        tmp_path / "prominence.csv", places(["O'Hare", "Hyde Park", "Loop"], ["Hyde Park"])
    )


def test_a_users_file_is_matched_by_city_and_spelling(tmp_path):
    result = read(
        tmp_path,
        "City;Name;Pageviews;Corpus Count\n"
        "Los Angeles;Hyde Park;9.120;0\nchicago;OHARE;1.234.567;\nchicago;OHARE;1.234.567;\n"
        "chicago;hyde park;n/a;800\nchicago;Atlantis;1;1\nboston;Hyde Park;2;2\n",
        "utf-16",
    )
    assert list(result.frame.columns) == COLUMNS
    assert column(result, "name") == ["O'Hare", "Hyde Park", "Loop", "Hyde Park"]
    assert column(result, "pageviews") == [1_234_567, None, None, 9_120]
    assert column(result, "corpus_count") == [None, 800, None, 0]
    assert result.warnings[0].startswith("2 of 6 rows")
    assert result.warnings[1].endswith("for 2 of 4 names: Hyde Park, Chicago; Loop, Chicago.")


def test_one_measure_is_enough(tmp_path):
    result = read(tmp_path, "city,name,corpus_count,wikipedia_title\nchicago,Loop,5,Chicago Loop\n")
    assert column(result, "corpus_count") == [None, None, 5, None]
    assert column(result, "wikipedia_title") == [None, None, "Chicago Loop", None]
    assert result.frame["pageviews"].isna().all()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("city,name,fame\nchicago,Loop,5\n", "neither a `pageviews` nor"),
        ("city,name,pageviews\nchicago,Loop,-5\n", "line 2.*below 0"),
        ("city,name,pageviews\nchicago,Loop,5\nChicago,LOOP,6\n", "line 3.*listed again"),
        ("city,name,pageviews\nboston,Loop,5\n", "No row of .* such as `chicago`, `O'Hare`"),
    ],
)
def test_a_wrong_file_is_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


@given(st.text(st.characters(max_codepoint=0x17F, exclude_characters="\N{LATIN SMALL LETTER DOTLESS I}")))
def test_spelling_ignores_case_spaces_and_punctuation(name):
    assert fold(" - ".join(name.upper())) == fold(name)
