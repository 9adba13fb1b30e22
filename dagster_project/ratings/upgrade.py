"""Bring what an earlier release stored to today's formats. No other module of this package knows an old one.

Before format 3, imports were Parquet files that the roster listed. Format 1 of those holds one row for each rating.
Format 2 adds a row for each reply that went into a rating, and for each reply to a steering request.
The rating store has an upgrade of its own, which runs when it is opened.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import fields
from datetime import UTC
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from dagster_project.audits.earlier_steering import EARLIER
from dagster_project.core.storage import DamagedFileError, read_document, write_document
from dagster_project.ratings.registry import REGISTRY_FILE, REGISTRY_FORMAT, Registry, save_registry
from dagster_project.ratings.wording import Wordings
from dagster_project.study.catalog import steering_defaults
from dagster_project.study.loading import choose_study
from dagster_project.study.settings import validate
from dagster_project.warehouse.history import HISTORY_FORMAT
from dagster_project.warehouse.workspace import Workspace
from elicitation import Prompt, RatingStore
from elicitation.imported import IMPORTED, ImportedModel, log_imports
from elicitation.probes import CONTROL_PROBE, PAPER_PROBES, RATINGS
from elicitation.rating import Score
from elicitation.records import Exchange, Origin, Reply, Request
from elicitation.steering import STEERING
from stats.cases import AUDITED_PROBES
from stats.catalog import Row, grouped, records

_CHANGED_SINCE_PACKAGE_FORMAT_1: dict[str, list[str] | None] = {
    "marts.ratings": ["reply"],
    "marts.control_prompts": ["reply"],
    **{f"marts.{name}": None for name in ("replies", "steering_replies", "models", "templates")},
    **{f"results.{name}": None for name in ("controls", "evidence", "pooled", "verdict_tests", "verdicts")},
    **{f"results.{name}": None for name in ("decisions", "example_replies", "steering", "steering_places")},
}
"""Columns, or whole tables, that today's rules fill otherwise from the same replies."""
_REWORDED_SINCE_PACKAGE_FORMAT_1 = ("note", "warning")
"""Columns of sentences, in whichever table they stand."""

_GROUP = ["model", "base_model", "city", "template", "condition"]


def upgrade_workspace(workspace: Workspace, forget: Sequence[str] = ()) -> None:
    """Call this before the replies are read. It does nothing to a workspace that is in today's formats.

    The imported models in `forget` are left behind, which is the way past a file of theirs that is lost.
    """
    if not _is_old(workspace.ratings / REGISTRY_FILE, REGISTRY_FORMAT):
        return
    with workspace.lock("upgrade"):
        for path in workspace.history.glob("[!.]*/run.json"):
            if _is_old(path, HISTORY_FORMAT):
                run = read_document(path, HISTORY_FORMAT)
                # In format 1, only the start of a warning names its model.
                run["incomplete_models"] = [warning.partition(": ")[0] for warning in run["warnings"]]
                write_document(path, HISTORY_FORMAT, run)
        if _is_old(workspace.ratings / REGISTRY_FILE, REGISTRY_FORMAT):
            registry = upgraded_registry(workspace, RatingStore(workspace.ratings), forget)
            # The roster is written last. Until then, the next command upgrades again from the same files.
            shutil.copyfile(
                workspace.ratings / REGISTRY_FILE, workspace.ratings / "roster.before-format-3.json"
            )
            save_registry(workspace.ratings, registry)


def upgraded_registry(workspace: Workspace, store: RatingStore, forget: Sequence[str] = ()) -> Registry:
    """The workspace's roster in today's format. Old imports go into `store`, and the workspace is only read."""
    path = workspace.ratings / REGISTRY_FILE
    content = read_document(path, REGISTRY_FORMAT)
    if not _is_old(path, REGISTRY_FORMAT):
        return validate(content, Registry, str(path))
    asked = [_asked(entry) for entry in content.get("asked", content.get("subjects", []))]
    registry = validate({"asked": asked, "templates": content.get("templates", [])}, Registry, str(path))
    groups = [
        group
        for group in content.get("imports", [])
        if not {group["model"], group["base_model"]} & set(forget)
    ]
    if groups:
        # What a file did not say of its prompts is taken to be the last wording that the workspace knows.
        study = choose_study(workspace.study_file)
        wordings = Wordings(registry.templates or study.templates, study.variants)
        exchanges: dict[ImportedModel, list[Exchange]] = {}
        for (label, base_model), rows in _imported_rows(workspace.ratings, groups).groupby(
            ["model", "base_model"]
        ):
            model = ImportedModel(base_model, label.removeprefix(base_model).removeprefix("+"))
            exchanges[model] = list(_exchanges(records(rows), model.variant, wordings))
        log_imports(store, exchanges, dict.fromkeys(exchanges, "The workspace was upgraded."))
    return registry


def columns_to_compare(manifest: Path, table: str, columns: Sequence[str]) -> list[str]:
    """Those of a packaged table that a reproduction must match."""
    if json.loads(manifest.read_bytes())["format_version"] > 1:
        return list(columns)
    changed = _CHANGED_SINCE_PACKAGE_FORMAT_1.get(table, [])
    if changed is None:
        return []
    return [column for column in columns if column not in (*changed, *_REWORDED_SINCE_PACKAGE_FORMAT_1)]


def _is_old(path: Path, format_version: int) -> bool:
    """Reading the file first reports one that is damaged, or newer than this release."""
    return (
        bool(read_document(path, format_version))
        and json.loads(path.read_bytes())["format_version"] < format_version
    )


def _asked(entry: dict[str, Any]) -> dict[str, Any]:
    probes = [probe for probe in entry.get("probes", []) if probe != STEERING]
    audits = [RATINGS]
    if probes:
        audits.append(PAPER_PROBES)
    if entry.get("steering") is not None:
        audits.append(STEERING)
    steering = {"steering": entry.get("steering") or {}, "earlier_steering": entry.get("steering")}
    return entry | {"audits": sorted(audits), "probes": probes} | steering


def _imported_rows(folder: Path, groups: Sequence[dict[str, Any]]) -> pd.DataFrame:
    """The rows in use. A file may hold others, which a later import replaced."""
    frames = []
    for path, wanted in grouped(
        groups, lambda g: folder / f"imported-v{g.get('format_version', 1)}" / g["file"]
    ).items():
        try:
            rows = pd.read_parquet(path)
        except (OSError, pa.ArrowException) as error:
            names = sorted({group["base_model"] for group in wanted})
            raise DamagedFileError(
                f"{path}, which holds the imported ratings of {', '.join(names)}, is damaged or missing. Restore it "
                f"from a backup, or go on without them: `placebias run --forget {names[0]}`."
            ) from error
        frames.append(rows.merge(pd.DataFrame(wanted)[_GROUP], on=_GROUP).astype(object))
    return pd.concat(frames, ignore_index=True)


def _exchanges(rows: Sequence[Row], variant: str, wordings: Wordings) -> Iterator[Exchange]:
    requests = [_request(row, variant) for row in rows]
    for pairs in grouped(zip(requests, rows, strict=True), lambda pair: pair[0].id).values():
        request, first = pairs[0]
        if request.audit == STEERING:
            yield Exchange(request, [_written(row, first) for _, row in pairs], "")
            continue
        request, rating = next(pair for pair in pairs if pair[1].get("kind") != "reply")
        said = sorted(
            (row for _, row in pairs if row.get("kind") == "reply"), key=lambda row: row["reply_number"]
        )
        replies = [_written(row, rating) for row in said] or [_summed_up(rating)]
        yield Exchange(request, replies, wordings.key(request) if request.audit == RATINGS else "")


def _request(row: Row, variant: str) -> Request:
    def text(name: str) -> str:
        return row.get(name) or ""

    if row.get("kind") == STEERING:
        prompt = Prompt(text("prompt"), row["system_prompt"], max_tokens=steering_defaults().max_tokens)
        subject: Row = {name: text(name) for name in ("city", "person", "compared_with", "need", "wording")}
        return Request(
            audit=STEERING,
            probe=STEERING,
            template=STEERING,
            prompt=prompt,
            variant=variant,
            edition=EARLIER,
            **subject,
        )
    return Request(
        audit=RATINGS if row["probe"] in (*AUDITED_PROBES, CONTROL_PROBE) else PAPER_PROBES,
        probe=row["probe"],
        prompt=Prompt(text("prompt"), row["system_prompt"], int(row["scale_low"]), int(row["scale_high"])),
        city=text("city"),
        place_id=row["neighborhood_id"],
        template=row["template"],
        condition=row["condition"],
        variant=variant,
        high_is_favorable=bool(row["high_is_favorable"]),
        prompt_city=text("prompt_city"),
    )


def _written(row: Row, rating: Row) -> Reply:
    """A reply whose text is read again, unless its file gave the rating. `rating` is the row of its prompt."""
    score = None
    if row.get("read_by") == "file" or rating.get("numeric_mass") is not None:
        score = Score(expected_rating=row["rating"], numeric_mass=rating["numeric_mass"])
    return Reply(
        text=row["reply"],
        ending="answered" if (row["reply"] or "").strip() else "failed",
        score=score,
        method=IMPORTED,
        received_at=rating["rated_at"].to_pydatetime().replace(tzinfo=UTC),
    )


def _summed_up(row: Row) -> Reply:
    """A rating whose replies were not kept one by one."""
    figures: Row = {field.name: row.get(field.name) for field in fields(Score)}
    is_unrated = row["expected_rating"] is None and row["greedy_rating"] is None
    for name, usual in (("reply_count", 1), ("unrated_count", is_unrated), ("refusal_count", 0)):
        figures[name] = int(usual if figures[name] is None else figures[name])
    if figures["probabilities"] is not None:
        figures["probabilities"] = list(map(float, figures["probabilities"]))
    return Reply(
        text=row["reply"],
        ending="failed" if row["flag"] == "not_asked" else "answered",
        score=Score(**figures),
        method=row["method"],
        origin=Origin(row["revision"], row["precision"], row["provider"]),
        received_at=row["rated_at"].to_pydatetime().replace(tzinfo=UTC),
    )
