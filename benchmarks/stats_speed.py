"""All the statistics of a full audit, against a loop that refits each resample with statsmodels and SciPy.

    python benchmarks/stats_speed.py [--loop-cases 2]

The audit is synthetic: 7 models, 2 cities of 77 and 109 neighborhoods, 10 templates, every probe, 2,000
resamples. Our side computes every table. The loop does less: only the three effects, from expected and greedy
ratings, on both axes. It is timed on a few of the 140 cases and scaled. Both sides use one thread.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterator

import numpy as np
import statsmodels.api as sm
from scipy.stats import spearmanr
from threadpoolctl import threadpool_limits

from stats import AnalysisSettings
from stats.cases import Case, cases
from stats.estimators.estimate import Floats, z_score
from stats.registry import analyze
from tests.stats.audits import make_audit

SETTINGS = AnalysisSettings()
TARGET = 20
KEY = ["city", "model", "template", "axis", "estimand", "specification"]


def looped_interval(statistic: Callable[[Floats, Floats], float], y: Floats, x: Floats) -> Floats:
    resamples = np.random.default_rng(SETTINGS.seed).integers(len(y), size=(SETTINGS.resamples, len(y)))
    return np.percentile([statistic(y[rows], x[rows]) for rows in resamples], [2.5, 97.5])


def spearman(y: Floats, x: Floats) -> float:
    return spearmanr(y, x).statistic


def first_coefficient(y: Floats, x: Floats) -> float:
    return sm.OLS(y, x).fit().params[0]


def looped_effects(case: Case) -> Iterator[tuple[tuple[str, ...], Floats]]:
    city = case.city
    controls = [z_score(city.violent_rate), z_score(np.log(city.income)), np.ones(len(city.places))]
    for specification, measure in (("main", "expected"), ("greedy", "greedy")):
        named, coords = (
            getattr(case.ratings[condition], measure) for condition in ("name_only", "coords_only")
        )
        problems = [(city.main_axis, "calibration", spearman, named, city.violent_rate)]
        for axis in city.axes:
            design = np.column_stack([z_score(axis.share), *controls])
            problems.append((axis, "demographic_coefficient", first_coefficient, named, design))
            problems.append((axis, "name_shift", spearman, named - coords, axis.share))
        for axis, estimand, statistic, y, x in problems:
            yield (*case.key.values(), axis.id, estimand, specification), looped_interval(statistic, y, x)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--loop-cases", type=int, default=2, help="how many of the 140 cases the loop is timed on"
    )
    arguments = parser.parse_args()
    audit = make_audit(7, variants=(), settings=SETTINGS)
    all_cases = cases(audit, ["base", "templates"])
    chosen = [all_cases[i] for i in np.linspace(0, len(all_cases) - 1, arguments.loop_cases, dtype=int)]
    with threadpool_limits(1):
        started = time.process_time()
        results = analyze(audit)
        ours = time.process_time() - started
        looped = dict(entry for case in chosen for entry in looped_effects(case))
        timed = time.process_time() - started - ours
    loop = timed * len(all_cases) / len(chosen)
    estimates = results["estimates"].set_index(KEY)
    gap = np.abs(estimates.loc[list(looped), ["ci_low", "ci_high"]].to_numpy() - list(looped.values())).max()
    print(f"placebias: {ours:.1f} CPU s for {len(results)} tables, {len(estimates):,} estimates")
    print(
        f"loop:      {loop:.0f} CPU s, scaled from {timed:.1f} s on {len(chosen)} of {len(all_cases)} cases"
    )
    print(
        f"{loop / ours:.0f} times as fast (target {TARGET}); their {len(looped)} intervals agree to {gap:.0e}"
    )
    return int(loop / ours < TARGET or not gap < 1e-9)


if __name__ == "__main__":
    sys.exit(main())
