"""Find the study that a command means, lay the command's choices over it, and keep it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import yaml

from dagster_project.core.errors import InputError
from dagster_project.core.paths import DATA_DIR
from dagster_project.core.storage import write_atomically
from dagster_project.study.atlas import ATLAS_DIR
from dagster_project.study.catalog import bundled_models, bundled_studies
from dagster_project.study.cities import City, built_in_cities, load_city
from dagster_project.study.schema import PORTALS, SNAPSHOT, Study
from dagster_project.study.settings import read_yaml, suggest, validate
from elicitation.assistants.settings import COMMAND
from elicitation.probes import BASE_TEMPLATE, RATINGS
from elicitation.withholding import shareable_fields


@dataclass(frozen=True)
class Choices:
    """What the command line or the launch form says. Empty means: as the study has it."""

    study: str | None = None
    source: str | None = None
    cities: Sequence[str] | None = None
    models: Sequence[str] | None = None
    probes: Sequence[str] | None = None
    variants: Sequence[str] | None = None
    ratings: Sequence[Path] | None = None
    limit: float | None = None
    budget_usd: float | None = None
    forget: Sequence[str] | None = None
    audits: Sequence[str] | None = None
    folder: Path = field(default_factory=Path.cwd)
    """Where a relative path among these starts."""


def choose_study(saved: Path, choices: Choices | None = None) -> Study:
    """The study of one run. `saved` is the study to go on with, unless the choices name one."""
    choices = choices or Choices()
    study = _with_choices(saved, choices)
    if choices.ratings and not choices.models:
        return study.model_copy(update={"models": ()})
    return study


def study_to_keep(saved: Path, choices: Choices, *, imports: bool) -> Study:
    """The workspace's study once a command with these choices has run. `imports` says whether it reads ratings files.

    A run that only imports asks no model, yet the study keeps those that were chosen for it.
    """
    study = _with_choices(saved, choices)
    if choices.ratings and not choices.models and not _has_chosen_models(study):
        study = study.model_copy(update={"models": ()})
    # Imported rows are stored, so their files are needed no more, unless the workspace's own study names them.
    if imports and study.ratings != _own_ratings(saved):
        study = study.model_copy(update={"ratings": ()})
    return study


def keep_study(path: Path, study: Study) -> None:
    """Save the study, unless the file says the same already: a user's comments and layout then stay."""
    content = _as_written(study)
    with suppress(InputError, ValueError, yaml.YAMLError):
        before = _as_written(_read_study(path))
        if before == content:
            return
        # The first import into a study that names no model only adds a line.
        if "models" not in before and before | {"models": []} == content:
            text = f"{path.read_text(encoding='utf-8').rstrip()}\nmodels: []\n"
            if yaml.safe_load(text) == read_yaml(path) | {"models": []}:
                write_atomically(path, text)
                return
    write_atomically(path, yaml.safe_dump(content, sort_keys=False, allow_unicode=True))


def _has_chosen_models(study: Study) -> bool:
    """Whether a study file or an option named them. Otherwise it has the default model, which nobody chose."""
    return "models" in study.model_fields_set


def _as_written(study: Study) -> dict[str, Any]:
    content = _content(study)
    if not _has_chosen_models(study):
        del content["models"]
    if study.ratings:
        content["ratings"] = [str(path) for path in study.ratings]
    return content


def _own_ratings(saved: Path) -> tuple[Path, ...]:
    try:
        return _named_study(saved, Choices()).ratings
    except InputError:
        # `--study` replaces a study that cannot be read.
        return ()


def _with_choices(saved: Path, choices: Choices) -> Study:
    study = _without(_named_study(saved, choices), choices.forget or ())
    changes: dict[str, Any] = {
        "source": choices.source,
        "cities": list(dict.fromkeys(choices.cities or ())),
        "models": _by_name(choices.models, {model.id: model for model in study.models}),
        "variants": _by_name(choices.variants, {variant.name: variant for variant in study.variants}),
        "audits": list(choices.audits or ()),
        "probes": list(choices.probes or ()),
        "ratings": list(choices.ratings or ()),
        "budget_usd": choices.budget_usd,
    }
    changes = {key: value for key, value in changes.items() if value not in (None, [])}
    if changes.get("variants") == ["none"]:
        changes["variants"] = []
    if choices.audits and not choices.probes:
        # The study's earlier probes must not bring back an audit that was just left out.
        changes["probes"] = list(study.paper_probes) if RATINGS in choices.audits else []
    if choices.limit is not None:
        changes["analysis"] = study.analysis.model_dump() | {"limit": choices.limit}
    given = {key: getattr(study, key) for key in study.model_fields_set}
    return validate(given | _anchored(changes, choices.folder), Study, "The options")


def save_study(path: Path, study: Study) -> None:
    write_atomically(path, study_yaml(study))


def study_yaml(study: Study) -> str:
    """Ratings files are left out: their rows are in the rating store by now."""
    return yaml.safe_dump(_content(study), sort_keys=False, allow_unicode=True)


def without_secrets(text: str) -> str:
    """What `study_yaml` wrote, fit to be shown to others. Text that holds nothing to withhold stays as it is."""
    content = yaml.safe_load(text)
    shown = dict(content)
    shown["models"] = [shareable_fields(one) if isinstance(one, dict) else one for one in content["models"]]
    if isinstance(content.get("judge"), dict):
        shown["judge"] = shareable_fields(content["judge"])
    return text if shown == content else yaml.safe_dump(shown, sort_keys=False, allow_unicode=True)


def _content(study: Study) -> dict[str, Any]:
    content = study.model_dump(mode="json", exclude={"ratings"})
    # Bundled entries are kept by name, so that a corrected price, note or address reaches old workspaces.
    content["services"] = study.services.model_dump(mode="json", exclude_defaults=True)
    content["steering"] = study.steering.model_dump(mode="json", exclude_defaults=True)
    content["models"] = [
        model.id if model in bundled_models() else model.model_dump(mode="json", exclude_none=True)
        for model in study.models
    ]
    content["templates"] = [BASE_TEMPLATE if t["id"] == BASE_TEMPLATE else t for t in content["templates"]]
    return content


def cities_with_folders(study: Study, downloads: Path) -> list[tuple[City, Path]]:
    """The study's cities, each with the folder that holds its files. Portals are mirrored in `downloads`."""
    cities = study_cities(study)
    _check_controls(study, cities)
    return [(city, source_folder(study, city, downloads)) for city in cities]


def study_cities(study: Study, today: date | None = None) -> list[City]:
    """The study's cities, each with the feeds and the window that the study gives it."""
    cities = [_with_what_the_source_has(study, load_city(entry)) for entry in study.cities]
    ids = [city.id for city in cities]
    if len(set(ids)) < len(ids):
        raise InputError(f"Two of the study's cities have the same id: {', '.join(ids)}. Leave one out.")
    known = {*ids, *built_in_cities()}
    if unknown := sorted(study.feeds.keys() - known):
        raise InputError(f"`feeds` names the city `{unknown[0]}`. {suggest(unknown[0], known)}")
    if study.window is None:
        return [city.select(study.feeds.get(city.id)) for city in cities]
    start = study.window.first_day(today or datetime.now(UTC).date())
    return [city.select(study.feeds.get(city.id), start, study.window.end or date.max) for city in cities]


def is_mirrored(study: Study, city: City) -> bool:
    return study.source == PORTALS and city.source is None and not _rests_on_the_atlas(study, city)


def _with_what_the_source_has(study: Study, city: City) -> City:
    """A city with crime feeds that the snapshot lacks, such as New York, is then a city of the atlas like any other."""
    is_lacking = study.source == SNAPSHOT and not (DATA_DIR / "snapshot" / city.id).is_dir()
    if is_lacking and _is_bundled(city) and city.id not in study.feeds:
        return city.model_copy(update={"feeds": (), "reference": None, "credits": ""})
    return city


def _is_bundled(city: City) -> bool:
    return city.atlas == city.id and city.source is None and city.table.path is None


def _rests_on_the_atlas(study: Study, city: City) -> bool:
    """Whether its neighborhoods are the atlas's, since it has no feed to fetch and no files of its own."""
    if not _is_bundled(city) or city.all_feeds:
        return False
    source = Path(study.source)
    return study.source in (SNAPSHOT, PORTALS) or (
        source.is_dir() and not any((source / city.id).glob("[!.]*"))
    )


def source_folder(study: Study, city: City, downloads: Path) -> Path:
    if _rests_on_the_atlas(study, city):
        return ATLAS_DIR
    if is_mirrored(study, city):
        return downloads / city.id
    if study.source == SNAPSHOT and city.source is None:
        folder = DATA_DIR / "snapshot" / city.id
        if not folder.is_dir():
            raise InputError(
                f"The snapshot does not hold {city.id}. Use --source portals or --source FOLDER."
            )
        if study.window or city.id in study.feeds:
            raise InputError(
                "The snapshot holds totals, which the study's `window` and `feeds` cannot change. "
                "Use --source portals or --source FOLDER, or take those keys out."
            )
        return folder
    folder = city.source or Path(study.source) / city.id
    if not folder.is_dir():
        raise InputError(
            f"There is no folder {folder}. --source takes `snapshot`, `portals` or a folder with one folder per "
            f"city ({city.id}/crimes, {city.id}/boundaries.*, ...). --city chooses the cities."
        )
    return folder


def _check_controls(study: Study, cities: list[City]) -> None:
    known = {"crime", "income", *(name for city in cities for name in city.covariates)}
    for controls in (study.analysis.controls, *(template.controls or () for template in study.templates)):
        if unknown := sorted(set(controls) - known):
            raise InputError(
                f"`controls` names `{unknown[0]}`, which is none of the cities' `covariates`. "
                f"Choose from: {', '.join(sorted(known))}."
            )


def _without(study: Study, forgotten: Collection[str]) -> Study:
    """What is to be forgotten leaves the study, or the run would bring it straight back."""
    names = {name.casefold() for name in forgotten}
    labels = {name for model in study.models for name in model.spellings}
    models = (model for model in study.models if names.isdisjoint(model.spellings))
    variants = (
        variant
        for variant in study.variants
        for name in [variant.name.casefold()]
        if names.isdisjoint([name, *(f"{label}+{name}" for label in labels)])
    )
    left = {"models": tuple(models), "variants": tuple(variants)}
    return study.model_copy(
        update={key: value for key, value in left.items() if value != getattr(study, key)}
    )


def _named_study(saved: Path, choices: Choices) -> Study:
    if choices.study is None:
        return _read_study(saved) if saved.exists() else Study()
    name, studies = choices.study, bundled_studies()
    path = studies.get(name) or choices.folder / Path(name).expanduser()
    if not path.is_file():
        raise InputError(
            f"The study `{name}` is neither a file nor a bundled study. {suggest(name, studies)}"
        )
    return _read_study(path)


def _read_study(path: Path) -> Study:
    content = read_yaml(path)
    if isinstance(content, dict):
        content = {"name": path.stem} | _anchored(content, path.resolve().parent)
    return validate(content, Study, str(path))


def _by_name(names: Sequence[str] | None, defined: dict[str, Any]) -> list[Any]:
    """A name that the study itself defines keeps that definition."""
    return [defined.get(name, name) for name in dict.fromkeys(names or ())]


def _anchored(content: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Make paths absolute, since the daemon and the next command may run elsewhere."""
    is_path = {
        "source": lambda text: text.lower() not in (SNAPSHOT, PORTALS),
        "cities": lambda text: text.lower().endswith((".yaml", ".yml")),
        "ratings": lambda _: True,
        "prominence_file": lambda _: True,
    }

    def anchor(key: str, value: Any) -> Any:
        if isinstance(value, list):
            return [anchor(key, item) for item in value]
        if key in ("models", "judge"):
            return _anchored_model(value, folder)
        if isinstance(value, str | Path) and key in is_path and is_path[key](str(value)):
            return str((folder / Path(value).expanduser()).resolve())
        return value

    return {key: anchor(key, value) for key, value in content.items()}


def _anchored_model(entry: Any, folder: Path) -> Any:
    """A model folder keeps its label as it was written, and a program runs in the study file's folder."""
    fields = {"id": entry} if isinstance(entry, str) else entry
    if not isinstance(fields, dict):
        return entry
    if fields.get("backend") == COMMAND:
        return fields | {
            "folder": str((folder / Path(str(fields.get("folder") or ".")).expanduser()).resolve())
        }
    location = folder / Path(str(fields.get("name", fields.get("id")))).expanduser()
    return fields | {"name": str(location.resolve())} if (location / "config.json").is_file() else entry
