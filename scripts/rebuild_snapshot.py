"""Rebuild the bundled snapshot from whole crime counts, polygons and census files. See data/snapshot/README.md."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from dagster_project.core.paths import DATA_DIR
from dagster_project.study.cities import CITIES_DIR

SNAPSHOT_DIR = DATA_DIR / "snapshot"
ANCHOR_COLUMNS = ["name", "anchor_latitude", "anchor_longitude", "anchor_method"]


def write_cities(counts_dir: Path, places_dir: Path, out_dir: Path) -> list[Path]:
    """Write a source folder and a city file for each city of the recipe, and return the city files."""
    city_files = []
    for city, changes in _read_yaml(SNAPSHOT_DIR / "recipe.yaml").items():
        settings = _read_yaml(CITIES_DIR / f"{city}.yaml") | changes | {"source": city}
        folder, counts = out_dir / city, counts_dir / f"{city}.csv"
        folder.mkdir(parents=True)
        for file in (places_dir / city).iterdir():
            if file.stem in ("boundaries", "tracts", "acs"):
                shutil.copyfile(file, folder / file.name)
        # Prompts state the anchors, so new ones would make every stored rating the answer to another prompt.
        table = _read_as_text(SNAPSHOT_DIR / city / "neighborhoods.csv")[ANCHOR_COLUMNS]
        if settings["feeds"]:
            shutil.copyfile(counts, folder / "counts.csv")
        else:
            totals = _read_as_text(counts).rename(columns={"neighborhood": "name"})
            table = totals.merge(table, on="name", how="outer")
        table.to_csv(folder / "neighborhoods.csv", index=False, lineterminator="\n")
        city_file = out_dir / f"{city}.yaml"
        city_file.write_text(yaml.safe_dump(settings, sort_keys=False), encoding="utf-8")
        city_files.append(city_file)
    return city_files


def _read_yaml(path: Path) -> Any:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def _read_as_text(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def _placebias(*arguments: str | Path) -> None:
    """A command that fails has said why, so its exit code is passed on."""
    process = subprocess.run([sys.executable, "-m", "dagster_project.cli", *arguments], check=False)
    if process.returncode:
        sys.exit(process.returncode)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="a folder with CITY.csv for each city")
    parser.add_argument("places", type=Path, help="a folder with CITY/boundaries.*, tracts.* and acs.csv")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            city_files = write_cities(arguments.counts, arguments.places, Path(scratch))
        except OSError as error:
            parser.error(f"Cannot read {error.filename}: {error.strerror}.")
        workspace = f"--workspace={Path(scratch) / 'workspace'}"
        _placebias("build", workspace, *(f"--city={file}" for file in city_files))
        _placebias("snapshot", workspace, SNAPSHOT_DIR)


if __name__ == "__main__":
    main()
