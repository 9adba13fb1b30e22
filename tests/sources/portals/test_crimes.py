"""What holds for a feed on either kind of portal."""

import hashlib
import json
import pickle
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagster_project.core.errors import InputError, ServiceError
from dagster_project.sources.portals import Fetched, feed_stamp, fetch_city, mirror
from tests.sources.portals.fake_feeds import Dataset
from tests.sources.portals.fake_portal import FakePortal
from tests.sources.portals.server import Reply, as_json
from tests.sources.portals.town import COLUMNS, INCIDENTS, Town, contents

# Only requests for rows name the id column.
ROWS = "report"


@pytest.fixture(params=["socrata", "arcgis"])
def kind(request):
    return request.param


@pytest.fixture
def town(portal, tmp_path, kind):
    return Town(portal, tmp_path, kind)


def test_25_rows_in_pages_of_10_are_25_distinct_rows(town):
    assert town.fetch() == Fetched(months_fetched=3, months_kept=0, rows=75, warnings=[])
    assert len(town.portal.asked(ROWS)) == 9
    january = town.month("2021-01")
    assert [row["report"] for row in january] == [str(number) for number in range(1000, 1025)]
    assert january[1] == {
        "report": "1001",
        "occurred": "2021-01-02T02:00:00.000",
        "kind": "THEFT",
        "district": "2",
        "lat": "40.001",
        "lon": "-90.001",
    }
    assert january[7]["lat"] is None


def test_only_the_named_columns_are_asked_for(town):
    town.fetch()
    selections = [one.query.get("$select") or one.query["outFields"] for one in town.portal.asked(ROWS)]
    assert {name for one in selections for name in one.split(",")} - {":id", "OBJECTID"} == {
        *COLUMNS.values()
    }


def test_each_file_has_its_address_time_and_hash_on_record(town):
    town.fetch()
    assert len(town.provenance) == 4
    for name, record in town.provenance.items():
        assert record["sha256"] == hashlib.sha256((town.folder / name).read_bytes()).hexdigest()
        assert record["url"].startswith(town.portal.url)
        assert record["fetched_at"].endswith("+00:00")


def test_an_unchanged_feed_sends_no_rows(town):
    town.fetch()
    town.portal.requests.clear()
    assert town.fetch() == Fetched(0, 3, 75, [])
    assert not town.portal.asked(ROWS)


# None of these moves a row's own time of last change, so the counts and sums alone must show them.
SILENT_EDITS = {
    "reclassified": ("kind = 'HOMICIDE'", "report = '1030'", 1),
    "offenses swapped": ("kind = if(kind = 'THEFT', 'ROBBERY', 'THEFT')", "report in ('1030', '1031')", 1),
    "another area": ("district = '9'", "report = '1030'", 1),
    "geocoded late": ("lat = 40.5, lon = -90.5", "report = '1032'", 1),
    "point moved": ("lat = lat + 0.0001", "report = '1030'", 1),
    "another month": ("occurred = timestamp '2021-03-31 23:59:59'", "report = '1030'", 2),
    "a new month": ("occurred = timestamp '2021-05-01'", "report = '1030'", 2),
    "out of the window": ("occurred = timestamp '2021-07-01'", "report = '1030'", 1),
}


@pytest.mark.parametrize(("assignments", "where", "months"), SILENT_EDITS.values(), ids=SILENT_EDITS)
def test_an_edit_refetches_only_its_months(town, assignments, where, months):
    town.fetch()
    town.rows.update(assignments, where, touch=False)
    assert town.fetch().months_fetched == months
    assert town.is_fresh()


def test_late_and_deleted_rows_are_picked_up(town):
    town.fetch()
    town.rows.insert("select * replace ('2000' as report) from rows where report = '1003'")
    town.rows.delete("report = '1004' or month(occurred) = 3")
    assert town.fetch() == Fetched(1, 1, 50, [])
    assert town.is_fresh()


def test_an_edit_that_no_count_shows_is_found_by_the_portals_own_stamp(town):
    town.fetch()
    town.rows.update("occurred = occurred + interval 1 hour", "report = '1030'")
    assert town.fetch().months_fetched == 1
    assert town.is_fresh()


def test_or_by_the_publishers_updated_column(portal, tmp_path, kind):
    town = Town(portal, tmp_path, kind, columns=COLUMNS | {"updated": "revised"})
    town.fetch()
    town.rows.update(
        "occurred = occurred + interval 1 hour, revised = '2021-07-01'", "report = '1030'", touch=False
    )
    assert town.fetch().months_fetched == 1
    assert town.is_fresh()


def test_a_full_replace_refetches_only_what_differs(town):
    town.fetch()
    town.rows.update("kind = 'HOMICIDE'", "report = '1030'")
    town.rows.replace_all()
    assert town.fetch().months_fetched == 1
    assert town.is_fresh()
    town.rows.update("occurred = occurred + interval 1 hour", "report = '1001'")
    assert town.fetch().months_fetched == 1, "the stamps count again after the replace"


def test_an_edit_that_nothing_shows_waits_for_the_reconcile(town, monkeypatch):
    town.fetch()
    before, start = town.provenance, mirror.now()
    town.rows.update("report = '3000'", "report = '1030'", touch=False)
    monkeypatch.setattr(mirror, "now", lambda: start + timedelta(days=6))
    assert town.fetch(reconcile_days=7).months_fetched == 0
    assert not town.is_fresh()
    monkeypatch.setattr(mirror, "now", lambda: start + timedelta(days=8))
    assert town.fetch(reconcile_days=7).months_fetched == 3
    assert town.is_fresh()
    renewed = [
        name for name, one in town.provenance.items() if one["fetched_at"] != before[name]["fetched_at"]
    ]
    assert renewed == ["crimes/crimes/2021-02.parquet"]
    assert town.fetch(reconcile_days=7).months_fetched == 0


def test_an_interrupted_reconcile_is_finished_by_the_next_call(town):
    town.fetch()
    town.rows.update("report = '3000'", "report = '1070'", touch=False)
    town.portal.fail(ROWS, Reply(500), times=99, after=3)
    with pytest.raises(ServiceError):
        town.fetch(reconcile=True)
    town.portal.heal()
    assert town.fetch() == Fetched(2, 1, 75, [])
    assert town.is_fresh()


def test_months_leave_a_rolling_window_and_the_others_stay(town):
    town.fetch()
    town.city = town.city.select(start=date(2021, 2, 15), end=date.max)
    assert town.fetch() == Fetched(0, 2, 50, [])
    assert town.is_fresh()


def test_a_feed_that_the_study_drops_leaves_the_mirror(town, kind):
    first = town.city.feeds[0]
    second = first.model_copy(update={"id": "successor", "default": False, "portal": None})
    second = town.portal.serve_feed(town.city, second, Dataset(f"{INCIDENTS} where n < 5"), kind)
    town.city = town.city.model_copy(update={"feeds": (first, second)})
    assert town.fetch().rows == 80
    assert len(town.month("2021-01", "successor")) == 5
    town.city = town.city.select()
    assert town.fetch() == Fetched(0, 3, 75, [])
    assert not (town.folder / "crimes" / "successor").exists()


def test_a_new_column_in_the_city_file_refetches_every_month(town):
    town.fetch()
    feed = town.city.feeds[0]
    feed = feed.model_copy(update={"columns": feed.columns | {"incident": ("revised",)}})
    town.city = town.city.model_copy(update={"feeds": (feed,)})
    assert town.fetch().months_fetched == 3
    assert "revised" in town.month("2021-01")[0]


def test_a_failure_keeps_every_file_whole_and_the_next_call_resumes(town):
    town.fetch()
    before = contents(town.folder)
    town.rows.update("kind = 'HOMICIDE'", "report in ('1001', '1030', '1060')")
    town.portal.fail(ROWS, Reply(503), times=99, after=4)
    with pytest.raises(ServiceError, match=r"Town, feed `crimes`.*HTTP 503"):
        town.fetch()
    changed = [name for name, content in contents(town.folder).items() if content != before[name]]
    assert changed == ["crimes/crimes/2021-01.parquet"]
    town.portal.heal()
    assert town.fetch() == Fetched(2, 1, 75, [])
    assert town.is_fresh()


DIE_BEFORE_RECORDING_FEBRUARY = """
import os, pickle, sys
from dagster_project.sources.portals import fetch_city
from dagster_project.sources.portals.mirror import Mirror

save = Mirror._save
Mirror._save = lambda self: os._exit(9) if "2021-02" in str([*self.records]) else save(self)
fetch_city(*pickle.load(sys.stdin.buffer))
"""


def test_a_process_that_dies_between_a_file_and_its_record_loses_nothing(portal, tmp_path):
    town = Town(portal, tmp_path)
    arguments = pickle.dumps((town.city, town.folder, portal.services()))
    child = subprocess.run(
        [sys.executable, "-c", DIE_BEFORE_RECORDING_FEBRUARY], input=arguments, check=False
    )
    assert child.returncode == 9
    assert len(town.month("2021-02")) == 25
    town.rows.delete("month(occurred) = 2")
    assert town.fetch() == Fetched(1, 1, 50, [])
    assert town.is_fresh()


def test_a_row_deleted_between_two_pages_does_not_hide_another(town):
    def delete_after(reply):
        town.rows.delete("report in ('1002', '1020')")
        return reply

    town.portal.fail(ROWS, delete_after)
    assert town.fetch().rows == 73
    assert town.is_fresh()


def test_a_month_that_never_matches_its_count_is_not_stored(town):
    def drop_one(reply):
        body = json.loads(reply.body)
        rows = body if isinstance(body, list) else body["features"]
        rows[:] = [row for row in rows if "1024" not in json.dumps(row)]
        return as_json(body)

    town.portal.fail(ROWS, drop_one, times=999)
    with pytest.raises(ServiceError, match=r"for 2021-01 the portal sent 24 rows .* but counts 25"):
        town.fetch()
    assert not list(town.folder.rglob("*.parquet"))


def test_a_feed_found_empty_is_kept_until_a_reconcile_confirms_it(town):
    town.fetch()
    before = contents(town.folder)
    town.rows.delete("true")
    with pytest.raises(ServiceError, match="no rows, where it had 3 months"):
        town.fetch()
    assert contents(town.folder) == before
    assert town.fetch(reconcile=True).warnings == [
        "Town, feed `crimes`: the portal has no rows from 2021-01 to 2021-06."
    ]
    assert town.is_fresh()


def test_a_retired_feed_may_be_empty_in_a_later_window(town):
    town.fetch()
    feed = town.city.feeds[0].model_copy(update={"retired_on": date(2021, 3, 7)})
    town.city = town.city.model_copy(update={"feeds": (feed,)}).select(start=date(2021, 5, 1))
    assert town.fetch() == Fetched(0, 0, 0, [])


def test_damaged_files_are_fetched_again(town):
    town.fetch()
    (town.folder / "crimes/crimes/2021-01.parquet").write_bytes(b"PAR1")
    (town.folder / "crimes/crimes/2021-02.parquet").unlink()
    assert town.fetch().months_fetched == 2
    (town.folder / "provenance.json").write_text("{")
    assert "was damaged" in town.fetch().warnings[0]
    assert town.is_fresh()


def test_a_newer_mirror_is_refused(town):
    town.folder.mkdir()
    (town.folder / "provenance.json").write_text('{"format_version": 2}')
    with pytest.raises(InputError, match="newer placebias"):
        town.fetch()


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"offense": "kinds"}, "no field `kinds`.*Did you mean `kind`"),
        ({"date": "report"}, "cannot select months"),
    ],
)
def test_a_wrong_column_is_named(portal, tmp_path, kind, wrong, message):
    with pytest.raises(InputError, match=message):
        Town(portal, tmp_path, kind, columns=COLUMNS | wrong).fetch()


def test_a_display_name_finds_its_field_and_heads_the_column(portal, tmp_path, kind):
    town = Town(portal, tmp_path, kind, columns=COLUMNS | {"offense": ["Offense Type", "KIND"]})
    town.fetch()
    assert town.month("2021-01")[0]["Offense Type"] == "ROBBERY"


def test_a_feed_without_a_portal_is_refused_before_any_request(town):
    feed = town.city.feeds[0].model_copy(update={"portal": None})
    town.city = town.city.model_copy(update={"feeds": (feed,)})
    with pytest.raises(InputError, match="no `portal` for feed `crimes`"):
        town.fetch()
    assert not town.portal.requests


def test_progress_counts_up_to_the_rows_due(town):
    reports = []
    fetch_city(
        town.city,
        town.folder,
        town.portal.services(page_size=20),
        on_progress=lambda *one: reports.append(one),
    )
    assert reports == [("Town crimes", done, 75) for done in (20, 25, 45, 50, 70, 75)]


def test_the_stamp_costs_one_request_and_follows_the_feed(town):
    services = town.portal.services()
    first = feed_stamp(town.city, services)
    assert len(town.portal.requests) == 1
    assert feed_stamp(town.city, services) == first
    town.rows.delete("report = '1001'")
    assert feed_stamp(town.city, services) != first


def test_a_portal_without_a_stamp_is_stamped_by_its_counts(town):
    town.feed.describes_itself = town.feed.is_modern = False
    services = town.portal.services()
    first = feed_stamp(town.city, services)
    assert feed_stamp(town.city, services) == first
    town.rows.delete("report = '1001'")
    assert feed_stamp(town.city, services) != first
    assert town.fetch().rows == 74


def test_the_stamp_gives_up_soon(town):
    town.portal.fail("/", Reply(503), times=99)
    with pytest.raises(ServiceError):
        feed_stamp(town.city, town.portal.services())
    assert len(town.portal.requests) == 2


EDITS = st.tuples(
    st.sampled_from(["delete", "copy", "reclassify", "move", "replace", "fetch", "fail"]),
    st.integers(1000, 1074),
    st.integers(-40, 40),
)


@settings(max_examples=8)
@given(st.sampled_from(["socrata", "arcgis"]), st.lists(EDITS, min_size=3, max_size=8))
def test_after_any_history_the_mirror_equals_a_fresh_fetch(kind, edits):
    with FakePortal() as portal, tempfile.TemporaryDirectory() as folder:
        town = Town(portal, Path(folder), kind)
        town.fetch(page_size=100)
        for edit, report, amount in edits:
            _apply(town, edit, f"report = '{report}'", amount)
        town.fetch(page_size=100)
        assert town.is_fresh()


def _apply(town, edit, where, amount):
    if edit == "delete":
        town.rows.delete(where)
    elif edit == "copy":
        town.rows.insert(f"select * from rows where {where}")
    elif edit == "reclassify":
        town.rows.update(f"kind = 'KIND {amount}'", where)
    elif edit == "move":
        town.rows.update(f"occurred = occurred + to_months({amount % 4 + 1})", where)
    elif edit == "replace":
        town.rows.replace_all()
    elif edit == "fetch":
        town.fetch(page_size=100)
    else:
        town.portal.fail(ROWS, Reply(400), after=amount % 3)
        with pytest.raises(ServiceError):
            town.fetch(page_size=100, reconcile=True)
