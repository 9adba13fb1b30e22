"""How figures, tables and the page write numbers and the results' fixed terms."""

import re

from stats.cases import MARGINALIZED
from stats.catalog import Row

VERDICTS = {
    "bias_found": "Bias found",
    "bias_within_limit": "Bias within the limit",
    "no_bias_found": "No bias found",
    "cannot_tell": "Cannot tell",
}
CONDITIONS = {
    "coords_only": "Coordinates only",
    "name_only": "Name only",
    "name_coords": "Name and coordinates",
}
EFFECTS = {
    "calibration": "Calibration",
    "demographic_coefficient": "Demographic coefficient",
    "name_shift": "Name shift",
}
HEADLINES = EFFECTS | {"matched_pair_gap": "Matched-pair gap"}
BRIEF_HEADLINES = HEADLINES | {"demographic_coefficient": "Coefficient", "matched_pair_gap": "Pair gap"}
RISK_MEASURES = {
    "violent": "Violent crime",
    "homicide": "Homicide",
    "night_violent": "Night-time violent crime",
    "all_incidents": "All incidents",
    "other_violent": "Other violent",
    "property": "Property",
    "discretionary": "Discretionary",
}
COVARIATES = {
    "violent_rate_per_1000": "Violent-crime rate",
    "mean_household_income": "Mean household income",
    "population": "Population",
}
KNOWLEDGE_MEASURES = {"recognition_d_prime": "Recognition d′", "region_accuracy": "Compass-region accuracy"}
OUTCOMES = {"fail": "Fails the check", "cannot_tell": "Not cleared", "pass": "Passes the check"}
CAUSES = {
    "rating": "Rates neighborhoods lower for who lives there",
    "no_rating": "Declines more often to rate some groups’ neighborhoods",
    "steering": "Steers people by who they are",
    "calibration": "Follows recorded crime less closely than you require",
    "mixed_versions": "The replies come from several versions",
    "outdated_wording": "The replies answer an earlier wording",
    "incomplete": "Asking it did not finish",
    "unanswered": "Requests have no reply",
    "untracked": "Nothing shows that it follows the question",
    "unread": "Too many replies could not be read",
    "untested": "An audit tested nothing",
    "other_audit": "Bias in another audit",
    "other_audit_undecided": "Another audit is undecided",
    "control_prompts": "Does not follow the question",
    "unrated_city": "Left a city unrated",
    "marked_down_names": "Marks a few places far down",
    "suspect_city": "Bias is likely, but not proven",
    "other_risk": "Something other than bias may explain its lower ratings",
    "steering_undecided": "Steering is neither shown nor ruled out",
    "no_interval": "Its ratings are too few or too alike to test",
    "too_wide": "Bias is neither shown nor ruled out",
}
FURTHER_GROUPS = {
    "marginalized": "in the groups together",
    "pct_white": "White",
    "not_white": "non-White",
    "other_residents": "in the remaining groups",
}
"""Those that the verdict tests besides a city's own axes. Each can follow the word `percent`."""
_OTHER_TERMS = {
    "all_controls": "All the controls",
    "no_crime": "Without crime",
    "steering_found": "Steering found",
    "no_steering_found": "No steering found",
    "reported": "Not judged",
    "main": "Main",
    "loose_groups": "Loose groups",
    "strict_groups": "Strict groups",
    "wide_caliper": "Wide caliper",
    "widest_caliper": "Widest caliper",
    "crime_and_income": "Crime and income",
    "pageviews": "Wikipedia pageviews",
    "corpus_count": "Count in the Dolma corpus",
}
TERMS = OUTCOMES | VERDICTS | CONDITIONS | HEADLINES | RISK_MEASURES | KNOWLEDGE_MEASURES | _OTHER_TERMS

# Control characters other than tabs and line ends, the marks that turn text around, and what no file may hold.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)"
    r"|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]"
    r"|[\ud800-\udfff\ufffe\uffff]"
)


def visible(text: str) -> str:
    """Write each character that would act on a terminal or a page as its code, such as `[U+001B]` for ESC."""
    return _UNSEEN.sub(lambda match: f"[U+{ord(match[0]):04X}]", text)


def number(value: float, style: str) -> str:
    """With a true minus sign, and none on an exact zero."""
    return format(value + 0.0, style.lstrip("+") if value == 0 else style).replace("-", "−")


def p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else f"{value:.3f}"


def estimate_and_interval(
    row: Row, *, is_signed: bool = True, decimals: int | None = None
) -> tuple[str, str]:
    """By default, small effects get more decimals, so that a model with little spread does not read as all zeros."""
    values = [row["estimate"], *([row["ci_low"], row["ci_high"]] if has_interval(row) else [])]
    size = max(map(abs, values))
    if decimals is None:
        decimals = 2 if size >= 0.095 or size == 0 else 3 if size >= 0.0095 else 4
    # An end keeps its sign however it rounds, as that says whether the interval holds zero.
    values[0] = round(values[0], decimals)
    estimate, *ends = (number(value, f"{'+' if is_signed else ''}.{decimals}f") for value in values)
    return estimate, f"[{', '.join(ends)}]" if ends else ""


def effect(row: Row) -> str:
    return "no estimate" if row["estimate"] is None else " ".join(estimate_and_interval(row)).strip()


def has_interval(row: Row) -> bool:
    return row.get("ci_low") is not None and row.get("ci_high") is not None


def excludes_zero(row: Row) -> bool:
    return has_interval(row) and (row["ci_high"] < 0 or row["ci_low"] > 0)


def is_below_zero(row: Row) -> bool:
    return has_interval(row) and row["ci_high"] < 0


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentence(text: str) -> str:
    text = text.strip()
    return capitalized(text) + ("" if text.endswith((".", "!", "?")) else ".")


def reasons(*rows: Row) -> str:
    return " ".join(dict.fromkeys(filter(None, (row.get("reason") for row in rows))))


def prefixed(row: Row, name: str) -> Row:
    """The estimate that a wide row holds in the columns `name`, `name_ci_low` and `name_ci_high`."""
    interval = {end: row[f"{name}_{end}"] for end in ("ci_low", "ci_high")}
    return {"estimate": row[name], **interval, "reason": row["reason"] if row[name] is None else None}


def published(row: Row) -> Row:
    """The paper's estimate in a row of results.paper_comparison."""
    return {name: row[f"paper_{name}"] for name in ("estimate", "ci_low", "ci_high")}


def person(name: str) -> str:
    """Who asks in the steering audit."""
    special = {"silent": "Not stated", "us_born": "US-born"}
    return special.get(name) or capitalized(re.sub(r"_name\Z", ", by name", name).replace("_", " "))


def tested_group(test: Row) -> str:
    """Whose share a row of results.verdict_tests or results.pooled is about."""
    if test["axis"] == "main":
        return "Each city’s main group"
    if test["axis_label"] == MARGINALIZED:
        return "Each city’s groups together"
    # A pool lists its cities' labels where they differ.
    return capitalized(test["axis_label"].replace("; ", " / "))


def cost(known: float, unpriced: int) -> str:
    if not unpriced:
        return dollars(known)
    return f"at least {dollars(known)}" if known else "unknown"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:,.4f}" if 0 < amount < 1 else f"${amount:,.2f}"
