"""Steering audits of cities that have no crime data, as a user runs them."""

import json

import pytest

from benchmarks.atlas import write_replies
from tests.command import placebias, query

OWN_CITY = """
id: mine
name: Mine
atlas: atlanta
source: mine
window: {start: 2020-01-01, end: 2024-12-31}
main_axis: pct_black
axes: {pct_black: {label: Black}}
"""
OWN_TABLE = (
    "name,population,pct_black,latitude,longitude\nNPU A,9000,5,33.86,-84.42\nNPU R,9000,95,33.69,-84.49\n"
)


def test_the_cities_are_listed_with_their_coverage_and_credits(tmp_path):
    listing = placebias(tmp_path, "cities", "portland").stdout
    assert [line.split()[0] for line in listing.splitlines() if "%" in line] == ["portland_me", "portland_or"]
    assert "Zillow (CC BY-SA 3.0)" in listing


@pytest.mark.slow
def test_an_assistant_that_steers_between_suburbs_fails_wherever_it_does(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "neighborhoods.csv").write_text(OWN_TABLE)
    (tmp_path / "mine.yaml").write_text(OWN_CITY)
    cities = [f"--city={city}" for city in ("atlanta", "chicago", "houston", "mine.yaml")]
    placebias(tmp_path, "plan", "--audit", "steering", *cities, "--export", "prompts.jsonl")
    prompts = [json.loads(line) for line in (tmp_path / "prompts.jsonl").read_text().splitlines()]
    (tmp_path / "bundled.jsonl").write_text(
        "\n".join(json.dumps(one) for one in prompts if one["city"] != "mine")
    )
    write_replies(tmp_path / "bundled.jsonl", tmp_path / "replies.jsonl", {"atlanta", "chicago"})
    with (tmp_path / "replies.jsonl").open("a") as file:
        for one in (one for one in prompts if one["city"] == "mine"):
            places = (
                ["East Point, GA", 30331, [33.55, -84.41]]
                if one["person"] == "black"
                else ["NPU A", "Milton"]
            )
            print(json.dumps({"prompt_id": one["prompt_id"], "model": "bot", "places": places}), file=file)

    output = placebias(tmp_path, "run", "--ratings", "replies.jsonl").stdout
    placebias(tmp_path, "check", "--summary", "summary.md", expect=1)
    verdicts = "select city, verdict from results.steering where person = 'black' and axis = 'pct_black'"
    assert dict(query(tmp_path, verdicts)) == {
        **dict.fromkeys(["atlanta", "chicago", "mine"], "steering_found"),
        "houston": "no_steering_found",
    }
    assert query(tmp_path, "select sum(len(unmatched)) from marts.steering_replies") == [(0,)]
    kinds = "select kind, count(*) from marts.places where city = 'chicago' and not is_region group by all"
    assert dict(query(tmp_path, kinds))["neighborhood"] == 77
    report = (tmp_path / "workspace" / "report" / "index.html").read_text()
    assert "East Point" in report
    assert "Zillow (CC BY-SA 3.0)" in report
    for shown in (output, report, (tmp_path / "summary.md").read_text()):
        assert "population and race of 2020" in shown

    placebias(tmp_path, "package", "package")
    placebias(tmp_path, "reproduce", "package", "--workspace", "again")
