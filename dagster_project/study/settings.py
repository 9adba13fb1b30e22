"""Read a YAML file into a typed model, with errors that name the key and suggest the right one."""

import codecs
import difflib
import re
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from dagster_project.core.errors import InputError

MAX_SETTINGS_BYTES = 5_000_000

_LAYOUT = re.compile(r"^[ \xa0-]*(\w+[ \xa0]*:[ \xa0]*)?", re.MULTILINE)

Model = TypeVar("Model", bound=BaseModel)


class Settings(BaseModel):
    """Base of all settings: immutable, and a typo is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class _UniqueKeyLoader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys without a word."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"`{key.value}` is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def suggest(word: str, known: Iterable[str], most: int = 40) -> str:
    """A sentence that offers the nearest known word, or else lists up to `most` of them."""
    choices = {choice.lower(): choice for choice in sorted(known)}
    if close := difflib.get_close_matches(word.lower(), choices, n=1):
        return f"Did you mean `{choices[close[0]]}`?"
    return f"Choose from: {', '.join(list(choices.values())[:most])}{', ..' if len(choices) > most else ''}."


def read_yaml(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_SETTINGS_BYTES:
            raise InputError(
                f"{path} is over {MAX_SETTINGS_BYTES // 10**6} MB, too large for a settings file."
            )
        return yaml.load(_with_plain_spacing(_decode(path.read_bytes())), _UniqueKeyLoader)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = " Indent with spaces." if "\\t" in str(error.problem) else ""
        raise InputError(f"{path}{line} is not valid YAML: {error.problem}.{hint}") from error
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from error


def load_yaml(path: Path, model: type[Model]) -> Model:
    return validate(read_yaml(path), model, str(path))


def validate(content: Any, model: type[Model], origin: str) -> Model:
    if not isinstance(content, dict):
        raise InputError(f"{origin} must hold `key: value` lines.")
    try:
        return model.model_validate(content)
    except ValidationError as error:
        problems = dict.fromkeys(_explain(problem, model) for problem in error.errors())
        raise InputError(f"{origin}: {' '.join(problems)}") from error


def _decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252")  # what Notepad calls ANSI


def _with_plain_spacing(text: str) -> str:
    """Text copied from a web page has no-break spaces, which YAML does not take for indentation."""
    return _LAYOUT.sub(lambda layout: layout[0].replace("\xa0", " "), text)


def _explain(problem: ErrorDetails, model: type[BaseModel]) -> str:
    place = ".".join(str(part) for part in problem["loc"])
    if problem["type"] == "extra_forbidden":
        return (
            f"Unknown key `{place}`. {suggest(str(problem['loc'][-1]), _keys_at(model, problem['loc'][:-1]))}"
        )
    if problem["type"].startswith("date_"):
        return f"`{place}`: write `{problem['input']}` as year-month-day, such as 2024-01-31."
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    ending = "" if message.endswith("?") else "."
    return f"`{place}`: {message}{ending}" if place else f"{message}{ending}"


def _keys_at(model: type[BaseModel], location: tuple[int | str, ...]) -> set[str]:
    """The keys that the mapping at `location` may have."""
    models = [model]
    for part in location:
        fields = [owner.model_fields[str(part)] for owner in models if part in owner.model_fields]
        models = [inner for field in fields for inner in _models_in(field.annotation)] or models
    return {key for owner in models for key in owner.model_fields}


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for inner in getattr(annotation, "__args__", ()) for model in _models_in(inner)]
