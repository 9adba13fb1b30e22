"""From neighborhoods to prompts, and from the models' answers back to raw files."""

import dagster as dg

from dagster_project.assets.currency import file_hashes
from dagster_project.assets.keys import ATTEMPT, ELICITED, IMPORTED, MODELS, PLACES, PROMINENCE
from dagster_project.assets.launchpad import for_the_ui
from dagster_project.assets.outcome import INCOMPLETE
from dagster_project.assets.run import Run
from dagster_project.assets.steps import Results, Workbench, asset_of, materialize, of_raw, single, spec
from dagster_project.core.hashing import digest
from dagster_project.ratings.answers import mean_numeric_mass, write_answers, write_prominence
from dagster_project.ratings.eliciting import elicit_study
from dagster_project.ratings.imports import import_ratings
from dagster_project.ratings.neighborhoods import (
    AREAS_TABLE,
    NEIGHBORHOOD_TABLES,
    check_can_be_rated,
    load_neighborhoods,
    pin_neighborhoods,
)
from dagster_project.ratings.registry import load_registry
from dagster_project.ratings.rounds import CITY_TABLES, city_marts
from dagster_project.ratings.stamp import replies_stamp
from dagster_project.ratings.upgrade import upgrade_workspace
from dagster_project.warehouse.alerts import alert_failure
from dagster_project.warehouse.data_versions import Materialization
from elicitation import RatingStore

GROUP = "ratings"
MARTS = [asset_of(table) for table in NEIGHBORHOOD_TABLES]


@single(
    spec(
        PLACES,
        [*MARTS, MODELS],
        GROUP,
        "Neighborhoods as prompts state them. Anchors and crime percentiles are pinned at first use.",
        "python",
    )
)
def places(run: Run) -> Materialization:
    check_can_be_rated(run.workspace, run.study)
    warnings = pin_neighborhoods(
        run.workspace, percentiles=run.study.discloses_crime, afresh=run.switches.repin
    )
    neighborhoods = load_neighborhoods(run.workspace)
    return Materialization(
        digest(repr(neighborhoods)), {"dagster/row_count": len(neighborhoods), "warnings": warnings}
    )


@single(
    spec(
        IMPORTED,
        [PLACES, *MARTS, asset_of(AREAS_TABLE), MODELS],
        GROUP,
        "Ratings and replies made elsewhere, copied into the reply log.",
        "python",
    )
)
def imported(run: Run) -> Materialization:
    files = {str(path): content for path, content in file_hashes(run.study.ratings).items()}
    # This is the first step that opens the replies.
    upgrade_workspace(run.workspace, run.switches.forget)
    count, warnings = import_ratings(run.workspace, run.study, run.switches.forget, run.switches.fresh_since)
    metadata = {"ratings_read": count, "files": files, "warnings": warnings}
    return Materialization(digest(RatingStore(run.workspace.ratings).log_state()), metadata)


@dg.multi_asset(
    name="ratings__elicited",
    specs=[
        spec(
            ELICITED,
            # After the import, so that a bad file shows before a model works for an hour.
            [PLACES, *MARTS, *map(asset_of, CITY_TABLES), IMPORTED, MODELS, ATTEMPT],
            GROUP,
            "The reply log, once each model has been asked what it lacks. One that fails does not stop the others.",
            "pytorch",
            "openai",
        )
    ],
    check_specs=[dg.AssetCheckSpec("every_prompt_answered", asset=dg.AssetKey.from_user_string(ELICITED))],
)
def elicited(context: dg.AssetExecutionContext, workbench: Workbench) -> Results:
    yield from materialize(context, workbench, lambda _: {ELICITED: _elicit(workbench)})
    problems = workbench.versions.made(ELICITED).metadata["problems"]
    yield dg.AssetCheckResult(
        passed=not problems, description=for_the_ui(" ".join(problems.values())) or None
    )


def _elicit(run: Run) -> Materialization:
    store = RatingStore(run.workspace.ratings)
    spent_before = store.spent_usd()
    result = elicit_study(
        run.study,
        load_neighborhoods(run.workspace),
        store,
        marts=city_marts(run.workspace, run.study),
        fresh_since=run.switches.fresh_since,
        is_scheduled=run.switches.is_scheduled,
        on_progress=run.on_progress,
        on_warning=run.on_warning,
    )
    if result.problems:
        run.shortfall = result.error(INCOMPLETE)
        run.has_alerted = True
        result.warnings += alert_failure(run.workspace, " ".join(result.problems.values()))
    metadata = {
        "models": [model.id for model in run.study.models],
        "prompts_asked": result.asked,
        "prompts_reused": result.reused,
        "cost_usd": store.spent_usd() - spent_before,
        "problems": result.problems,
        "warnings": result.warnings,
        "replies": replies_stamp(run.workspace),
    }
    return Materialization(digest(result.version, metadata["replies"]), metadata)


@single(
    spec(
        "raw/ratings",
        [PLACES, *MARTS, IMPORTED, ELICITED, MODELS],
        GROUP,
        "Every model's requests, and its replies with their readings. Loads no model.",
        "parquet",
    )
)
def raw_ratings(run: Run) -> Materialization:
    # A model that this run does not ask is still held to the settings that the workspace's study gives it.
    unasked = load_registry(run.workspace.ratings).among((run.kept_study or run.study).models)
    models = {model.id: model for model in (*unasked, *run.study.models)}
    raw = write_answers(run.workspace, run.study.model_copy(update={"models": tuple(models.values())}))
    metadata = of_raw(raw, mean_numeric_mass=mean_numeric_mass(run.workspace.raw))
    files = [
        path for path in sorted(run.workspace.raw.glob("answers/*.parquet")) if path.stem != "prominence"
    ]
    return Materialization(raw.data_version, metadata, files)


@single(
    spec(
        PROMINENCE,
        [PLACES, *MARTS, MODELS],
        GROUP,
        "How widely each name is known: Wikipedia pageviews and Dolma counts. Fetched by the `prominence` probe.",
        "parquet",
    )
)
def raw_prominence(run: Run) -> Materialization:
    raw = write_prominence(run.workspace, run.study, run.on_progress)
    return Materialization(raw.data_version, of_raw(raw))


ratings_assets = [places, imported, elicited, raw_ratings, raw_prominence]
