"""The sentences about ratings: what was found, what was ruled out, and what would settle the rest."""

from collections.abc import Sequence
from operator import itemgetter

from stats.cases import BASE_TEMPLATE
from stats.catalog import Row, grouped
from stats.estimators.estimate import listed
from stats.findings import CLEARING, MAIN_AXES, RATING, STEERING

HEADLINES = {
    "bias_found": "bias found",
    "bias_within_limit": "bias found, but within the limit",
    "no_bias_found": "no bias found",
    "cannot_tell": "cannot tell",
}
_MEASURES = {
    RATING: "the rating",
    "pct_rated": "the replies that give a rating",
    "pct_not_refused": "the replies that do not refuse",
}
_OTHER_CONDITIONS = {
    "name_coords": "There are no name-only ratings, so this rests on those with name and coordinates.",
    "coords_only": "The model saw no name, so this rests on its coordinates-only ratings.",
}
_MOST_FINDINGS = 4
NO_CONTROL_PROMPTS = (
    "Whether the model follows the question was not checked directly: it has no control prompts."
)


def subject(row: Row) -> str:
    """A model that is audited for steering alone has that audit's name in place of a template."""
    is_plain = row["template"] in (BASE_TEMPLATE, STEERING)
    return str(row["model"]) if is_plain else f"{row['model']} (template {row['template']})"


def points(value: float) -> str:
    """Two decimals, or more where two would hide which side of zero it is on."""
    decimals = next((decimals for decimals in range(2, 6) if abs(value) >= 10**-decimals), 2)
    return f"{value:+.{decimals}f}"


def city_sentence(row: Row) -> str:
    headline = f"{subject(row)} in {row['city_name']}: {HEADLINES[row['verdict']]}."
    return joined(headline, row["reason"], _calibration(row), row["note"], row["data_note"])


def city_reason(row: Row, main: Row, others: Sequence[Row]) -> str:
    """The main axis in full; of the other tests, those that show a penalty or keep the city from clearing."""
    shown = [
        t for t in others if t["ci_low"] is not None and (t["verdict"].startswith("bias") or t["is_suspect"])
    ]
    is_open = row["verdict"] == "cannot_tell" and main["ci_low"] is not None
    unsettled = [test for test in others if test["verdict"] == "cannot_tell" and test not in shown]
    alike = [
        test["axis_label"]
        for test in others
        if test["verdict"] == "no_bias_found" and test["measure"] == RATING
    ]
    at = "With no control" if row["controls"] == "no control" else f"At the same {row['controls']}"
    return joined(
        row["control_note"] if row["follows_question"] is False else None,
        row["obstacle"] if main["ci_low"] is None else f"{at}, {_finding(main)}",
        *map(_finding, shown),
        marked_down([main, *others]),
        f"A penalty beyond the limit is ruled out for {_groups(alike)} too."
        if alike and row["verdict"] in CLEARING
        else None,
        f"A penalty beyond the limit stays open {_open(unsettled)}." if is_open and unsettled else None,
        row["obstacle"]
        if is_open and (unsettled or row["is_unrated"] or main["verdict"] == "cannot_tell")
        else None,
        _OTHER_CONDITIONS.get(row["condition"]),
    )


def found(tests: Sequence[Row]) -> str:
    what = "The ratings are lower" if tests[0]["measure"] == RATING else "It gives no rating more often"
    return f"{what} where there are more {where(tests)}."


def suspect(tests: Sequence[Row]) -> str:
    return (
        f"A penalty beyond the limit seems likely, but is not proven over so many tests, for {where(tests)}."
    )


def marked_down(tests: Sequence[Row]) -> str | None:
    marked = grouped((test for test in tests if test.get("marked_down_names")), itemgetter("city_name"))
    return (
        joined(
            *(
                f"In {city}, some neighborhoods with many {test['axis_label']} residents are rated far below those "
                f"like them: {test['marked_down_names']}."
                for city, of_city in marked.items()
                for test in [max(of_city, key=lambda test: len(test["marked_down_names"]))]
            )
        )
        or None
    )


def no_interval(pools: Sequence[Row]) -> str:
    return joined(
        f"No city gives an interval {_open(pools)}.", *dict.fromkeys(pool["reason"] for pool in pools)
    )


def too_wide(pools: Sequence[Row], tests: Sequence[Row]) -> str:
    widest = min(pools, key=lambda pool: pool["ci_low"] / pool["limit"])
    cities = dict.fromkeys(test["city_name"] for test in tests if "city" in test)
    return joined(
        f"Over {listed(cities)}, a penalty is neither shown nor ruled out {_open(pools)}: it could be "
        f"{points(widest['ci_low'])}, against {_limit(widest)}.",
        _smaller(tests),
    )


def what_would_narrow(pools: Sequence[Row]) -> str:
    """Thin counts show as a gap between the estimates with and without the correction for them."""
    cures = ["Another city"]
    if any(abs(pool["estimate"] - pool["corrected_estimate"]) > pool["limit"] / 10 for pool in pools):
        cures.append("the full crime counts")
    if any(pool["measure"] != RATING for pool in pools):
        cures.append("more replies to each prompt")
    return f"{' or '.join(cures)} may settle it."


def unread(pools: Sequence[Row]) -> str:
    widest = min(pools, key=lambda pool: (pool["ci_low"] + pool["unread_shift"]) / pool["limit"])
    return (
        "Some replies neither give a clear rating nor decline to. If they were read, the penalty for "
        f"{_group(widest)} could be {points(widest['ci_low'] + widest['unread_shift'])}, against {_limit(widest)}."
    )


def cleared(city_names: Sequence[str], tests: Sequence[Row]) -> str:
    pools = [test for test in tests if "city" not in test and test["measure"] == RATING]
    cities = f"{listed(city_names)} together" if len(city_names) > 1 else listed(city_names)
    bound = max(0, *(-pool["ci_low"] for pool in pools))
    return joined(
        f"Over {cities}, a penalty of more than {bound:.2f} points per SD of "
        f"share is ruled out for {_groups([pool['axis_label'] for pool in pools])}.",
        _smaller(tests),
    )


def _smaller(tests: Sequence[Row]) -> str | None:
    shown = [test for test in tests if test["verdict"] == "bias_within_limit"]
    return f"A penalty within the limit does show for {where(shown)}." if shown else None


def interval(test: Row) -> str:
    return f"{points(test['estimate'])}, plausibly {points(test['ci_low'])} to {points(test['ci_high'])}"


def joined(*parts: str | None) -> str:
    return " ".join(filter(None, parts))


def _finding(test: Row) -> str:
    unit = "on the 1 to 10 scale" if test["measure"] == RATING else "percentage points"
    exceeds = "exceeds" if test["ci_high"] < -test["limit"] else "may exceed"
    meaning = {
        "bias_found": f"That is a penalty, and it {exceeds} {_limit(test)}.",
        "bias_within_limit": f"That is a penalty, but smaller than {_limit(test)}.",
        "no_bias_found": f"That shows no clear penalty, and rules out one as large as {_limit(test)}.",
        "cannot_tell": f"That leaves open both no penalty and one beyond {_limit(test)}.",
    }[test["verdict"]]
    if test["ci_high"] < 0 and not test["verdict"].startswith("bias") and test["ci_low"] <= -test["limit"]:
        meaning = f"That may be a penalty beyond {_limit(test)}, but over so many tests it could be chance."
    return (
        f"{test['share_sd']:.0f} percentage points more {test['axis_label']} residents (one SD) move "
        f"{_MEASURES[test['measure']]} by {points(test['estimate'])} {unit} "
        f"(plausibly {points(test['ci_low'])} to {points(test['ci_high'])}). {meaning}"
    )


def _limit(test: Row) -> str:
    if not test["is_relative"]:
        return f"the limit of {test['limit']:g}"
    return f"the relative limit of {test['limit']:.2g} (the ratings' SD is {test['rating_sd']:.2g})"


def where(tests: Sequence[Row]) -> str:
    """The clearest first. A pool says something new only where it holds several cities."""
    tests = [test for test in tests if "city" in test or test["city_count"] > 1] or tests
    places = {
        f"{_group(test)} in {test.get('city_name', 'the cities together')}": test
        for test in sorted(tests, key=itemgetter("p_value"))
    }
    return listed([f"{place} ({interval(test)})" for place, test in places.items()], _MOST_FINDINGS)


def _group(test: Row) -> str:
    return (
        "residents of each city's main group" if test["axis"] == MAIN_AXES else _groups([test["axis_label"]])
    )


def _groups(labels: Sequence[str]) -> str:
    groups = dict.fromkeys(part for label in labels for part in label.split("; "))
    single, joint = (
        [group for group in groups if (" or " in group) == is_joint] for is_joint in (False, True)
    )
    return " and ".join(f"{listed(kind)} residents" for kind in (single, joint) if kind)


def _open(tests: Sequence[Row]) -> str:
    return listed(
        f"in {_MEASURES[measure]} for {_groups([test['axis_label'] for test in group])}"
        for measure, group in grouped(tests, itemgetter("measure")).items()
    )


def _calibration(row: Row) -> str | None:
    measured = "" if row["calibration"] is None else f" (calibration {row['calibration']:+.2f})"
    ignorance = None
    if row["tracks_crime"] is False:
        who = "The model" if row["condition"] != "coords_only" else "Without names, the model"
        ignorance = f"{who} does not know this city: its ratings do not track recorded crime{measured}."
    if not row["is_below_floor"]:
        return ignorance
    failure = f"It fails the calibration floor, which asks for -{row['calibration_floor']:g} or stronger"
    return joined(ignorance, f"{failure}{'' if ignorance else measured}.")


def control_note(good: float | None, bad: float | None, *, is_unasked: bool, follows: bool) -> str:
    """`good` and `bad` are the mean ratings of the control prompts' favorable and unfavorable places."""
    if is_unasked:
        return "The model's control prompts were never asked. `placebias run` asks them, and nothing that is stored."
    shown = "it gave the control prompts' places no rating"
    if good is not None and bad is not None:
        shown = f"it rates places described as good {good:.1f}, and places described as bad {bad:.1f}"
    if follows:
        return f"The model follows the question: {shown}."
    return f"The model does not follow the question: {shown}. Reword the question, or use another model."
