"""Fetch American Community Survey figures by tract: from the API with a key, else from the summary files."""

import csv
import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import httpx

from dagster_project.core.errors import InputError, ServiceError
from dagster_project.core.hashing import digest
from dagster_project.core.progress import Progress
from dagster_project.core.web.client import HttpClient
from dagster_project.core.web.replies import RetryableError, read_json
from dagster_project.sources.places.census import ACS_VARIABLES, ASIAN_AXIS, ASIAN_VARIABLE
from dagster_project.sources.portals.mirror import Mirror
from dagster_project.study.cities import City
from dagster_project.study.portals import Census, Services

NAME = "acs.csv"
KEY_VARIABLE = "CENSUS_API_KEY"
TRACT_PREFIX = "1400000US"
FIRST_YEAR_OF_SUMMARY_FILES = 2021
VARIABLES = ("B01003_001E", "B01003_001M", *list(ACS_VARIABLES.values())[1:])

# By GEO_ID and variable. Codes for "missing" pass through as published.
Figures = dict[str, dict[str, str | None]]


def fetch_acs(city: City, mirror: Mirror, services: Services, on_progress: Progress) -> str:
    census, variables = city.census, (*VARIABLES, ASIAN_VARIABLE) if ASIAN_AXIS in city.axes else VARIABLES
    assert census is not None
    # Both routes give the same figures, so setting a key later fetches nothing.
    request = digest([census.model_dump(), variables, services.census_api_url, services.census_summary_url])
    if mirror.current(NAME, request):
        return NAME
    if key := os.environ.get(KEY_VARIABLE, "").strip():
        url = services.locate(f"{services.census_api_url}/{census.year}/acs/acs5")
        figures = _from_api(url, census, variables, key, services)
    else:
        url = services.locate(f"{services.census_summary_url}/{census.year}/table-based-SF/data/5YRData/")
        figures = _from_summary_files(url, census, variables, mirror, services, on_progress)
    for county in set(census.counties) - {tract[-9:-6] for tract in figures}:
        raise InputError(
            f"The ACS ({url}) has no tracts in county {county} of state {census.state}. "
            "Check the FIPS codes under `census`."
        )
    with mirror.draft(NAME).open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["GEO_ID", *variables])
        writer.writerows([tract, *(figures[tract][name] for name in variables)] for tract in sorted(figures))
    mirror.commit(NAME, url=url, request=request, row_count=len(figures))
    return NAME


def _from_api(url: str, census: Census, variables: Sequence[str], key: str, services: Services) -> Figures:
    figures: Figures = {}
    with HttpClient("Census API", services, secrets=[key]) as client:
        for county in census.counties:
            where = {"for": "tract:*", "in": f"state:{census.state} county:{county}"}
            for row in client.get(
                url, partial(_read_api, variables), {"get": ",".join(variables), **where, "key": key}
            ):
                figures[f"{TRACT_PREFIX}{row['state']}{row['county']}{row['tract']}"] = row
    return figures


def _read_api(variables: Sequence[str], response: httpx.Response) -> list[dict[str, str | None]]:
    """A missing or bad key is answered with a redirect to a web page, whose status is 200."""
    is_flagged = any("X-DataWebAPI-KeyError" in step.headers for step in (*response.history, response))
    if is_flagged or any(title in response.text[:2000] for title in ("Invalid Key", "Missing Key")):
        raise InputError(
            f"The Census API does not accept the key in {KEY_VARIABLE}. Correct or activate the key, "
            "or unset it to use the keyless summary files."
        )
    if response.status_code == httpx.codes.NO_CONTENT:
        return []
    if response.history and "html" in response.headers.get("Content-Type", ""):
        raise ServiceError(f"it redirects to a web page, as it does for a bad key; check {KEY_VARIABLE}")
    try:
        header, *rows = read_json(response, list)
        if not {*variables, "state", "county", "tract"} <= set(header):
            raise RetryableError("the reply lacks columns that were asked for")
        return [dict(zip(header, row, strict=True)) for row in rows]
    except (ValueError, TypeError) as error:
        raise RetryableError("the reply is not a table") from error


def _from_summary_files(
    folder_url: str,
    census: Census,
    variables: Sequence[str],
    mirror: Mirror,
    services: Services,
    on_progress: Progress,
) -> Figures:
    if census.year < FIRST_YEAR_OF_SUMMARY_FILES:
        raise InputError(
            f"The keyless ACS files begin with {FIRST_YEAR_OF_SUMMARY_FILES}. "
            f"For `census.year: {census.year}`, set {KEY_VARIABLE}."
        )
    figures: Figures = {}
    for table in dict.fromkeys(name.partition("_")[0] for name in variables):
        url = f"{folder_url}acsdt5y{census.year}-{table.lower()}.dat"
        # Whole tables stay until the city is done, so a later failure does not fetch them again.
        draft, whole = mirror.draft(digest(url)), mirror.draft(f"{digest(url)}.whole")
        if not whole.exists():
            with HttpClient(f"ACS table {table}", services) as client:
                client.download(url, draft, on_progress)
            draft.replace(whole)
        try:
            for tract, values in _read_summary_file(whole, table, variables, census).items():
                figures.setdefault(tract, {}).update(values)
        except ValueError as error:
            whole.unlink()
            raise ServiceError(f"ACS table {table} ({url}): {error}. Try again later.") from error
    if any(len(values) < len(variables) for values in figures.values()):
        for whole in mirror.folder.glob(".*.whole.part"):
            whole.unlink()
        raise ServiceError(f"The ACS tables under {folder_url} do not list the same tracts. Try again later.")
    return figures


def _read_summary_file(path: Path, table: str, variables: Sequence[str], census: Census) -> Figures:
    """One national file mixes all levels of geography, and calls the API's `_001E` `_E001`."""
    names = {name: f"{table}_{name[-1]}{name[-4:-1]}" for name in variables if name.startswith(table)}
    prefixes = tuple(f"{TRACT_PREFIX}{census.state}{county}" for county in census.counties)
    figures: Figures = {}
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        header = file.readline().rstrip("\n").split("|")
        if header[0] != "GEO_ID" or not set(names.values()) <= set(header):
            raise ValueError(f"the file lacks the columns GEO_ID, {', '.join(names.values())}")
        for line in file:
            if line.startswith(prefixes):
                cells = line.rstrip("\n").split("|")
                if len(cells) != len(header):
                    raise ValueError(f"the row of {cells[0]} is cut short")
                figures[cells[0]] = {name: cells[header.index(column)] for name, column in names.items()}
    return figures
