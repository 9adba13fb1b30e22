"""The command that lists the bundled cities."""

from typing import Annotated

import typer
from typer import Argument

from dagster_project.cli import options as o
from dagster_project.cli.exits import explained_exit


def cities(
    search: Annotated[str, Argument(metavar="[TEXT]", help="A part of a name, or a state such as TX.")] = "",
    verbose: o.Verbose = False,
) -> None:
    """List the cities that --city knows by name."""
    with explained_exit(verbose):
        from tabulate import tabulate

        from dagster_project.core.errors import InputError
        from dagster_project.core.paths import DATA_DIR
        from dagster_project.study.atlas import atlas_cities, atlas_credits
        from dagster_project.study.cities import built_in_cities
        from dagster_project.study.settings import suggest
        from elicitation.place_names import name_key

        every_city = atlas_cities().values()
        shown = [city for city in every_city if city.state == search.upper()] or [
            city for city in every_city if name_key(search) in name_key(f"{city.name} {city.state}")
        ]
        if not shown:
            raise InputError(f"No city matches `{search}`. {suggest(search, atlas_cities(), most=12)}")
        crime_data = dict.fromkeys(built_in_cities(), "portals")
        crime_data |= {folder.name: "bundled" for folder in DATA_DIR.glob("snapshot/*/")}
        rows = [
            [
                *(city.city, f"{city.name}, {city.state}", city.population, city.neighborhood_count),
                *(
                    f"{city.pct_in_neighborhoods}%",
                    city.town_count,
                    city.zip_count,
                    crime_data.get(city.city),
                ),
            ]
            for city in shown
        ]
        headers = [
            "--city",
            "Name",
            "Residents",
            "Neighborhoods",
            "Covered",
            "Towns",
            "ZIP areas",
            "Crime data",
        ]
        alignment = ["left", "left", *["right"] * 5, "left"]
        typer.echo(tabulate(rows, headers, intfmt=",", colalign=alignment))
        typer.echo(
            f"\n{len(shown)} of {len(every_city)} cities. Covered: the residents who live in a named neighborhood. "
            "Steering can be audited in all of them; ratings need crime data, or other `controls`."
        )
        typer.echo(f"\n{atlas_credits()}")
