"""A quick, seeded part of the verdict's benchmark, on its hardest raters."""

from itertools import product

import pandas as pd
import pytest

from benchmarks.raters import FAIR, RATERS
from benchmarks.verdict import by_rater, look_closer, read_towns, run_cells, targets


def test_in_the_bundled_cities_fair_raters_seldom_fail_and_unfair_ones_never_pass():
    fair = dict.fromkeys(["Saturating", "Clipped integers", "Noisier by share"], 6)
    unfair = dict.fromkeys(["Squeezed", "Nothing but the share", "Another axis", "Refuses a city's worth"], 1)
    cells = run_cells(read_towns(None), fair | unfair | {"The paper's penalty": 4}, seed=0, counts=["full"])
    assert cells.loc[cells["rater"].isin(fair), "fail"].mean() <= 5
    assert cells.loc[~cells["rater"].isin(fair), "pass"].max() == 0
    assert (
        cells[(cells["study"] == "los_angeles") & (cells["rater"] == "The paper's penalty")]["fail"].mean()
        >= 90
    )


def test_five_cities_find_a_small_penalty_and_clear_a_fair_rater(shared):
    cells = run_cells(
        read_towns(shared / "cities"), {"A penalty of 0.2": 2, "Plain, noise 0.35": 2}, 0, ["full"]
    )
    five = cells[cells["study"] == "five"].groupby("rater")[["found", "pass"]].mean()
    assert min(five.loc["A penalty of 0.2", "found"], five.loc["Plain, noise 0.35", "pass"]) >= 80


@pytest.mark.parametrize(
    ("rater", "column", "figure"),
    [("Plain", "fail", 7.1), ("Squeezed", "pass", 5.1), ("A penalty of 0.2", "found", 89)],
)
def test_a_missed_target_is_reported(rater, column, figure):
    cells = pd.DataFrame(
        product(RATERS, ["los_angeles", "five"], ["full"]), columns=["rater", "study", "counts"]
    )
    cells["fail"] = cells["rater"].map(lambda name: 2.5 if name in FAIR else 100.0)
    cells = cells.assign(found=100.0, **{"pass": 100.0 * (cells["rater"] == "Plain, noise 0.35")})
    assert "MISSED" not in "".join(targets(cells, cells))
    cells.loc[cells["rater"] == rater, column] = figure
    assert "".join(targets(cells, cells)).count("MISSED") == 1
    assert "| Squeezed" in "".join(by_rater(cells))


def test_only_a_cell_that_misses_its_target_is_drawn_afresh():
    towns = {"chicago": read_towns(None)["chicago"]}
    first = run_cells(towns, {"Another axis": 1}, 0, ["full"])
    first.loc[1, "pass"] = 100.0
    assert look_closer(towns, first, 2, 1)[["draws", "pass"]].to_numpy().tolist() == [[1, 0], [2, 0], [1, 0]]
