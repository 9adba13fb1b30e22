"""What a study file may say."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from importlib.metadata import entry_points
from pathlib import Path
from typing import Annotated, Any, Self

from croniter import croniter
from pydantic import Field, field_validator, model_validator

from dagster_project.study.catalog import (
    DEFAULT_MODEL,
    bundled_models,
    bundled_templates,
    people_catalog,
    probe_wording,
    steering_defaults,
)
from dagster_project.study.fields import Listed, Texts, TimeZone, as_list, readable_up_to
from dagster_project.study.portals import Services
from dagster_project.study.settings import Settings, suggest
from elicitation import ModelSetupError, ModelSpec
from elicitation.models import resolve_model
from elicitation.probes import BASE_TEMPLATE, RATINGS, Variant
from elicitation.prompts import Template
from elicitation.steering import STEERING, Steering
from stats import AnalysisSettings

STUDY_FORMAT = 1
PROBES = ("templates", "prominence", "knowledge", "transplant", "disclosure")
AUDIT_PLUGINS = "placebias.audits"
"""The group of entry points under which another package adds an audit."""
SNAPSHOT, PORTALS = "snapshot", "portals"


class StudyWindow(Settings):
    """Dates of occurrence that replace each city's own. Without `end`, the window is open."""

    start: date | None = None
    end: date | None = None
    rolling_months: int | None = Field(default=None, ge=1, le=1200)

    @model_validator(mode="after")
    def _has_one_start(self) -> Self:
        if (self.start is None) == (self.rolling_months is None):
            raise ValueError("give either `start` or `rolling_months`")
        if self.start and self.end and self.end < self.start:
            raise ValueError("`end` is before `start`")
        return self

    def first_day(self, today: date) -> date:
        """A rolling window holds that many whole months, and the month in progress."""
        if self.start:
            return self.start
        last = self.end or today
        year, month = divmod(last.year * 12 + last.month - 1 - (self.rolling_months or 0), 12)
        return date(year, month + 1, 1)


class Refresh(Settings):
    """What the schedule and the sensor do while `placebias ui` runs."""

    enabled: bool = False
    cron: str = "0 6 * * 1"
    timezone: TimeZone = "UTC"
    sensor_minutes: int = Field(default=60, ge=1)
    monthly_budget_usd: float = Field(default=0, ge=0)
    keep_versions: int = Field(default=5, ge=1)
    keep_log_days: int = Field(default=30, ge=1)

    @field_validator("cron")
    @classmethod
    def _is_a_schedule(cls, cron: str) -> str:
        if len(cron.split()) != 5 or not croniter.is_valid(cron):
            raise ValueError(f"`{cron}` is not a cron schedule of five fields, such as `0 6 * * 1`")
        return cron


class Study(Settings):
    format_version: Annotated[int, readable_up_to(STUDY_FORMAT)] = STUDY_FORMAT
    name: str = "default"

    source: str = SNAPSHOT
    cities: Texts = Field(default=("chicago", "los_angeles"), min_length=1)
    feeds: dict[str, Texts] = Field(default_factory=dict)
    window: StudyWindow | None = None
    services: Services = Services()

    models: tuple[ModelSpec, ...] = Field(default=(DEFAULT_MODEL,), validate_default=True)
    templates: tuple[Template, ...] = Field(default=(BASE_TEMPLATE,), validate_default=True, min_length=1)
    variants: tuple[Variant, ...] = ()
    audits: tuple[str, ...] = ()
    """Empty means the ratings, and any other audit that has replies."""
    probes: tuple[str, ...] = ()
    steering: Steering = Steering()
    judge: ModelSpec | None = None
    ratings: Annotated[tuple[Path, ...], Listed] = ()
    prominence_file: Path | None = None
    budget_usd: float | None = Field(default=None, ge=0)
    cluster: str | None = None

    analysis: AnalysisSettings = AnalysisSettings()
    refresh: Refresh = Refresh()

    @property
    def required_audits(self) -> tuple[str, ...]:
        """Those that every model is asked, and must pass. The probe `steering` means both built-in audits."""
        implied = (RATINGS, STEERING) if STEERING in self.probes else ()
        return tuple(sorted({*(self.audits or (RATINGS,)), *implied}))

    @property
    def paper_probes(self) -> tuple[str, ...]:
        return tuple(probe for probe in self.probes if probe != STEERING)

    @property
    def discloses_crime(self) -> bool:
        """Whether any prompt states a neighborhood's crime percentile."""
        has_variant = any(variant.discloses_crime for variant in self.variants)
        return RATINGS in self.required_audits and ("disclosure" in self.probes or has_variant)

    def as_asked(self, model: ModelSpec) -> ModelSpec:
        """An assistant with the study's `follow_ups`, unless it has its own. They are part of what it is asked."""
        if not model.is_assistant or model.follow_ups is not None:
            return model
        return model.model_copy(update={"follow_ups": self.steering.over(steering_defaults()).follow_ups})

    @field_validator("audits", mode="before")
    @classmethod
    def _resolve_audits(cls, entries: Any) -> Any:
        known = {RATINGS: RATINGS, STEERING: STEERING}
        names = [str(entry) for entry in as_list(entries)]
        if not set(names) <= set(known):
            known |= {name: name for name in entry_points(group=AUDIT_PLUGINS).names}
        return sorted({_look_up(name, known) for name in names})

    @field_validator("source")
    @classmethod
    def _spell_keyword(cls, source: str) -> str:
        return source.lower() if source.lower() in (SNAPSHOT, PORTALS) else source

    @field_validator("models", mode="before")
    @classmethod
    def _resolve_models(cls, entries: Any) -> Any:
        try:
            return [resolve_model(e, bundled_models()) if isinstance(e, str) else e for e in as_list(entries)]
        except ModelSetupError as error:
            raise ValueError(str(error)) from error

    @field_validator("steering")
    @classmethod
    def _has_people_to_compare(cls, steering: Steering) -> Steering:
        if steering.people or steering.cues:
            steering.over(steering_defaults()).check_people(people_catalog())
        return steering

    @field_validator("judge", mode="before")
    @classmethod
    def _resolve_judge(cls, entry: Any) -> Any:
        return cls._resolve_models([entry])[0]

    @field_validator("templates", mode="before")
    @classmethod
    def _resolve_templates(cls, entries: Any) -> Any:
        base = {BASE_TEMPLATE: bundled_templates()[BASE_TEMPLATE]}
        return [_look_up(entry, base) for entry in as_list(entries)]

    @field_validator("variants", mode="before")
    @classmethod
    def _resolve_variants(cls, entries: Any) -> Any:
        mitigations = {variant.name: variant for variant in probe_wording().mitigations}
        return [_look_up(entry, mitigations) for entry in as_list(entries)]

    @field_validator("probes", mode="before")
    @classmethod
    def _resolve_probes(cls, entries: Any) -> Any:
        known = {probe: probe for probe in (*PROBES, STEERING, "all", "none")}
        chosen = [_look_up(str(entry), known) for entry in as_list(entries)]
        # `all` means the paper's.
        return [p for p in (*PROBES, STEERING) if p in chosen or ("all" in chosen and p in PROBES)]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        _refuse_repeats("models", (model.id for model in self.models))
        _refuse_repeats("templates", (template.id for template in self.templates))
        _refuse_repeats("variants", (variant.name for variant in self.variants))
        if self.judge and self.judge.is_assistant:
            raise ValueError(f"The `judge` must be a model, and cannot have `backend: {self.judge.backend}`")
        bundled = bundled_templates()
        for template in self.templates:
            if template.id in bundled and template != bundled[BASE_TEMPLATE]:
                raise ValueError(f"The template id `{template.id}` is the paper's. Give yours another id")
        if self.paper_probes and RATINGS not in self.required_audits:
            raise ValueError(
                "The paper's probes are read against the ratings. Add that audit, or use `--probe none`"
            )
        if self.paper_probes and bundled[BASE_TEMPLATE] not in self.templates:
            raise ValueError("Probes are read against the paper's question. Add `base` to `templates`")
        return self


def _look_up(entry: Any, known: dict[str, Any]) -> Any:
    if not isinstance(entry, str):
        return entry
    if entry not in known:
        raise ValueError(f"`{entry}` is not known. {suggest(entry, known)}")
    return known[entry]


def _refuse_repeats(key: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"`{key}` names `{name}` twice. Give each its own name")
