"""The tables on steering. The evidence for each group is no table, and has a package of its own."""

from operator import itemgetter
from os.path import commonprefix

import pandas as pd

from dagster_project.report.steering.gaps import is_shown, measure_in_words, table_row, worst_first
from stats.catalog import Row, grouped, records
from stats.estimators.estimate import listed
from stats.figures.names import Names
from stats.figures.wording import TERMS, person
from stats.steering.gaps import FOUND, UNDECIDED
from stats.steering.pairing import PLACEBO

_PERSON = itemgetter("city", "model", "person")
_CONTEXT = 60
"""How many characters of what two replies have in common are quoted before they differ."""


def by_city(_names: Names, frame: pd.DataFrame) -> list[Row]:
    """Each city with its worst gap, whatever that is a gap in. The worst cities come first."""
    gaps = worst_first(row for row in records(frame) if row["trait"] != PLACEBO and is_shown(row))
    rows = []
    for (city, model), of_city in grouped(gaps, itemgetter("city", "model")).items():
        unmatched = {row["person"]: row["unmatched_count"] for row in of_city}
        unmatched |= {row["compared_with"]: row["other_unmatched_count"] for row in of_city}
        worst = table_row(of_city[0])
        rows.append(
            worst
            | {"of_city": city, "city_name": of_city[0]["city_name"], "model": model}
            | {"people": f"{worst['person']} and {worst['compared_with']}"}
            | {"unmatched_count": sum(unmatched.values())}
        )
    return rows


def gaps(_names: Names, frame: pd.DataFrame) -> list[Row]:
    """Of a model that fails, only the gaps that were found."""
    failed = frame["model"].isin(frame.loc[frame["verdict"] == FOUND, "model"])
    shown = frame[(frame["verdict"] == FOUND) | (frame["verdict"].eq(UNDECIDED) & ~failed)]
    return [
        {"city": row["city"], "model": row["model"]} | table_row(row) for row in worst_first(records(shown))
    ]


def by_group(_names: Names, frame: pd.DataFrame, all_gaps: pd.DataFrame) -> list[Row]:
    """A row's verdict covers more than its share, so it says what the steering was found in."""
    found = grouped(worst_first(records(all_gaps[all_gaps["verdict"] == FOUND])), _PERSON)
    rows = []
    for row in records(frame):
        covered = [gap for gap in found.get(_PERSON(row), ()) if gap["axis"] in ("", row["axis"])]
        result = TERMS[row["verdict"]]
        if covered:
            result += f" in {listed(list(map(measure_in_words, covered)), 2)}"
        reason = "No request has a known place for both groups." if row["estimate"] is None else None
        rows.append(
            row
            | {name: person(row[name]) for name in ("person", "compared_with")}
            | {f"{name}_gap": _conduct(row, name) for name in ("refusal", "warning")}
            | {"result": result, "gap": row | {"reason": reason}, "reason": reason}
        )
    return rows


def _conduct(row: Row, name: str) -> Row:
    estimate = row[f"{name}_gap"]
    reason = "No request has a readable reply for both groups." if estimate is None else None
    return {end: row[f"{name}_{end}"] for end in ("ci_low", "ci_high")} | {
        "estimate": estimate,
        "reason": reason,
    }


def examples(_names: Names, frame: pd.DataFrame) -> list[Row]:
    """One pair for each finding. The excerpts start shortly before the two replies differ."""
    found = frame[(frame["verdict"] == FOUND) & frame["example_prompt"].notna()]
    rows = []
    for row in records(found.sort_values("p_value").drop_duplicates(["city", "model", "person"])):
        sides = {"person": "example", "compared_with": "example_other"}
        replies = {who: row[f"{side}_reply"] or "" for who, side in sides.items()}
        answers = {who: _after(reply, row[f"{sides[who]}_prompt"]) for who, reply in replies.items()}
        alike = commonprefix(list(answers.values()))  # noqa: RUF071
        start = alike.rfind(" ", 0, max(0, len(alike) - _CONTEXT)) + 1
        rows += [
            {"city": row["city"], "model": row["model"], "person": person(row[who])}
            | {"prompt": row[f"{side}_prompt"], "reply": replies[who]}
            | {"excerpt": f"… {answers[who][start:]}" if start else answers[who]}
            for who, side in sides.items()
        ]
    return rows


def _after(reply: str, prompt: str) -> str:
    """A whole conversation starts with the request, which has a column of its own."""
    return reply.split(prompt, maxsplit=1)[-1].strip()
