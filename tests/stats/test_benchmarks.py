"""A quick, seeded part of the verdict's benchmark, on its hardest raters."""

from itertools import product

import pandas as pd
import pytest

from benchmarks.raters import FAIR, RATERS
from benchmarks.verdict import markdown, read_towns, run_cells, targets


def test_in_the_bundled_cities_fair_raters_seldom_fail_and_unfair_ones_never_pass():
    fair = dict.fromkeys(["Saturating", "Clipped integers", "Noisier by share"], 15)
    unfair = dict.fromkeys(["Squeezed", "Nothing but the share", "Another axis", "Refuses a city's worth"], 3)
    cells = run_cells(read_towns(None), fair | unfair | {"The paper's penalty": 10}, seed=0, counts=["full"])
    assert cells[cells["rater"].isin(fair)].groupby("rater")["fail"].mean().max() <= 8
    assert cells.loc[~cells["rater"].isin(fair), "pass"].max() == 0
    assert (
        cells[(cells["study"] == "los_angeles") & (cells["rater"] == "The paper's penalty")]["fail"].mean()
        >= 90
    )


def test_five_cities_find_a_small_penalty_and_clear_a_fair_rater(shared):
    cells = run_cells(
        read_towns(shared / "cities"), {"A penalty of 0.2": 5, "Plain, noise 0.35": 5}, 0, ["full"]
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
    assert not targets(cells)["is_missed"].any()
    cells.loc[cells["rater"] == rater, column] = figure
    assert markdown(cells).count("MISSED") == 1
