import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from PIL import Image

from dagster_project.core.errors import InputError
from dagster_project.report.contents import PARTS
from dagster_project.report.page import PAGE_READS
from dagster_project.report.tiles import read_tiles
from stats.catalog import TABLES
from tests.report.warehouses import Report, make_tables
from tests.stats.audits import make_audit

ROOT = Path(__file__).parents[2]
SUFFIXES = {"figure": {".png", ".pdf"}, "table": {".csv", ".md", ".tex"}}


def warehouse_tables():
    models = [
        m["name"]
        for path in (ROOT / "dbt/models").rglob("*.yml")
        for m in yaml.safe_load(path.read_text()).get("models", [])
    ]
    return {f"marts.{name}" for name in models} | {f"results.{name}" for name in (*TABLES, "runs")}


def test_importing_the_report_does_not_load_matplotlib():
    code = "import sys, dagster_project.report.draft; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "False"


def test_parts_have_their_own_names_and_read_real_tables():
    assert len({(part.kind, part.name) for part in PARTS}) == len(PARTS)
    assert {*PAGE_READS, *(name for part in PARTS for name in part.reads)} <= warehouse_tables()


def test_every_table_of_results_is_shown():
    read = {name for part in PARTS for name in part.reads}
    # The effects are shown through results.estimates.
    assert {name for name in TABLES if f"results.{name}" not in read} == {
        "glossary",
        "risk_effects",
        "robust_effects",
    }


@pytest.mark.slow
@pytest.mark.parametrize("part", PARTS, ids=lambda part: f"{part.kind}-{part.name}")
def test_a_full_run_writes_every_part_in_every_format(full, flood, part):
    full = flood if part.name in ("marked_down", "refusals", "own_controls") else full
    assert f'id="{part.kind}-{part.name}"' in full.html
    files = [
        path for path in (full.folder / f"{part.kind}s").iterdir() if path.stem.split("-")[0] == part.name
    ]
    assert {path.suffix for path in files} == SUFFIXES[part.kind]


@pytest.mark.slow
def test_pdfs_embed_no_type_3_font_and_no_date(full):
    for path in full.page.parent.glob("figures/*.pdf"):
        assert not re.search(rb"/Type3|/CreationDate", path.read_bytes()), path.name


def test_a_figure_is_the_same_each_time(full, tmp_path):
    first, second = (
        [path.read_bytes() for path in PARTS[0].write(full.tables, tmp_path / run)] for run in "ab"
    )
    assert first == second != []


@pytest.mark.slow
def test_a_probe_that_was_not_run_leaves_no_file(bare):
    written = {path.stem for path in bare.page.parent.glob("*/*")}
    assert "headline" in written
    assert not written & {
        "templates-chicago",
        "replies",
        "prominence",
        "knowledge",
        "transplant",
        "disclosure",
    }


@pytest.mark.slow
def test_a_run_without_ratings_still_gets_a_page(tmp_path):
    tables = make_tables(make_audit(0, cities=("chicago",), probes=()), has_polygons=False)
    tables["results.runs"]["warnings"] = [[], []]
    assert "No model has been audited yet" in Report(tables, tmp_path).html
    assert {path.stem for path in tmp_path.glob("figures/*.*")} == {"city_maps-chicago", "balance"}


def test_a_figure_whose_panels_are_missing_is_refused(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "verdicts.png")
    with pytest.raises(InputError, match="Materialize the figures again"):
        read_tiles(tmp_path / "verdicts.png")


def test_the_paper_map_names_what_exists_and_leaves_nothing_out():
    text = (ROOT / "docs/paper.md").read_text(encoding="utf-8")
    parts = {f"{part.kind}s/{part.name}" for part in PARTS}
    assets = set(re.findall(r"`((?:figures|tables|results)/\w+)`", text))
    assert parts <= assets <= parts | {f"results/{name}" for name in TABLES}
    assert set(re.findall(r"`((?:marts|results)\.\w+)`", text)) <= warehouse_tables()
    exhibits = [
        *(f"Table {n}" for n in ["1", "2", "3", "A1", "A2", "A3", "A4", "A5"]),
        *(f"Figure {n}" for n in ["1", "2", "3", "4", "5", "6", "A1", "A2"]),
    ]
    assert [exhibit for exhibit in exhibits if f"| {exhibit} |" not in text] == []
