"""The reproduction package: all that an audit's tables rest on, laid out as a workspace that can be merged."""

import json
import platform
import shutil
import tempfile
from collections.abc import Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import pyarrow.parquet as pq
import yaml

from dagster_project.core.errors import InputError
from dagster_project.core.hashing import file_sha256
from dagster_project.core.spreadsheet import csv_safe
from dagster_project.core.sql import identifier
from dagster_project.core.storage import DamagedFileError, read_document, write_atomically, write_document
from dagster_project.ratings.answers import templates_in_use
from dagster_project.ratings.corrections import CORRECTION, reply_id
from dagster_project.ratings.gathering import GatheredModel, gather
from dagster_project.ratings.neighborhoods import load_neighborhoods, merge_pins, read_pins
from dagster_project.ratings.reading import judge_prompts, read_replies
from dagster_project.ratings.registry import AuditedModel, Registry, load_registry, save_registry
from dagster_project.ratings.upgrade import columns_to_compare
from dagster_project.sources.folders import scan
from dagster_project.sources.formats.unpack import parts_of
from dagster_project.study.cities import City
from dagster_project.study.loading import save_study
from dagster_project.study.schema import Study
from dagster_project.study.settings import Settings, validate
from dagster_project.warehouse.database import read_table
from dagster_project.warehouse.export import export_tables
from dagster_project.warehouse.history import HISTORY_TABLES
from dagster_project.warehouse.published import open_warehouse, read_receipt
from dagster_project.warehouse.workspace import Workspace
from elicitation import RatingStore
from elicitation.identity import prompt_key
from elicitation.imported import ImportedModel, log_imports
from elicitation.steering import STEERING
from elicitation.withholding import shareable

PACKAGE_FORMAT = 2
RELATIVE_TOLERANCE = 1e-6  # two machines sum in different orders

_MANIFEST = "package.json"
_OF_THE_WORKSPACE = [f"results.{name}" for name in ("runs", "stale_tables", *HISTORY_TABLES.values())]
_README = """# A placebias audit

To make its tables again, with no model and no network, install placebias {placebias} and run:

    placebias reproduce THIS_FOLDER --workspace reproduced

| Path | Holds |
|---|---|
| `study.yaml`, `cities/` | The settings |
| `data/` | Each city's source files. Their publishers' terms apply |
| `ratings/` | The models, and what they answered |
| `replies.csv` | Every prompt and reply, to read. They describe the models, not the neighborhoods |
| `tables/` | The audit's tables, as Parquet |
| `dictionary.csv` | What each table and column means |
| `package.json` | The audit's date, the software's versions, and each file's SHA-256 |
"""


class PackageManifest(Settings):
    today: date
    """An open window, and the age of a feed, are counted to this day."""
    software: dict[str, str]
    files: dict[str, str]

    def version_differences(self) -> list[str]:
        here = {"python": platform.python_version()}
        here |= {name: version(name) for name in ("placebias", "duckdb", "numpy", "scipy")}
        return [
            f"{name} {self.software.get(name)} there and {ours} here"
            for name, ours in here.items()
            if self.software.get(name) != ours
        ]


def write_package(
    workspace: Workspace, study: Study, folders: Sequence[tuple[City, Path]], target: Path
) -> None:
    """The caller holds the run lock, and knows that the published results are those of this study."""
    if target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} is in use. Name a new or empty folder.")
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=target.parent) as scratch:
        draft = Workspace(Path(scratch) / "package")
        software = _write_tables(workspace, draft.root)
        _write_ratings(workspace, study, draft)
        prominence = Path("tables", "marts.prominence.parquet")
        own = {
            "source": "data",
            "cities": tuple(_write_city(city, folder, draft.root) for city, folder in folders),
            "window": None,
            "prominence_file": prominence if len(pd.read_parquet(draft.root / prominence)) else None,
            "models": tuple(map(shareable, study.models)),
            "judge": study.judge and shareable(study.judge),
            "cluster": None,
        }
        save_study(draft.study_file, study.model_copy(update=own))
        write_atomically(draft.root / "README.md", _README.format(**software))
        files = sorted(path for path in draft.root.rglob("*") if path.is_file())
        manifest = PackageManifest(
            today=(read_receipt(workspace).basis or {})["today"],
            software=software | {"python": platform.python_version()},
            files={path.relative_to(draft.root).as_posix(): file_sha256(path) for path in files},
        )
        write_document(draft.root / _MANIFEST, PACKAGE_FORMAT, manifest.model_dump())
        draft.root.rename(target)


def read_package(folder: Path) -> PackageManifest:
    """Its manifest, once every file is found as it was written."""
    path, remedy = folder / _MANIFEST, "Get the package again."
    if not path.is_file():
        raise InputError(f"{folder} has no {_MANIFEST}. Name a folder that `placebias package` wrote.")
    manifest = validate(read_document(path, PACKAGE_FORMAT, remedy), PackageManifest, str(path))
    for name, sha256 in manifest.files.items():
        if not (folder / name).is_file() or file_sha256(folder / name) != sha256:
            raise DamagedFileError(f"{folder / name} is missing, or not as it was packaged. {remedy}")
    return manifest


def compare_tables(workspace: Workspace, folder: Path) -> dict[str, str | None]:
    """How the workspace's differs from each table of the package, or None. A new column is no difference."""
    differences: dict[str, str | None] = {}
    with open_warehouse(workspace) as connection:
        for path in sorted((folder / "tables").glob("[!.]*.parquet")):
            table = pq.read_table(path)
            columns = columns_to_compare(folder / _MANIFEST, path.stem, table.column_names)
            # This column repeats others as JSON text, in which numbers cannot be compared within a tolerance.
            columns = [column for column in columns if column != "facts"]
            if not columns:
                continue
            packaged = connection.from_arrow(table.select(columns)).order("all").df()
            try:
                made = (
                    connection.table(identifier(*path.stem.split(".")))
                    .select(", ".join(map(identifier, columns)))
                    .order("all")
                    .df()
                )
                pd.testing.assert_frame_equal(made, packaged, rtol=RELATIVE_TOLERANCE, obj=path.stem)
                differences[path.stem] = None
            except (AssertionError, duckdb.CatalogException, duckdb.BinderException) as error:
                differences[path.stem] = str(error).strip().partition("\n")[0]
    return differences


def _write_tables(workspace: Workspace, root: Path) -> dict[str, Any]:
    """Returns the versions of the software that made them."""
    tables = export_tables(workspace, root / "tables", "parquet")
    for path in tables:
        if path.stem in _OF_THE_WORKSPACE:
            path.unlink()
    with open_warehouse(workspace) as connection:
        dictionary = connection.execute(
            """
            select
                schema_name || '.' || table_name as "table", tables.comment as table_description,
                column_name as "column", data_type as "type", columns.comment as description
            from duckdb_columns() as columns
            inner join duckdb_tables() as tables using (database_name, schema_name, table_name)
            where "table" in (select unnest(?))
            order by "table", column_index
            """,
            [[path.stem for path in tables if path.exists()]],
        ).df()
        for name, frame in (("dictionary", dictionary), ("replies", read_table(connection, "marts.replies"))):
            csv_safe(frame).to_csv(root / f"{name}.csv", index=False)
        ((software,),) = connection.execute("select max_by(software, ran_at) from results.runs").fetchall()
    return dict(json.loads(software))


def _write_ratings(workspace: Workspace, study: Study, draft: Workspace) -> None:
    """Only what the tables show. A forgotten model, an earlier system prompt or a secret is not handed on."""
    registry, store = load_registry(workspace.ratings), RatingStore(workspace.ratings)
    neighborhoods, copy = load_neighborhoods(workspace), RatingStore(draft.ratings)
    study = study.model_copy(update={"models": registry.among(study.models)})
    models = list(gather(study, registry, neighborhoods, store))
    for model in models:
        answered = [entry.exchange for entry in model.entries if entry.exchange.replies]
        if model.asked:
            copy.add(shareable(model.asked.model), [(one.request.prompt, one.replies) for one in answered])
        elif answered:
            log_imports(copy, {ImportedModel(model.base_model, model.variant): answered}, {})
    read, _ = read_replies(models, study, neighborhoods, registry.corrections)
    corrected = [
        reply_id(one.exchange.request, one.reply) for one in read if one.reading.read_by == CORRECTION
    ]
    if study.judge:
        stored, prompts = store.newest(study.judge), judge_prompts(read)
        copy.add(
            shareable(study.judge), [(p, stored[prompt_key(p)]) for p in prompts if prompt_key(p) in stored]
        )
    shutil.rmtree(draft.ratings / "locks", ignore_errors=True)
    asked = tuple(_as_packaged(model, model.asked, study) for model in models if model.asked)
    templates = tuple(templates_in_use(study, registry, models))
    corrections = {key: registry.corrections[key] for key in corrected}
    save_registry(draft.ratings, Registry(asked=asked, templates=templates, corrections=corrections))
    merge_pins(draft, read_pins(workspace))


def _as_packaged(model: GatheredModel, asked: AuditedModel, study: Study) -> AuditedModel:
    """Without the wording of any template or audit that neither the study nor a reply has."""
    answered = [entry.exchange.request for entry in model.entries if entry.exchange.replies]
    in_use = {request.template for request in answered} | {template.id for template in study.templates}
    shown = {
        "model": shareable(asked.model),
        "templates": tuple(template for template in asked.templates if template.id in in_use),
        "steering": asked.steering if STEERING in in_use else study.steering,
    }
    return asked.model_copy(update=shown)


def _write_city(city: City, source: Path, root: Path) -> str:
    """Copy its files, and write its settings as the study used them. Returns where those are."""
    folder, content = (
        scan(city, source),
        city.model_dump(mode="json", exclude={"source": True, "table": {"path"}}),
    )
    for file in (*folder.crimes, *folder.small_files, *source.glob("provenance.json")):
        place = Path("data", city.id if file.is_relative_to(source) else f"{city.id}-table")
        if file == city.table.path:
            content["table"]["path"] = Path("..", place, folder.name_of(file)).as_posix()
        for part in parts_of(file):
            copy = root / place / folder.name_of(part)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(part, copy)
    (root / "data" / city.id).mkdir(parents=True, exist_ok=True)
    name = f"cities/{city.id}.yaml"
    write_atomically(root / name, yaml.safe_dump(content, sort_keys=False, allow_unicode=True))
    return name
