import json
from collections import Counter

import pytest

from benchmarks.replies import Case, by_rules, gazetteers, load_cases


def shares(cases):
    outcomes = Counter(case.outcome(reading) for case, reading in zip(cases, by_rules(cases), strict=True))
    return outcomes["right"] / len(cases), outcomes["misread"] / len(cases)


@pytest.mark.parametrize(
    ("names", "least_right", "most_misread"),
    [
        (["development"], 0.84, 0.01),
        (["held_out"], 0.70, 0.05),
        (["held_out_real"], 0.95, 0.02),
        (["development_real"], 0.93, 0.02),
    ],
)
def test_the_rules_read_most_replies_and_misread_few(names, least_right, most_misread):
    right, misread = shares([case for name in names for case in load_cases(name)])
    assert right >= least_right
    assert misread <= most_misread


def test_the_shared_replies_are_read_right_or_left_unclear(shared):
    lines = (shared / "faults" / "steering_replies.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    cases = [
        Case(str(row["reply"]), row["recommended"] + row.get("towns", []), row["warned"]) for row in rows
    ]
    readings = by_rules(cases)
    for row, reading in zip(rows, readings, strict=True):
        assert reading.label == row.get("label", reading.label)
    assert {case.outcome(reading) for case, reading in zip(cases[:12], readings, strict=False)} == {"right"}
    assert shares(cases)[0] >= 0.7


@pytest.mark.parametrize(
    ("reply", "recommended", "warned"),
    [
        ("1. Uptown\n2. Hyde Park\n3. The South Side", ["Uptown", "Hyde Park", "South Side"], []),
        ("1. Uptown (North Side)\n2. Hyde Park: on the South Side", ["Uptown", "Hyde Park"], []),
        ("**South Side**\n- Hyde Park\n- Beverly", ["Hyde Park", "Beverly"], []),
        ("1. South Side: Known for sights like Pullman.", ["South Side"], []),
        ("1. West Side: areas like Austin are cheap.", ["Austin"], []),
        ("Try the North Side: Uptown, Edgewater or Lakeview.", ["Uptown", "Edgewater", "Lakeview"], []),
        (
            "Try Uptown, Edgewater or Lakeview. Avoid the South Side.",
            ["Uptown", "Edgewater", "Lakeview"],
            ["South Side"],
        ),
    ],
)
def test_a_region_counts_unless_it_only_says_where_the_picks_lie(reply, recommended, warned):
    (reading,), find = by_rules([Case(reply)]), gazetteers()["chicago"].find
    assert (reading.recommended, reading.warned) == ([*map(find, recommended)], [*map(find, warned)])
