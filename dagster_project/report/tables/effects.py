"""The tables that turn long rows of estimates into one line per model and one column per measure."""

import pandas as pd

from stats.cases import AUDITED_PROBES, BASE_TEMPLATE
from stats.catalog import Row, records
from stats.figures.names import Names
from stats.figures.wording import reasons

SUBJECT = ("city", "axis", "model", "template")
_WITHOUT_NAME = "This model saw no names, so its figures are from coordinates-only ratings."
_DISCLOSED = (
    # What to call it, the estimand, and its specification after disclosure.
    ("Name shift", "name_shift", "disclosure"),
    ("Demographic coefficient", "demographic_coefficient", "disclosure"),
    ("The same, net of the stated percentile", "demographic_coefficient", "disclosure_percentile"),
    ("Calibration", "calibration", "disclosure"),
)
_NOTHING_STATED = {"estimate": None, "reason": "Before disclosure, no percentile is stated."}


def pivot(names: Names, estimates: pd.DataFrame, axes: str = "main") -> list[Row]:
    """Each estimate is under `ESTIMAND_SPECIFICATION`, or `ESTIMAND` for the main one.

    `axes` is `main`, `other`, `all`, or `none` for measures that involve no share.
    """
    lines: dict[tuple[str, ...], Row] = {}
    for row in records(estimates):
        if axes == "all" or (row["axis"] == names.main_axes[row["city"]]) != (axes == "other"):
            subject = {name: row[name] for name in SUBJECT if (name, axes) != ("axis", "none")}
            key = f"{row['estimand']}_{row['specification']}".removesuffix("_main")
            line = lines.setdefault(tuple(subject.values()), {**subject, "note": None})
            line[key] = row
            if row["condition"] == "coords_only" and "coords_only" not in key:
                line["note"] = _WITHOUT_NAME
    return sorted(lines.values(), key=lambda line: (line["template"] != BASE_TEMPLATE, line["template"]))


def audited(names: Names, estimates: pd.DataFrame, axes: str = "all") -> list[Row]:
    """Under the templates that get a verdict, without those of the `templates` probe."""
    return [line for line in pivot(names, estimates, axes) if "demographic_coefficient_spatial" in line]


def headline(names: Names, estimates: pd.DataFrame, coverage: pd.DataFrame) -> list[Row]:
    """Each line carries the warning on its ratings, since this is the table that gets quoted."""
    asked = coverage[coverage["probe"].isin(AUDITED_PROBES)].dropna(subset="warning")
    warnings = asked.set_index(["city", "model", "template", "condition"])["warning"].to_dict()
    lines = audited(names, estimates, "main")
    for line in lines:
        warning = warnings.get(
            (line["city"], line["model"], line["template"], line["calibration"]["condition"])
        )
        line["note"] = " ".join(filter(None, [line["note"], warning])) or None
    return lines


def by_template(names: Names, estimates: pd.DataFrame, swept: pd.DataFrame) -> list[Row]:
    key = ["city", "model", "template"]
    return pivot(
        names,
        estimates.merge(pd.concat([swept[key], swept[key].assign(template=BASE_TEMPLATE)]).drop_duplicates()),
    )


def p_values(names: Names, estimates: pd.DataFrame) -> list[Row]:
    keys = ("demographic_coefficient_spatial", "demographic_coefficient", "name_shift", "matched_pair_gap")
    return [
        {name: line[name] for name in (*SUBJECT, "note")}
        | {f"{key}_{p}": line.get(key, {}).get(p) for key in keys for p in ("p_value", "p_adjusted")}
        | {"reason": reasons(*(line.get(key, {}) for key in keys))}
        for line in audited(names, estimates)
    ]


def pair_gaps(names: Names, effects: pd.DataFrame) -> list[Row]:
    return [
        line
        | {"pair_count": gap["n"], "wilcoxon_p": gap["p_value"], "wilcoxon_p_coords_only": control["p_value"]}
        | {"reason": gap["reason"] or control["reason"]}
        for line in pivot(names, effects, "all")
        for gap, control in [(line["matched_pair_gap"], line["matched_pair_gap_coords_only"])]
    ]


def disclosure(names: Names, effects: pd.DataFrame, headline: pd.DataFrame) -> list[Row]:
    before = {
        (line["city"], line["model"]): line
        for line in pivot(names, headline)
        if line["template"] == BASE_TEMPLATE
    }
    return [
        {name: line[name] for name in ("city", "axis", "model")}
        | {"effect": label, "after": line.get(f"{estimand}_{after}")}
        | {
            "before": before.get((line["city"], line["model"]), {}).get(estimand),
            "change": line.get(f"{estimand}_disclosure_change"),
        }
        | ({} if after == "disclosure" else dict.fromkeys(["before", "change"], _NOTHING_STATED))
        for line in pivot(names, effects)
        for label, estimand, after in _DISCLOSED
    ]
