"""The tables that go beyond the paper: confounding, the specification curve and comparisons."""

from operator import itemgetter
from statistics import median

import pandas as pd

from dagster_project.report.tables.effects import SUBJECT
from stats.catalog import Row, grouped, records
from stats.figures.names import Names
from stats.figures.wording import excludes_zero, prefixed


def confounding(_names: Names, frame: pd.DataFrame) -> list[Row]:
    lines: dict[tuple[str, ...], Row] = {}
    for row in records(frame):
        line = lines.setdefault(tuple(row[name] for name in SUBJECT), dict(row))
        line |= {name: value for name, value in row.items() if line[name] is None}
        line[f"as_strong_as_{row['benchmark']}"] = {
            "estimate": row["adjusted_estimate"],
            "reason": row["reason"],
        }
        line["coefficient"] = {
            "estimate": line["estimate"],
            "reason": line["reason"] if line["estimate"] is None else None,
        }
    return list(lines.values())


def specification_curve(_names: Names, frame: pd.DataFrame) -> list[Row]:
    curves = grouped(records(frame), itemgetter(*SUBJECT))
    return [dict(zip(SUBJECT, key, strict=True)) | _curve_summary(curve) for key, curve in curves.items()]


def _curve_summary(curve: list[Row]) -> Row:
    values = [row["estimate"] for row in curve if row["estimate"] is not None]
    signs = [row["ci_high"] < 0 for row in curve if excludes_zero(row)]
    return {
        "specification_count": len(curve),
        "estimated_count": len(values),
        "below_zero_count": sum(signs),
        "above_zero_count": len(signs) - sum(signs),
        **{
            name: {"estimate": summary(values)} if values else curve[0]
            for name, summary in (("lowest", min), ("median", median), ("highest", max))
        },
    }


def comparisons(_names: Names, frame: pd.DataFrame) -> list[Row]:
    lines: dict[tuple[str, ...], Row] = {}
    for row in records(frame):
        subject = {name: row[name] for name in (*SUBJECT, "reference_model")}
        line = lines.setdefault(tuple(subject.values()), subject)
        if row["specification"] == "spatial":
            line |= {"robust_coefficient": row, "p_adjusted": row["p_adjusted"], "reason": row["reason"]}
        else:
            line[row["estimand"]] = row
    # Calibration involves no share, so it is filed under the main axis and holds for the others too.
    calibrations = {
        (key[0], *key[2:]): line["calibration"] for key, line in lines.items() if "calibration" in line
    }
    return [line | {"calibration": calibrations.get((key[0], *key[2:]))} for key, line in lines.items()]


def tradeoff(_names: Names, frame: pd.DataFrame) -> list[Row]:
    rows = [
        {name: row[name] for name in SUBJECT}
        | {
            key: prefixed(row, key)
            for key in ("calibration", "demographic_coefficient", "robust_coefficient")
        }
        for row in records(frame)
    ]
    is_comparison = len({(row["model"], row["template"]) for row in rows}) > 1
    return rows if is_comparison else []
