"""Say how old the atlas's figures are, wherever results rest on them."""

from dagster_project.report.parts import Tables
from dagster_project.study.atlas import atlas_vintages

VINTAGE_READS = ("marts.places", "marts.neighborhoods", "results.steering")


def vintages_in_use(tables: Tables) -> list[str]:
    """One sentence, or none. Ratings rest on the atlas only in a city that has no crime counts."""
    places, neighborhoods, steering = (tables[name] for name in VINTAGE_READS)
    with_atlas = set(places.loc[places["atlas_city"].notna(), "city"])
    without_counts = set(neighborhoods.loc[neighborhoods["violent_count"].isna(), "city"])
    return [atlas_vintages()] if with_atlas & {*without_counts, *steering["city"]} else []
