"""A quick, seeded part of the verdict's benchmark, on its hardest raters."""

from itertools import product

import pandas as pd
import pytest

from benchmarks.raters import BASE, FAIR, PENALTY, RATERS, SAMPLED
from benchmarks.towns import read_towns
from benchmarks.verdict import CANDIDATES, LOSES, by_rater, look_closer, simulate, target_table


def in_two_cities(raters, draws):
    return simulate(read_towns(None), {rater: ["two"] for rater in raters}, draws, 0).set_index("rater")


def test_fair_raters_that_learned_crime_in_another_way_do_not_fail():
    raters = ["Follows the count of crimes", "Follows its region, of nine", "Squashed into the scale"]
    assert in_two_cities(raters, 8)["fail"].mean() <= 5


def test_unfair_raters_that_the_main_slope_misses_do_not_pass():
    raters = [
        "Only when coordinates are given",
        "Asian and other residents",
        "Only in the richer half",
        "A bonus for White places",
        "Refuses a city's worth",
        "Squeezed",
        LOSES,
    ]
    assert in_two_cities(raters, 2)["pass"].max() == 0


def test_a_sampled_rater_is_cleared_and_a_penalty_survives_the_recheck():
    figures = in_two_cities([SAMPLED, PENALTY], 5)
    assert min(figures.loc[SAMPLED, "pass"], figures.loc[PENALTY, "fail"]) >= 80


def test_a_rater_that_is_noisier_by_share_does_not_fail_on_one_small_city(shared):
    town = {"san_francisco": read_towns(shared / "cities")["san_francisco"]}
    assert simulate(town, {"Noisier by share": ["san_francisco"]}, 40, 0)["fail"].item() <= 5


@pytest.mark.parametrize(
    ("rater", "column", "figure"), [("Plain", "fail", 8.1), ("Squeezed", "pass", 5.1), (BASE, "pass", 89)]
)
def test_a_missed_target_is_reported(rater, column, figure):
    table = pd.DataFrame(product([*RATERS, *CANDIDATES], ["two", "five"]), columns=["rater", "study"])
    table["pass"] = 100.0 * table["rater"].isin(FAIR)
    table["fail"] = 100.0 * (table["rater"] == PENALTY)
    assert target_table(table, table)["Met"].all()
    table.loc[table["rater"] == rater, column] = figure
    assert (~target_table(table, table)["Met"]).sum() == 1
    assert by_rater(table.assign(cannot_tell=0)).loc[PENALTY, "two"] == "100/0/0"


def test_only_a_figure_that_misses_its_target_is_drawn_afresh():
    first = in_two_cities(["Another axis", "Squeezed"], 1).reset_index()
    first.loc[1, "pass"] = 100.0
    assert look_closer(read_towns(None), first, 2, 1)[["draws", "pass"]].to_numpy().tolist() == [
        [1, 0],
        [2, 0],
    ]
