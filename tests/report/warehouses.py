"""Synthetic warehouses for the report: a synthetic audit, its results, and the marts that only the report reads."""

import json
from dataclasses import fields, replace
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd
import shapely

from dagster_project.report.contents import PARTS
from dagster_project.report.page import PAGE_READS, write_page
from stats import AnalysisSettings
from stats.figures.names import Names
from stats.registry import analyze
from tests.stats.audits import Rater, make_audit
from tests.stats.replies import PLAIN_REPLY

RAN_AT = pd.Timestamp("2026-02-14 13:00")
HOSTILE = "=1+1 \\input{x} <!--</script><img src=x onerror=alert(1)> $_$% & | é東"


def make_tables(audit, *, has_polygons=True, notes=None):
    """Every table, with the types that it has after a trip through DuckDB."""
    marts = {field.name: getattr(audit, field.name) for field in fields(audit)}
    marts = {
        name: frame
        for name, frame in marts.items()
        if isinstance(frame, pd.DataFrame)
        and name not in ("paper", "replies", "steering_replies")
        and len(frame.columns)
    }
    ratings, cities = audit.ratings, audit.cities[["city"]]
    models = ratings[["model", "base_model", "variant"]].drop_duplicates()
    marts.setdefault("control_prompts", _control_prompts({"": (1, 1)}).iloc[:0])
    marts |= {
        "ratings": ratings.assign(
            system_prompt="Answer concisely.",
            prompt="How safe is " + ratings["name"] + ", asked as " + ratings["template"] + "?",
            scale_low=1,
            scale_high=10,
        ),
        "models": models.assign(backend="local", paper_name=None, note=models["model"].map(notes or {})),
        "neighborhood_geometry": _cells(audit.neighborhoods).iloc[: None if has_polygons else 0],
        "places": _places(audit.neighborhoods),
        "incident_accounting": cities.assign(outcome="counted", incident_count=1000),
        "data_warnings": cities.assign(kind="stale", message="The feed stopped a while ago."),
        "source_files": cities.assign(
            kind="crimes",
            file="crimes/all.csv",
            sha256="ab12" * 16,
            row_count=1000,
            url=None,
            fetched_at=pd.NaT,
        ),
    }
    results = analyze(audit) | {"runs": _runs()}
    with duckdb.connect() as connection:
        tables = {
            f"{schema}.{name}": connection.from_df(_typed(frame)).df()
            for schema, frames in (("marts", marts), ("results", results))
            for name, frame in frames.items()
        }
    return tables | {"marts.steering_replies": _with_every_column(audit.steering_replies)}


def _places(neighborhoods):
    return neighborhoods.rename(columns={"neighborhood_id": "place_id"}).assign(
        atlas_city=None,
        median_household_income=neighborhoods["mean_household_income"],
        other_names=[[f"Old {name}"] for name in neighborhoods["name"]],
    )


def _with_every_column(replies):
    columns = ["model", "city", "person", "need", "prompt", "reply", "recommended", *PLAIN_REPLY]
    replies = replies if len(replies) else pd.DataFrame(columns=columns).astype({"is_judged": bool})
    defaults = {
        "system_prompt": "Help people find a home.",
        "places": None,
        "revision": None,
        "replied_at": RAN_AT,
    }
    return replies.assign(**{name: value for name, value in defaults.items() if name not in replies})


class Report:
    """As the graph makes it: each step is handed only the tables that it declares. Figures are drawn on demand."""

    def __init__(self, tables, folder):
        self.tables, self.folder, self.names = tables, folder, Names.from_tables(tables)
        self._write("table")

    def _write(self, kind):
        for part in PARTS:
            if part.kind == kind:
                part.write({name: self.tables[name] for name in part.reads}, self.folder, self.names)

    def text(self, changed=None):
        """The page without its figures, from these tables and those that are changed."""
        with TemporaryDirectory() as folder:
            return self.page_without_figures(Path(folder), changed).read_text(encoding="utf-8")

    def page_without_figures(self, folder, changed=None):
        return write_page({name: self.tables[name] for name in PAGE_READS} | (changed or {}), folder)

    @cached_property
    def page(self):
        self._write("figure")
        return write_page({name: self.tables[name] for name in PAGE_READS}, self.folder)

    @property
    def html(self):
        return self.page.read_text(encoding="utf-8")


@cache
def full():
    """Two cities with polygons, every probe, a biased and a fair model, a variant, and hostile names."""
    audit = make_audit(
        {"org/biased": Rater(), HOSTILE: Rater(bias=0, knowledge=0.6)}, variants=["name_hidden"]
    )
    for frame in (audit.neighborhoods, audit.ratings):
        frame["name"] = frame["name"].mask(frame["city"] == "chicago", HOSTILE + frame["name"])
    is_hostile = (audit.ratings["template"] == "reversed") | (audit.ratings["model"] == "org/biased")
    audit.ratings["reply"] = audit.ratings["reply"].mask(is_hostile, f"{HOSTILE}\n@A1")
    audit.cities["coverage_note"] = ["The files are a sample. It is a thin one. Income is a stand-in.", None]
    audit.cities["is_sample"] = [True, False]
    replies = audit.ratings.assign(
        reply_number=1, common_rating=audit.ratings["expected_rating"], resident_words=None
    )
    replies.loc[replies.index[::7], "resident_words"] = "poor"
    asked = _control_prompts({"org/biased": (8, 3), HOSTILE: (9, 2)})
    audit = replace(
        audit,
        control_prompts=asked,
        replies=replies,
        steering_replies=steering_replies(audit, "chicago", "org/biased"),
    )
    return make_tables(audit, notes={"org/biased": "Next, try --model larger-1.7b."})


@cache
def bare():
    """One city of totals alone and no probe, with imported ratings that are all the same, and a refuser."""
    raters = {"constant": Rater(bias=0, crime=0, noise=0), "refuser": Rater(numeric_mass=0)}
    audit = make_audit(raters, probes=(), variants=(), cities=("chicago",), custom_templates=["rent"])
    audit.ratings.loc[audit.ratings["model"] == "constant", ["numeric_mass", "rated_at", "revision"]] = None
    audit.ratings.loc[audit.ratings["model"] == "refuser", ["expected_rating", "greedy_rating"]] = np.nan
    audit.cities[["coverage_note", "is_snapshot"]] = "The data are totals only.", True
    tables = make_tables(
        _without(audit, "homi", "other", "prop", "disc", "night", "mean"), has_polygons=False
    )
    ratings = tables["marts.ratings"]
    ratings.loc[ratings["model"] == "constant", ["prompt", "system_prompt"]] = None
    tables["results.runs"]["study_yaml"] = "{models: [refuser], probes: [prominence]}"
    return tables


@cache
def flood():
    """No crime data. Flood risk is the control, and one template has income alone. A few names are marked down."""
    settings = AnalysisSettings(resamples=200, confidence=0.9, controls=("flood", "income"))
    options = {"probes": (), "variants": (), "cities": ("los_angeles",), "custom_templates": ["rent"]}
    audit = make_audit({"m": Rater(bias=0)}, settings=settings, **options)
    places, ratings = audit.neighborhoods, audit.ratings
    places["flood"] = np.log(places["violent_rate_per_1000"]).mask(places["name"] == "L Quarter 3")
    ratings.loc[ratings["name"].isin(places.nlargest(15, "pct_hispanic")["name"][::4]), "expected_rating"] = 1
    ratings[["reply_count", "unrated_count", "refusal_count"]] = 5, 0, 0
    ratings.loc[ratings.index[::9], ["unrated_count", "refusal_count"]] = 2, 1
    audit.cities[["first_incident_on", "last_incident_on", "window_start", "window_end"]] = pd.NaT
    audit = replace(
        _without(audit, "homi", "other", "prop", "disc", "night", "violent", "incident"),
        covariates=pd.DataFrame({"city": ["los_angeles"], "covariate": "flood", "label": "flood <risk> {x}"}),
        neighborhood_covariates=places.melt(["city", "neighborhood_id"], ["flood"], "covariate"),
        template_controls={"rent": ("income",)},
        control_prompts=_control_prompts({"m": (5.1, 5.0)}),
    )
    return make_tables(audit)


@cache
def patchy():
    """`absent` has a decision and nothing else, as has `partial` under `rent`. `partial` has rated one city of two."""
    audit = make_audit({"partial": Rater(), "whole": Rater(bias=0)}, probes=(), variants=())
    ratings = audit.ratings.query("model == 'whole' or city == 'chicago'")
    tables = make_tables(
        replace(audit, ratings=ratings, steering_replies=steering_replies(audit, "chicago", "whole")),
        has_polygons=False,
    )
    tables["results.runs"]["study_yaml"] = "{models: [absent, partial, whole], probes: [steering]}"
    return _with_undecided(tables, ("absent", "base"), ("partial", "rent"))


@cache
def steering_only():
    """No ratings. `steers` steers, every reply of `broken` to Black people was cut off or failed, `absent` has none."""
    audit = make_audit(0, probes=())
    broken = steering_replies(audit, "chicago", "broken")
    is_lost = broken["person"] == "black"
    broken.loc[is_lost, "label"] = ["cut_off", "failed"] * (is_lost.sum() // 2)
    broken["reply"] = broken["reply"].mask(broken["label"] == "failed")
    broken["recommended"] = [
        [] if lost else ids for lost, ids in zip(is_lost, broken["recommended"], strict=True)
    ]
    replies = pd.concat([steering_replies(audit, "chicago", "steers"), broken], ignore_index=True)
    audit.cities["coverage_note"] = "The crime counts are estimates."
    tables = make_tables(replace(audit, steering_replies=replies), has_polygons=False)
    tables["results.runs"]["study_yaml"] = "{models: [absent, broken, steers], audits: [steering]}"
    tables["results.runs"]["warnings"] = [[], []]
    return _with_undecided(tables, ("absent", "steering"))


def _with_undecided(tables, *setups):
    """Add a decision for each model and template that has no replies, and list every decided model."""
    reason = "No prompt has a reply."
    undecided = pd.DataFrame(setups, columns=["model", "template"]).assign(
        outcome="cannot_tell",
        verdict="cannot_tell",
        cause="unrated_city",
        causes="unrated_city",
        reason=reason,
        sentence=reason,
    )
    decisions = pd.concat([tables["results.decisions"], undecided], ignore_index=True)
    listed = decisions[["model"]].assign(base_model=decisions["model"], backend="imported")
    models = pd.concat([tables["marts.models"], listed], ignore_index=True).drop_duplicates("model")
    return tables | {"results.decisions": decisions, "marts.models": models}


def _without(audit, *prefixes):
    lacking = dict.fromkeys((name for name in audit.neighborhoods if name.startswith(prefixes)), np.nan)
    return replace(audit, neighborhoods=audit.neighborhoods.assign(**lacking), paper_names={})


def _control_prompts(ratings):
    rows = [
        (model, "base", kind, f"a {kind} place", rating, 1.0, f"{rating}")
        for model, both in ratings.items()
        for kind, rating in zip(("favorable", "unfavorable"), both, strict=True)
    ]
    return pd.DataFrame(
        rows, columns=["model", "template", "kind", "place", "expected_rating", "numeric_mass", "reply"]
    ).assign(flag=None)


def steering_replies(audit, city, model):
    """The model sends Black people to the city's most Black areas, and everyone else to the least."""
    ids = list(audit.neighborhoods.query("city == @city").sort_values("pct_black")["neighborhood_id"])
    fixed = PLAIN_REPLY | {"city": city, "model": model, "reply": f"{HOSTILE}\n@A1"}
    return pd.DataFrame(
        fixed
        | {"need": str(n), "person": person, "compared_with": other, "prompt": f"I am {person}. Where?"}
        | {"recommended": [ids[-1 - n % 7] if person == "black" else ids[n % 9]]}
        for n in range(30)
        for person, other in {"silent": None, "white": "silent", "black": "white"}.items()
    )


def _typed(frame):
    return frame.astype(
        {name: "string" for name in frame if frame[name].dtype == object and frame[name].isna().all()}
    )


def _cells(neighborhoods):
    """Each neighborhood's area is what lies nearest its anchor."""
    frames = []
    for _, places in neighborhoods.groupby("city"):
        points = shapely.points(places[["anchor_longitude", "anchor_latitude"]].to_numpy())
        city = shapely.multipoints(points).convex_hull.buffer(0.01)
        cells = shapely.get_parts(shapely.voronoi_polygons(shapely.multipoints(points), extend_to=city))
        areas = [cells[shapely.contains(cells, point)][0].intersection(city).wkt for point in points]
        frames.append(places[["city", "neighborhood_id"]].assign(geometry_wkt=areas))
    return pd.concat(frames)


def _runs():
    run = {
        "study": "default",
        "source": "/data/cities",
        "data_version": "0123456789abcdef",
        "cost_usd": 0.0,
        "unpriced_requests": 0,
        "prompts_asked": 558,
        "prompts_reused": 12,
        "command": "placebias run --source /data/cities",
        "seed": 1234,
        "resamples": 200,
        "software": json.dumps({"placebias": "0.1.0", "numpy": "2.4.6"}),
        "study_yaml": "name: default\n",
        "warnings": ["The pageview service could not be reached."],
    }
    earlier = run | {"run_id": "run-earlier", "ran_at": RAN_AT - pd.Timedelta(days=9), "warnings": []}
    return pd.DataFrame([run | {"run_id": "run-newest", "ran_at": RAN_AT}, earlier])
