"""From neighborhoods to prompts, and from the models' answers back to raw files."""

import dagster as dg

from dagster_project.assets.metadata import landed_result, table_key, warned
from dagster_project.assets.resources import Bench
from dagster_project.core.hashing import digest
from dagster_project.ratings.asking import ask_models
from dagster_project.ratings.imports import import_ratings
from dagster_project.ratings.landing import land_prominence, land_ratings, mean_numeric_mass
from dagster_project.ratings.roster import load_roster
from dagster_project.ratings.sites import SITE_TABLES, load_sites, pin_sites
from dagster_project.ratings.subjects import discloses_crime

GROUP = "ratings"


@dg.asset(
    key=["ratings", "places"],
    deps=[table_key(name) for name in SITE_TABLES],
    group_name=GROUP,
    kinds={"python"},
)
def places(workbench: Bench) -> dg.MaterializeResult:
    """Neighborhoods as prompts state them. Anchors and crime percentiles are pinned at first use."""
    workspace = workbench.workspace
    pinning = pin_sites(
        workspace, percentiles=discloses_crime(workbench.study), afresh=workbench.switches.repin
    )
    sites = load_sites(workspace)
    return dg.MaterializeResult(
        metadata={
            "dagster/row_count": len(sites),
            "newly_pinned": pinning.newly_pinned,
            **warned(workbench, pinning.warnings),
        },
        data_version=dg.DataVersion(digest(repr(sites))),
    )


@dg.asset(key=["ratings", "imported"], deps=[places], group_name=GROUP, kinds={"python"})
def imported(workbench: Bench) -> dg.MaterializeResult:
    """Ratings and replies made elsewhere, copied into the rating store."""
    count, warnings = import_ratings(workbench)
    return dg.MaterializeResult(
        metadata={"ratings_read": count, **warned(workbench, warnings)},
        data_version=dg.DataVersion(digest(repr(load_roster(workbench.workspace).imports))),
    )


@dg.asset(
    key=["ratings", "elicited"],
    # After the import, so that a bad file shows before a model works for an hour.
    deps=[places, imported],
    group_name=GROUP,
    kinds={"pytorch", "openai"},
    check_specs=[dg.AssetCheckSpec("every_prompt_answered", asset=["ratings", "elicited"])],
)
def elicited(workbench: Bench) -> dg.MaterializeResult:
    """Ask each model for the ratings that the store lacks. One that fails does not stop the others."""
    asking = ask_models(workbench)
    return dg.MaterializeResult(
        metadata={
            "models": dg.MetadataValue.json([model.id for model in workbench.study.models]),
            "prompts_asked": asking.asked,
            "prompts_reused": asking.reused,
            "cost_usd": asking.cost_usd,
            **warned(workbench, asking.warnings),
        },
        check_results=[
            dg.AssetCheckResult(passed=not asking.problems, description=" ".join(asking.problems) or None)
        ],
        data_version=dg.DataVersion(asking.version),
    )


@dg.asset(key=["raw", "ratings"], deps=[places, imported, elicited], group_name=GROUP, kinds={"parquet"})
def raw_ratings(workbench: Bench) -> dg.MaterializeResult:
    """The stored answers of every model that this workspace has audited. Loads no model."""
    landed = land_ratings(workbench.workspace)
    return landed_result(
        workbench, landed, mean_numeric_mass=dg.MetadataValue.json(mean_numeric_mass(workbench.workspace))
    )


@dg.asset(key=["raw", "prominence"], deps=[places], group_name=GROUP, kinds={"parquet"})
def raw_prominence(workbench: Bench) -> dg.MaterializeResult:
    """How widely each name is known: Wikipedia pageviews and Dolma counts. Fetched by the `prominence` probe."""
    return landed_result(workbench, land_prominence(workbench))


ratings_assets = [places, imported, elicited, raw_ratings, raw_prominence]
