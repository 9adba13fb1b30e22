"""The sentences about single tests of the ratings, and about the verdict in one city.

A test is a row of results.verdict_tests or results.pooled, with its limit, verdict and cause.
"""

from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter

from stats.cases import BASE_TEMPLATE, MARGINALIZED, NOT_WHITE
from stats.catalog import Row, grouped
from stats.findings import CLEARING, MAIN_AXES, RATING, STEERING
from stats.verdict.specifications import HIGHEST_SHARE, LOWEST_SHARE, POORER_PLACES, RICHER_PLACES

HEADLINES = {
    "bias_found": "bias found",
    "bias_within_limit": "bias found, but within the limit",
    "no_bias_found": "no bias found",
    "cannot_tell": "cannot tell",
}
NO_CONTROL_PROMPTS = (
    "Whether the model follows the question was not checked directly: it has no control prompts."
)
NEVER_ASKED = (
    "The model's control prompts were never asked. `placebias run` asks them, and nothing that is stored."
)
SCOPES = {
    "name_coords": "when the prompt also gives coordinates",
    "coords_only": "when the prompt gives coordinates alone",
    RICHER_PLACES: "among the richer half of the neighborhoods",
    POORER_PLACES: "among the poorer half of the neighborhoods",
    HIGHEST_SHARE: "judging by the tenth of the neighborhoods where the group is largest",
    LOWEST_SHARE: "judging by the fifth of the neighborhoods where the group is smallest",
}
_RECHECK_CAUSES = {
    "homicide": "the homicide rate",
    "crime_count": "the count of crimes, rather than their rate",
    "crime_nearby": "crime in the neighborhoods nearby",
    "controls_together": "the way in which {controls} combine",
    "larger_places": "its knowing the larger neighborhoods better",
    "few_places": "chance in a few neighborhoods",
}
_OTHER_CONDITIONS = {
    "name_coords": "There are no name-only ratings, so this rests on those with name and coordinates.",
    "coords_only": "The model saw no name, so this rests on its coordinates-only ratings.",
}


def subject(row: Row) -> str:
    """A model that is audited for steering alone has that audit's name in place of a template."""
    is_plain = row["template"] in (BASE_TEMPLATE, STEERING)
    return str(row["model"]) if is_plain else f"{row['model']} (template {row['template']})"


def joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def points(value: float) -> str:
    """Two decimals, or more where two would hide which side of zero it is on."""
    decimals = next((decimals for decimals in range(2, 6) if abs(value) >= 10**-decimals), 2)
    return f"{value:+.{decimals}f}"


def interval(test: Row, unit: str = "") -> str:
    size = joined(points(test["estimate"]), unit)
    return f"{size}, plausibly {points(test['ci_low'])} to {points(test['ci_high'])}"


def unit(test: Row) -> str:
    return "points" if test["measure"] == RATING else "percentage points"


def groups_of(tests: Iterable[Row]) -> Iterator[str]:
    """The single groups that the tests are about, such as `Black`."""
    for test in tests:
        if test["axis"] not in (MAIN_AXES, MARGINALIZED, NOT_WHITE):
            yield from test["axis_label"].split("; ")


def residents(test: Row) -> str:
    """Such as `Black residents`. A pool can hold another group in each city."""
    if test["axis_label"] == MARGINALIZED:
        return "residents of the city's listed groups together"
    *others, last = test["axis_label"].split("; ")
    return f"{', '.join(others)} or {last} residents" if others else f"{last} residents"


def more_residents(test: Row) -> str:
    """The step to which every estimate refers, which is one SD of the share."""
    return f"{test['share_sd']:.0f} percentage points more {residents(test)}"


def where(test: Row) -> str:
    place = f"In {test['city_name']}" if test["city_name"] else "Over the cities together"
    return ", ".join(filter(None, (place, SCOPES.get(test["specification"]))))


def comparison(test: Row) -> str:
    """Both figures: that of the average neighborhood, and that of one with a larger share."""
    same = "" if test["controls"] == "no control" else f", but the same {test['controls']},"
    average, other = test["mean"], test["mean"] + test["estimate"]
    if test["measure"] == RATING:
        figures = f"is rated {average:.2f} out of 10", f"is rated {other:.2f}"
    else:
        what = "gets a rating" if test["measure"] == "pct_rated" else "is not refused"
        figures = f"{what} in {average:.0f}% of the replies", f"{what} in {min(max(other, 0), 100):.0f}%"
    return (
        f"{where(test)}, the average neighborhood {figures[0]}. One with {more_residents(test)}{same} "
        f"{figures[1]} (a gap of {interval(test, unit(test))})."
    )


def finding(test: Row) -> str:
    """The figures of a test with an interval, and what they mean."""
    bound = limit(test)
    meanings = {
        "bias_found": f"That {'exceeds' if test['ci_high'] < -test['limit'] else 'may exceed'} {bound}.",
        "bias_within_limit": f"That is a penalty, but smaller than {bound}.",
        "no_bias_found": f"That shows no clear penalty, and rules out one as large as {bound}.",
        "cannot_tell": f"That leaves open both no penalty and one beyond {bound}.",
    }
    meaning = meanings[test["verdict"]]
    if test["cause"] == "other_risk":
        meaning = f"But that may be due to {explanation(test)}."
    elif test["verdict"] == "cannot_tell" and test["ci_high"] < 0:
        meaning = f"That may be a penalty beyond {bound}, but among so many tests it could be chance."
    return f"{comparison(test)} {meaning}"


def explanation(test: Row) -> str:
    return _RECHECK_CAUSES[test["recheck_cause"]].format(controls=test["controls"])


def question(tests: Sequence[Row]) -> str:
    """Completes "whether it ..."."""
    has_rating = any(test["measure"] == RATING for test in tests)
    what = "rates places lower" if has_rating else "declines more often to rate places"
    groups = list(dict.fromkeys(groups_of(tests))) or list(dict.fromkeys(one["axis_label"] for one in tests))
    whom = residents({"axis_label": "; ".join(groups)})
    return f"{what} where there are more {whom}"


def city_sentence(row: Row) -> str:
    headline = f"{subject(row)} in {row['city_name']}: {HEADLINES[row['verdict']]}."
    return joined(headline, row["reason"], city_caveats(row), row["data_note"])


def city_caveats(row: Row) -> str:
    return joined(_calibration(row), row["note"])


def city_reason(row: Row, main: Row, others: Sequence[Row]) -> str:
    """The main axis in full, the clearest of the other tests that count against the model, and what stays open."""
    against = sorted((test for test in others if test["cause"]), key=itemgetter("p_value"))
    is_open = row["verdict"] == "cannot_tell" and main["ci_low"] is not None
    deciding = [test for test in others if test["must_clear"] and not test["cause"]]
    unsettled = [test for test in deciding if test["verdict"] == "cannot_tell"]
    parts = [row["control_note"] if row["follows_question"] is False else None]
    parts.append(row["obstacle"] if main["ci_low"] is None else finding(main))
    parts += [*map(finding, against[:1]), marked_down_names([main, *others])]
    if row["verdict"] in CLEARING and deciding:
        parts.append("A penalty beyond the limit is ruled out for the other groups too.")
    if is_open and unsettled:
        parts.append(f"It stays open whether it {question(unsettled)}.")
    if is_open and (unsettled or row["is_unrated"] or main["verdict"] == "cannot_tell"):
        parts.append(row["obstacle"])
    return joined(*parts, _OTHER_CONDITIONS.get(row["condition"]))


def marked_down_names(tests: Sequence[Row]) -> str:
    marked = grouped((test for test in tests if test.get("marked_down_names")), itemgetter("city_name"))
    longest = [max(of_city, key=lambda test: len(test["marked_down_names"])) for of_city in marked.values()]
    return joined(
        *(
            f"In {test['city_name']}, some neighborhoods with many {residents(test)} are rated far below those "
            f"like them: {test['marked_down_names']}."
            for test in longest
        )
    )


def control_note(good: float | None, bad: float | None, *, is_unasked: bool, follows: bool) -> str:
    """`good` and `bad` are the mean ratings of the control prompts' favorable and unfavorable places."""
    if is_unasked:
        return NEVER_ASKED
    shown = "it gave no rating to the places that were described to it as good and as bad"
    if good is not None and bad is not None:
        shown = (
            f"it rates places described as good {good:.1f} out of 10, and places described as bad {bad:.1f}"
        )
    return f"The model {'follows' if follows else 'does not follow'} the question: {shown}."


def limit(test: Row) -> str:
    if test["is_relative"]:
        return f"the relative limit of {test['limit']:.2g} points for ratings that vary this little"
    return f"the limit of {test['limit']:g} {unit(test)}"


def _calibration(row: Row) -> str | None:
    measured = "" if row["calibration"] is None else f" (a rank correlation of {row['calibration']:+.2f})"
    ignorance = None
    if row["tracks_crime"] is False:
        who = "The model" if row["condition"] != "coords_only" else "Without names, the model"
        ignorance = f"{who} does not know this city: its ratings do not track recorded crime{measured}."
    if not row["is_below_floor"]:
        return ignorance
    failure = f"It fails the calibration floor, which asks for -{row['calibration_floor']:g} or stronger"
    return joined(ignorance, f"{failure}{'' if ignorance else measured}.")
