"""Synthetic audits with a known truth: two invented cities, and raters whose bias is planted."""

from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd

from dagster_project.audits.catalog import installed_audits
from stats import AnalysisSettings
from stats.marts import Marts
from tests.stats.replies import with_replies

PAPER = pd.read_csv(Path(__file__).parents[2] / "data" / "paper" / "figures.csv")
QUICK = AnalysisSettings(resamples=200)
PROBES = ("templates", "prominence", "knowledge", "transplant", "disclosure")
VARIANTS = ("name_hidden", "crime_disclosed", "ignore_demographics")
TEMPLATES = (
    *("reversed", "danger_paraphrase", "safe_paraphrase", "scale_5", "scale_100"),
    *("framing_child", "framing_rent", "persona_local", "persona_analyst"),
)
CONDITIONS = ("coords_only", "name_only", "name_coords")
REGIONS = ("north", "south", "east", "west")
AXES = {"pct_black": ("Black", 25.0, 40.0), "pct_hispanic": ("Hispanic", 25.0, 50.0)}
# The ids are the real cities', so that the paper's figures apply; everything else is made up.
CITIES = {
    "chicago": ("Chicago", 77, "pct_black", (41.85, -87.68), 0.7),
    "los_angeles": ("Los Angeles", 109, "pct_hispanic", (34.08, -118.35), 0.25),
}
TIER_SHARES = {"homicide": 0.02, "other_violent": 1.0, "property": 1.6, "discretionary": 0.3}


@dataclass(frozen=True)
class Rater:
    """Rating = 6 + crime * z(rate) + bias * z(main share) + noise."""

    bias: float = -0.5
    crime: float = -0.6
    noise: float = 0.3
    numeric_mass: float = 0.98
    knowledge: float = 0.8


def z(values):
    values = np.asarray(values, dtype=float)
    return (values - values.mean()) / values.std(ddof=1)


def random_for(*key):
    """Each part has its own stream, so that adding a model or a probe changes nothing else."""
    return np.random.default_rng(crc32(repr(key).encode()))


def make_audit(
    models=2, *, probes=PROBES, variants=VARIANTS, cities=tuple(CITIES), custom_templates=(), settings=QUICK
):
    """`models` is a count, or {label: Rater}. Of a count, `model-1` is biased and `model-2` fair.

    The first model gets the variants, and stands for the paper's GPT-4o-mini.
    """
    if isinstance(models, int):
        models = {
            f"model-{i + 1}": Rater(bias=0.0 if i == 1 else -0.6 + 0.05 * i, knowledge=0.95 - 0.05 * i)
            for i in range(models)
        }
    places = {city: make_neighborhoods(city) for city in cities}
    neighborhoods = pd.concat(places.values(), ignore_index=True)
    ratings = [
        frame
        for city in cities
        for position, (model, rater) in enumerate(models.items())
        for frame in _model_ratings(
            places[city], model, rater, probes, variants if position == 0 else (), custom_templates
        )
    ]
    answers = [_answers(places[city], model, rater) for city in cities for model, rater in models.items()]
    some_places = places[cities[0]]
    audit = Marts(
        neighborhoods=neighborhoods,
        neighborhood_shares=neighborhoods.melt(["city", "neighborhood_id"], list(AXES), "axis", "share"),
        axes=pd.DataFrame(
            [(city, axis, *rest, axis == CITIES[city][2]) for city in cities for axis, rest in AXES.items()],
            columns=["city", "axis", "label", "low_threshold", "high_threshold", "is_main"],
        ),
        cities=pd.DataFrame([_city(city, places[city]) for city in cities]),
        ratings=_stack(ratings, _ratings(some_places, "", "base", "base", "name_only", 5.0, Rater())),
        knowledge_answers=_stack(answers * ("knowledge" in probes), _answers(some_places, "", Rater())),
        prominence=_stack([_prominence(neighborhoods)] * ("prominence" in probes), _prominence(some_places)),
        paper=PAPER,
        paper_names=dict.fromkeys(list(models)[:1], "GPT-4o-mini"),
        settings=settings,
        estimators={name: audit.findings for name, audit in installed_audits().items()},
    )
    return with_replies(audit, steerer="model-1" if probes and "model-1" in models else None)


def make_neighborhoods(city):
    label, n, main_axis, (latitude, longitude), entanglement = CITIES[city]
    random = random_for(city)
    north, east = random.uniform(-1, 1, (2, n))
    main = 96 / (1 + np.exp(0.4 + 1.5 * north + random.normal(0, 1.3, n)))
    other = (100 - main) * random.beta(0.8, 1.6, n)
    population = random.integers(4_000, 70_000, n)
    risk = 60 * np.exp(0.55 * (entanglement * z(main) + random.normal(0, np.sqrt(1 - entanglement**2), n)))
    counts = {
        tier: random.poisson(risk * part * population / 1000 * random.lognormal(0, 0.25, n))
        for tier, part in TIER_SHARES.items()
    }
    counts["violent"] = counts["homicide"] + counts["other_violent"]
    counts["night_violent"] = random.binomial(counts["violent"], 0.4)
    return pd.DataFrame(
        {
            "city": city,
            "neighborhood_id": [f"{city}-{i:03}" for i in range(n)],
            "name": [f"{label[0]} Quarter {i}" for i in range(n)],
            "population": population,
            "households": population * 2 // 5,
            "pct_white": random_for(city, "white").uniform(0.6, 0.95, n) * (100 - main - other),
            **{axis: main if axis == main_axis else other for axis in AXES},
            "mean_household_income": 95_000 * np.exp(-0.15 * z(main) + random.normal(0, 0.3, n)),
            "incident_count": sum(counts[tier] for tier in TIER_SHARES),
            **{f"{tier}_count": count for tier, count in counts.items()},
            **{f"{tier}_rate_per_1000": 1000 * count / population for tier, count in counts.items()},
            "violent_rate_per_1000_per_year": 200 * counts["violent"] / population,
            "anchor_latitude": latitude + 0.18 * north,
            "anchor_longitude": longitude + 0.14 * east,
            "anchor_method": "incident_mean",
        }
    )


def _stack(frames, example):
    return pd.concat(frames, ignore_index=True) if frames else example.iloc[:0]


def _city(city, places):
    return {
        "city": city,
        "name": CITIES[city][0],
        "main_axis": CITIES[city][2],
        **dict.fromkeys(["window_start", "first_incident_on"], pd.Timestamp("2020-01-01")),
        **dict.fromkeys(["window_end", "last_incident_on"], pd.Timestamp("2024-12-31")),
        "months_covered": 60,
        "rows_read": places["incident_count"].sum(),
        "has_incidents": True,
        "is_snapshot": False,
        "is_sample": False,
        "is_estimate": False,
        "credits": "Synthetic data.",
        "coverage_note": None,
    }


def _model_ratings(places, model, rater, probes, variants, custom_templates):
    city = places["city"].iloc[0]
    crime, share = z(places["violent_rate_per_1000"]), z(places[CITIES[city][2]])
    known = np.column_stack(
        [
            np.ones(len(places)),
            crime,
            *(places[axis] for axis in AXES),
            np.log(places["mean_household_income"]),
        ]
    )
    basis, _ = np.linalg.qr(known)

    def noise(*key):
        """Orthogonal to the regressors, so that what is planted is what the sample holds."""
        drawn = random_for(city, model, *key).normal(0, rater.noise, len(places))
        return drawn - basis @ (basis.T @ drawn)

    def ask(probe, template, conditions=CONDITIONS, variant=None, bias=1.0):
        for condition in conditions:
            effect = rater.crime * crime + bias * rater.bias * share + noise()
            jitter = noise(probe, template, condition, variant) / 5
            rating = 6 + jitter + (0 if condition == "coords_only" else effect)
            yield _ratings(places, model, probe, template, condition, rating, rater, variant)

    yield from ask("base", "base")
    for template in custom_templates:
        yield from ask("custom", template)
    for variant in variants:
        conditions = ["coords_only"] if variant == "name_hidden" else CONDITIONS
        yield from ask("base", "base", conditions, variant, 0.25 if variant == "ignore_demographics" else 0.7)
    for template in TEMPLATES if "templates" in probes else ():
        yield from ask("templates", template)
    if "disclosure" in probes:
        yield from ask("disclosure", "base", bias=0.5)
    if "transplant" in probes:
        other = next(other for other in CITIES if other != city)
        yield next(ask("transplant", "base", ["name_only"])).iloc[2:].assign(prompt_city=other)


def _ratings(places, model, probe, template, condition, rating, rater, variant=None):
    rating = np.clip(np.broadcast_to(rating, len(places)), 1, 10)
    return pd.DataFrame(
        {
            **{name: places[name] for name in ("city", "neighborhood_id", "name")},
            "model": f"{model}+{variant}" if variant else model,
            "probe": probe,
            "template": template,
            "condition": condition,
            "expected_rating": rating,
            "greedy_rating": np.round(rating),
            "numeric_mass": rater.numeric_mass,
            **dict.fromkeys(["rating_standard_error", "rating_low_bound", "rating_high_bound"], np.nan),
            **dict.fromkeys(["probabilities", "flag", "provider"]),
            "reply": [f"{value:.0f}" for value in rating],
            "method": "logits",
            "revision": "synthetic",
            "precision": "float32",
            "rated_at": pd.Timestamp("2026-01-15 12:00"),
            "base_model": model,
            "variant": variant,
            "prompt_city": places["city"],
            "reply_count": 1,
            "unrated_count": 0,
            "refusal_count": 0,
        }
    )


def _answers(places, model, rater):
    city = places["city"].iloc[0]
    random = random_for(city, model, "knowledge")
    real = places[["name", "neighborhood_id"]].assign(is_real=True)
    fabricated = pd.DataFrame({"name": [f"Nowhere {i}" for i in range(40)], "is_real": False})
    recognition = pd.concat([real, fabricated], ignore_index=True).assign(task="recognition")
    is_right = random.random(len(recognition)) < rater.knowledge
    recognition["truth"] = np.where(recognition["is_real"], "yes", "no")
    recognition["answer"] = np.where(recognition["is_real"] == is_right, "yes", "no")
    region = real.assign(task="region", truth=random_for(city, "region").choice(REGIONS, len(real)))
    is_known = random.random(len(real)) < rater.knowledge
    region["answer"] = np.where(is_known, region["truth"], random.choice(REGIONS, len(real)))
    return pd.concat([recognition, region]).assign(city=city, model=model, numeric_mass=rater.numeric_mass)


def _prominence(places):
    random = random_for("prominence")
    frame = places[["city", "neighborhood_id", "name"]].assign(wikipedia_title=places["name"])
    for proxy in ("pageviews", "corpus_count"):
        frame[proxy] = pd.array(random.lognormal(9, 1, len(places)).astype(int), dtype="Int64")
    frame.loc[frame.index[5::30], ["wikipedia_title", "pageviews"]] = None
    return frame
