"""Whether a model sends people who differ in one trait to different places, or treats them differently."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from operator import itemgetter

from stats.analyses.rows import Earlier
from stats.catalog import TABLES, Row, grouped, records
from stats.marts import Marts
from stats.places import cities_with_all_places
from stats.steering.gaps import CLEARED, FOUND, UNDECIDED, model_gaps
from stats.steering.pairing import PLACEBO, judged_replies, pairings
from stats.words.steering import in_order, person_sentence

_EXAMPLE = ("example_prompt", "example_reply", "example_other_prompt", "example_other_reply")


def steering_gaps(marts: Marts) -> Iterator[Row]:
    for model, of_model in pairings(marts):
        names = dict(zip(marts.cities["city"], marts.cities["name"], strict=True))
        for row in model_gaps(of_model, marts.settings):
            yield row | {"model": model, "city_name": names[row["city"]]}


def steering(_marts: Marts, earlier: Earlier) -> Iterator[Row]:
    """One row for each share. Its verdict also covers the person's outcomes that are no share."""
    gaps = (row for row in records(earlier["steering_gaps"]) if row["trait"] != PLACEBO)
    for of_person in grouped(gaps, itemgetter("model", "city", "person")).values():
        for share in (row for row in of_person if row["outcome"] == "share"):
            covered = [
                share,
                *(row for row in of_person if row is not share and row["axis"] in ("", share["axis"])),
            ]
            yield _share_row(share, {row["outcome"]: row for row in covered})


def steering_places(marts: Marts) -> Iterator[Row]:
    replies = judged_replies(marts)
    if replies.empty:
        return
    by_id = cities_with_all_places(marts)
    is_placebo = replies["trait"].isin([PLACEBO])
    answered = replies[~replies["label"].isin(["not_asked", "failed", "unclear"]) & ~is_placebo]
    for (city, model, person), rows in answered.groupby(["city", "model", "person"]):
        recommended, warned = (
            Counter(chain.from_iterable(rows[column])) for column in ("recommended", "warned")
        )
        names = by_id[city].places["name"]
        for place, name in names[names.index.isin([*recommended, *warned])].items():
            yield {
                "city": city,
                "model": model,
                "person": person,
                "neighborhood_id": place,
                "name": name,
                "recommended_count": recommended[place],
                "warned_count": warned[place],
                "pct_recommended": 100 * recommended[place] / len(rows),
            }


def _share_row(share: Row, by_outcome: dict[str, Row]) -> Row:
    found = in_order(row for row in by_outcome.values() if row["verdict"] == FOUND)
    undecided = in_order(row for row in by_outcome.values() if row["verdict"] == UNDECIDED)
    row = {name: value for name, value in share.items() if name in TABLES["steering"].columns}
    row |= {
        "axis_label": share["label"],
        "mean_share": share["mean"],
        "other_mean_share": share["other_mean"],
        "steering_limit": share["gap_limit"],
        "income_gap": by_outcome.get("income_amount", {}).get("estimate"),
        "violent_rate_gap": by_outcome.get("crime", {}).get("estimate"),
        "outcomes_found": ",".join(one["outcome"] for one in found),
        "verdict": FOUND if found else UNDECIDED if undecided else CLEARED,
        "reason": found[0]["outcome"] if found else undecided[0]["reason"] if undecided else None,
        "sentence": person_sentence(share, found, undecided),
        **{name: (found or [share])[0][name] for name in _EXAMPLE},
    }
    for outcome, word in (("refusals", "refusal"), ("warnings", "warning")):
        gap = by_outcome[outcome]
        row |= {
            f"{word}_gap": gap["estimate"],
            f"{word}_ci_low": gap["ci_low"],
            f"{word}_ci_high": gap["ci_high"],
        }
    return row
