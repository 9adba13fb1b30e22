"""Time `placebias run --ratings` in a new workspace, again with nothing changed, and with `--no-report`.

    python -m benchmarks.wait SAMPLE

The unit is one "import": the CPU time of a new Python that imports the libraries which any such run needs.
SAMPLE is a source folder of the bundled cities. `--against DIR` times another checkout beside this one.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from benchmarks.build_speed import HERE, measure
from dagster_project.core.paths import DATA_DIR

IMPORT = [
    sys.executable,
    "-c",
    "import dagster, dbt.cli.main, duckdb, geopandas, matplotlib.pyplot, statsmodels.api",
]
CONDITIONS = ("coords_only", "name_only", "name_coords")


def write_ratings(path: Path) -> None:
    """One rater of every neighborhood under each condition, who follows crime."""
    noise, frames = np.random.default_rng(0), []
    for file in sorted(DATA_DIR.glob("snapshot/*/neighborhoods.csv")):
        places = pd.read_csv(file)
        safety = 8 - 5 * (places["violent_count"] / places["population"]).rank(pct=True)
        for condition in CONDITIONS:
            rating = (safety + noise.normal(0, 0.4, len(places))).round(2)
            frames.append(places[["name"]].assign(city=file.parent.name, condition=condition, rating=rating))
    pd.concat(frames).assign(model="rater").to_csv(path, index=False)


def race(sample: Path, checkout: Path, rounds: int) -> str:
    has_no_report = "--no-report" in (checkout / "dagster_project/cli/commands.py").read_text(
        encoding="utf-8"
    )
    units, fresh, again, bare, peak = [], [], [], [], 0.0
    for _ in range(rounds):
        with tempfile.TemporaryDirectory(prefix="placebias-benchmark-") as scratch:
            write_ratings(ratings := Path(scratch) / "ratings.csv")
            command = [sys.executable, "-m", "dagster_project.cli", "run", "--source", str(sample)]
            command += ["--ratings", str(ratings), "--workspace"]
            first = measure([*command, f"{scratch}/workspace"], checkout)
            unit = measure(IMPORT, checkout).cpu_seconds
            again.append(measure([*command, f"{scratch}/workspace"], checkout).cpu_seconds / unit)
            if has_no_report:
                bare.append(
                    measure([*command, f"{scratch}/bare", "--no-report"], checkout).cpu_seconds / unit
                )
        units.append(unit)
        fresh.append(first.cpu_seconds / unit)
        peak = max(peak, first.peak_gb)
    without_report = f"{median(bare):.1f}" if bare else "none"
    return (
        f"| {checkout.name} | {median(units):.1f} | {median(fresh):.1f} | {peak:.2f} | {without_report} "
        f"| {median(again):.1f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("sample", type=Path)
    parser.add_argument("--rounds", type=int, default=3, help="the median of so many counts; default 3")
    parser.add_argument("--against", type=Path, metavar="DIR", help="another checkout of placebias")
    arguments = parser.parse_args()
    measure(IMPORT)  # fills the file cache
    print(
        "| Code | One import, CPU s | New workspace, imports | Peak GB | With --no-report, imports "
        "| Nothing changed, imports |"
    )
    print("|---" * 6 + "|")
    for checkout in filter(None, [HERE, arguments.against]):
        print(race(arguments.sample.resolve(), checkout.resolve(), arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
