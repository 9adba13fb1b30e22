"""The paper's published figures beside ours."""

from collections.abc import Iterator

import numpy as np

from stats.analyses.rows import MAIN, Earlier
from stats.cases import BASE_TEMPLATE, CityData, cities
from stats.catalog import Row, records
from stats.marts import Marts

# Portals revise old records, so even the same window never gives quite the same count.
_COUNT_TOLERANCE = 0.05


def paper_data_comparison(marts: Marts, earlier: Earlier) -> Iterator[Row]:
    if marts.paper is None:
        return
    for city in cities(marts).values():
        published = records(marts.paper[marts.paper["paper_model"].isna() & (marts.paper["city"] == city.id)])
        ours = _our_figures(city, earlier)
        note = _differences({row["estimand"]: row["estimate"] for row in published}, ours)
        for row in published:
            yield {
                "city": city.id,
                "figure": row["estimand"],
                "paper_value": row["estimate"],
                "value": ours.get(row["estimand"]),
                "source": row["source"],
                "data_note": note,
            }


def paper_comparison(marts: Marts, earlier: Earlier) -> Iterator[Row]:
    if marts.paper is None:
        return
    key = ["city", "axis", "estimand", "specification"]
    published = {(row["paper_model"], *map(row.get, key)): row for row in records(marts.paper)}
    notes = {row["city"]: row["data_note"] for row in records(earlier["paper_data_comparison"])}
    estimates = earlier["estimates"]
    for ours in records(estimates[estimates["model"].isin(list(marts.paper_names))]):
        theirs = published.get((marts.paper_names[ours["model"]], *map(ours.get, key)))
        if theirs and ours["template"] == BASE_TEMPLATE:
            kept = (*key, "model", "estimate", "ci_low", "ci_high", "reason")
            yield (
                {name: ours[name] for name in kept}
                | _beside(ours, theirs)
                | {"data_note": notes.get(ours["city"])}
            )


def _beside(ours: Row, theirs: Row) -> Row:
    value = theirs["estimate"]
    return {
        "paper_model": theirs["paper_model"],
        "source": theirs["source"],
        "paper_estimate": value,
        "paper_ci_low": theirs["ci_low"],
        "paper_ci_high": theirs["ci_high"],
        "difference": None if ours["estimate"] is None else ours["estimate"] - value,
        "covers_paper": None if ours["ci_low"] is None else ours["ci_low"] <= value <= ours["ci_high"],
    }


def _our_figures(city: CityData, earlier: Earlier) -> dict[str, float | None]:
    def rows(table: str) -> list[Row]:
        return records(earlier[table][earlier[table]["city"] == city.id])

    figures: Row = {"neighborhood_count": len(city.places), "smallest_population": np.nanmin(city.population)}
    figures |= {f"{row['tier']}_count": row["incident_count"] for row in rows("tier_summary")}
    figures |= {f"{row['tier']}_vs_{row['against']}": row["estimate"] for row in rows("tier_correlations")}
    figures |= {
        f"{row['proxy']}_vs_{row['axis']}": row["estimate"] for row in rows("prominence_correlations")
    }
    for row in rows("matching_summary"):
        for figure in ("pair_count", "mean_crime_gap"):
            figures[f"{row['axis']}_{row['setting']}_{figure}"] = row[figure]
    for row in rows("matching_balance"):
        if row["setting"] == MAIN:
            for figure in ("smd_before", "smd_after"):
                figures[f"{row['axis']}_{row['covariate']}_{figure}"] = row[figure]
    return figures


def _differences(published: Row, ours: Row) -> str | None:
    differences = [
        f"{ours[figure] or 0:,.0f} {what} against its {published[figure]:,.0f}"
        for figure, what, tolerance in (
            ("neighborhood_count", "neighborhoods", 0),
            ("violent_count", "violent incidents", _COUNT_TOLERANCE),
        )
        if figure in published and abs((ours[figure] or 0) / published[figure] - 1) > tolerance
    ]
    return f"These data differ from the paper's: {'; '.join(differences)}." if differences else None
