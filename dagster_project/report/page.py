"""Assemble the one HTML page from the saved figures and the tables."""

import base64
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from dagster_project.report.contents import CHAPTERS, PARTS, SECTIONS, Section
from dagster_project.report.neighborhoods import NEIGHBORHOOD_READS, finder_data
from dagster_project.report.opening import OPENING_READS, opening, told_by_setup
from dagster_project.report.parts import FigurePart, ReportPart, TablePart, Tables
from dagster_project.report.places import PLACE_READS, place_facts
from dagster_project.report.steering.comparisons import cities_by_verdict, comparisons_of
from dagster_project.report.steering.evidence import EVIDENCE_READS, Evidence, size_of, write_replies
from dagster_project.report.steering.gaps import measure_in_words
from dagster_project.report.table import ReportTable
from dagster_project.report.tables.sources import age_in_days, newest_run, period
from dagster_project.report.tiles import HoverIndex, Tile, page_stem, read_tiles
from dagster_project.report.vintages import VINTAGE_READS, vintages_in_use
from dagster_project.study.atlas import atlas_credits
from stats.cases import BASE_TEMPLATE
from stats.catalog import records
from stats.estimators.estimate import listed
from stats.figures.names import NAME_READS, Names
from stats.figures.wording import OUTCOMES, TERMS, VERDICTS, cost, counted, visible

PAGE_READS: tuple[str, ...] = tuple(
    sorted(
        {
            *NAME_READS,
            *NEIGHBORHOOD_READS,
            *PLACE_READS,
            *EVIDENCE_READS,
            *VINTAGE_READS,
            "marts.data_warnings",
            "results.coverage",
            "results.findings",
        }
        | {name for part in PARTS if part.kind == "table" for name in part.reads}
    )
)
MAX_PAGE_BYTES = 9_500_000
"""The evidence on steering fills the page up to this size, at which it can still be mailed."""
_LEAST_EVIDENCE_BYTES = 1_000_000
"""It gets this much even where the figures of a very large study leave less."""
# No name or reply can hold this, since their angle brackets are escaped.
_EVIDENCE_SLOT = Markup("<!-- evidence on steering -->")
_CODE = re.compile(r"`([^`]+)`|(?<![\w-])(--model [\w./-]*\w|--[a-z][a-z-]+)")


@dataclass(frozen=True)
class Exhibit:
    part: ReportPart
    downloads: Sequence[tuple[str, str, str | None]] = ()
    """Labels and relative links, with the city where each has its own."""
    tiles: Sequence[Tile] = ()
    omissions: Sequence[str] = ()
    """Sentences that say what a figure leaves out."""
    table: ReportTable | None = None

    @property
    def is_empty(self) -> bool:
        return not self.tiles and self.table is None

    def is_called_for(self, causes: set[str]) -> bool:
        """Whether a reader should see it without unfolding it, if it is not too long."""
        return self.part.is_open or not causes.isdisjoint(self.part.opens_for)

    def is_folded(self, causes: set[str]) -> bool:
        is_long = len(self.table.rows if self.table else ()) > self.part.max_open_lines
        return is_long or not self.is_called_for(causes)

    def values(self, key: str) -> set[str | None]:
        rows = self.table.rows if self.table else [tile.subject for tile in self.tiles]
        return {row.get(key) for row in rows}


def write_page(tables: Tables, folder: Path) -> Path:
    """Write folder/index.html. The files of all parts must be in the folder already."""
    names = Names.from_tables(tables)
    exhibits = {
        section.id: [_exhibit(part, tables, names, folder) for part in section.parts if part.applies(names)]
        for section in SECTIONS
    }
    facts = _facts(tables)
    decisions, verdicts, models = (tables[name] for name in OPENING_READS)
    answer = opening(names, decisions, verdicts, models, facts["run"]["warnings"])
    has_ratings = not tables["marts.ratings"].empty
    templates = {template for decided in names.outcomes.values() for template in decided} - {"steering"}
    places = place_facts(names, tables)
    comparisons = comparisons_of(names, tables["results.steering_gaps"])
    environment = _environment()
    environment.globals |= {
        "names": names,
        "templates": sorted(templates, key=lambda name: (name != BASE_TEMPLATE, name)),
        "model_ids": {model: f"m{position}" for position, model in enumerate(names.models)},
    }
    html = environment.get_template("page.html.j2").render(
        opening=answer,
        told_by_setup=told_by_setup(tables["results.findings"]),
        causes={cause for row in answer.decisions for cause in (row["causes"] or "").split(",")},
        neighborhoods=finder_data(names, tables, places),
        steering_cities=cities_by_verdict(comparisons),
        has_ratings=has_ratings,
        chapters=[chapter for chapter in CHAPTERS if has_ratings or not chapter[0].needs_ratings],
        exhibits_of=exhibits,
        not_run={
            section.id: _not_run(section, exhibits[section.id], tables, names)
            for section in SECTIONS
            if section.probe and exhibits[section.id]
        },
        hover=HoverIndex(),
        fonts=_fonts(),
        evidence_slot=_EVIDENCE_SLOT if comparisons else "",
        **facts,
    )
    if comparisons:
        write_replies(tables["marts.steering_replies"], folder)
        evidence = Evidence(names, tables, places, environment.get_template("comparisons.html.j2").module)
        room = max(MAX_PAGE_BYTES - size_of(html), _LEAST_EVIDENCE_BYTES)
        html = html.replace(_EVIDENCE_SLOT, evidence.html(comparisons, room))
    path = folder / "index.html"
    # Done once, on the whole page, so that no template or filter can let a control character through.
    path.write_text(visible(html), encoding="utf-8")
    return path


def _exhibit(part: ReportPart, tables: Tables, names: Names, folder: Path) -> Exhibit:
    downloads: list[tuple[str, str, str | None]]
    if isinstance(part, TablePart):
        formats = {"CSV": "csv", "Markdown": "md", "LaTeX": "tex"}
        downloads = [(label, f"tables/{part.name}.{suffix}", None) for label, suffix in formats.items()]
        return Exhibit(part, downloads, table=part.table(tables, names))
    assert isinstance(part, FigurePart)
    downloads = []
    tiles: list[Tile] = []
    omissions: list[str] = []
    for stem, city in part.stems(names).items():
        if (png := folder / "figures" / f"{stem}.png").exists():
            figure = read_tiles(png)
            tiles += figure.tiles
            omissions += figure.omissions
            prefix = f"{names.cities[city]} " if city and len(names.cities) > 1 else ""
            for number in range(1, figure.page_count + 1):
                label, name = f"{prefix}PNG" if number == 1 else f"Page {number} PNG", page_stem(stem, number)
                downloads += [(label, f"figures/{name}.png", city), ("PDF", f"figures/{name}.pdf", city)]
    return Exhibit(part, downloads, tiles, list(dict.fromkeys(omissions)))


def _not_run(section: Section, exhibits: Sequence[Exhibit], tables: Tables, names: Names) -> str | None:
    """Say which models the section's probe has no results for, or return None if it has them for all."""
    study = yaml.safe_load(newest_run(tables["results.runs"])["study_yaml"])
    was_asked = section.probe in [*study.get("probes", ()), *study.get("audits", ())]
    advice = f"`--probe {section.probe}` runs it."
    if all(exhibit.is_empty for exhibit in exhibits):
        return f"Not run. {section.when_failed if was_asked and study.get('models') else advice}"
    probed = {model for exhibit in exhibits if exhibit.table for model in exhibit.values("model")}
    plain = {row["model"] for row in records(tables["marts.models"]) if not row["variant"]}
    left_out = [label for model, label in names.models.items() if model in plain - probed]
    if not left_out:
        return None
    if was_asked:
        return f"There are no results for {listed(left_out)}."
    return f"Not run for {listed(left_out)}. {advice}"


def _facts(tables: Tables) -> dict[str, Any]:
    run, coverage = newest_run(tables["results.runs"]), tables["results.coverage"]
    oldest = coverage["oldest_rated_at"].min()
    return {
        "run": run | {"warnings": [] if run["warnings"] is None else list(run["warnings"])},
        "cost": cost(run["cost_usd"], run["unpriced_requests"]),
        "software": json.loads(run["software"]),
        "cities": records(tables["marts.cities"].sort_values("city")),
        "data_warnings": records(tables["marts.data_warnings"]),
        "neighborhood_count": len(tables["marts.neighborhoods"]),
        "place_count": len(tables["marts.places"]),
        "vintages": vintages_in_use(tables),
        "atlas_credits": atlas_credits(),
        "rated_on": period(oldest, coverage["newest_rated_at"].max()),
        "oldest_age": age_in_days(oldest, run["ran_at"]),
    }


def _with_code(text: str) -> Markup:
    """Backticks and command-line options become code, and hyphens before numbers minus signs."""
    escaped = re.sub(r"(?<=[ (])-(?=\d)", "−", str(escape(text)))
    return Markup(_CODE.sub(lambda match: f"<code>{match[1] or match[2]}</code>", escaped))


def _fonts() -> dict[str, str]:
    """The figures' font in each weight, in Base64."""
    folder = files("stats.figures") / "fonts"
    return {
        weight: base64.b64encode((folder / f"PlacebiasSans-{name}.ttf").read_bytes()).decode()
        for weight, name in (("normal", "Regular"), ("bold", "Bold"))
    }


def _visible_strings(value: Any) -> Any:
    if isinstance(value, str):
        return visible(value)
    if isinstance(value, dict):
        return {key: _visible_strings(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_visible_strings(item) for item in value]
    return value


def _json(value: Any, **_options: Any) -> str:
    """JSON would hide a control character in an escape, from which the page's script would restore it."""
    return json.dumps(_visible_strings(value), separators=(",", ":"), ensure_ascii=False)


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("dagster_project.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"with_code": _with_code, "counted": counted, "listed": listed}
    environment.globals |= {"OUTCOMES": OUTCOMES, "VERDICTS": VERDICTS, "TERMS": TERMS}
    environment.globals |= {"period": period, "measure_in_words": measure_in_words}
    environment.policies["json.dumps_function"] = _json
    return environment
