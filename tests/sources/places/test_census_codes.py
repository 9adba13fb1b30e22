"""The Census Bureau's codes for a missing or an open-ended figure."""

import pandas as pd
import pytest

from dagster_project.core.errors import InputError
from dagster_project.core.paths import DATA_DIR
from dagster_project.sources.folders import scan
from dagster_project.sources.ingest import ingest
from dagster_project.sources.places.census import read_acs
from dagster_project.sources.places.totals import read_totals
from dagster_project.study.cities import City, load_city

RENT = {"covariates": {"rent": {"label": "rent", "column": "Median rent"}}}
TOWN = City.model_validate(
    {
        "id": "town",
        "name": "Town",
        "credits": "Made up.",
        "window": {"start": "2025-01-01"},
        "main_axis": "pct_black",
        "axes": {"pct_black": {"label": "Black"}},
    }
    | RENT
)
COLUMNS = {
    "name": ["Ash", "Birch", "Cedar", "Dogwood"],
    "population": ["4000", "5000", "6000", "7000"],
    "pct_black": ["10", "20", "30", "40"],
    "latitude": ["44"] * 4,
    "longitude": ["-90"] * 4,
    "Median rent": ["900", "1000", "1100", "1200"],
}


def read(folder, changed, separator=","):
    pd.DataFrame(COLUMNS | changed).to_csv(folder / "neighborhoods.csv", index=False, sep=separator)
    return read_totals(scan(TOWN, folder))


def rents(rows):
    return [row["covariates"]["rent"] for row in rows]


@pytest.mark.parametrize("separator", ",;")
def test_codes_are_null_and_open_ended_medians_are_their_bounds(tmp_path, separator):
    rows, [note] = read(tmp_path, {"Median rent": ["-666666666", "100-", "3,500+", "(X)"]}, separator)
    assert rents(rows) == [None, 100, 3500, None]
    for part in ("`Median rent`", "`-666666666` as missing", "`100-` as 100", "`3,500+` as 3500", "`(X)`"):
        assert part in note


@pytest.mark.parametrize(
    "code",
    [
        *(f"-{digit * 9}" for digit in "235689"),
        *("-666666666.0", "-666,666,666", "-666.666.666,00", "($666,666,666)", "-6.66666666E8", "-6.67E+08"),
        *("N", "(X)", "X", "**", "***", "*****", "(D)", "S", "median+"),
    ],
)
def test_every_code_is_null_in_every_numeric_column(tmp_path, code):
    roles = ("Median rent", "households", "mean_household_income", "pct_white", "homicide_count")
    rows, notes = read(tmp_path, {role: [code, "50", "50", "50"] for role in roles})
    assert rents(rows) == [None, 50, 50, 50]
    assert [rows[0][role] for role in ("households", "mean_household_income", "homicide_count")] == [None] * 3
    assert (rows[0]["shares"], len(notes)) == ({"pct_black": 10}, len(roles))


def test_negative_figures_stay_negative(tmp_path):
    changed = {"Median rent": ["-3", "(4)", "-200000000", "0"], "longitude": ["90.5-"] * 4}
    rows, notes = read(tmp_path, changed)
    assert (rents(rows), rows[0]["anchor_longitude"], notes) == ([-3, -4, -200_000_000, 0], -90.5, [])


def test_minus_signs_after_several_figures_are_ambiguous(tmp_path):
    with pytest.raises(InputError, match=r"line 2: `3-` .* minus sign in front"):
        read(tmp_path, {"Median rent": ["3-", "4-", "5", "6"]})


def test_a_code_in_place_of_a_needed_figure_is_named(tmp_path):
    with pytest.raises(InputError, match=r"line 3: `\(X\)` in column `pct_black` is no figure"):
        read(tmp_path, {"pct_black": ["10", "(X)", "30", "40"]})


def test_codes_in_covariates_beside_a_snapshot(tmp_path):
    (tmp_path / "rents.csv").write_text('name,Median rent\nLoop,"3,500+"\nUptown,-666666666\n')
    own = RENT | {"table": {"path": tmp_path / "rents.csv"}}
    city = City.model_validate(load_city("chicago").model_dump() | own)
    rows, [note] = read_totals(scan(city, DATA_DIR / "snapshot" / "chicago"))
    assert set(rents(rows)) == {3500, None}
    assert "rents.csv" in note


def test_codes_in_acs_files(lakeport, raw_dir):
    path = lakeport[1] / "acs.csv"
    figures = pd.read_csv(path, dtype=str)
    figures.loc[:2, "B11001_001E"] = ["-999999999", "(D)", "2,500+"]
    figures.to_csv(path, index=False)
    households = read_acs(scan(*lakeport))[0]["households"]
    assert list(households[:3].fillna(-1)) == [-1, -1, 2500]
    [note] = ingest([lakeport], raw_dir, ["acs"])["acs"].warnings
    assert "`B11001_001E`" in note
