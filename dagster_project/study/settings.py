"""Read a YAML file into a typed model, with errors that name the key and suggest the right one."""

import difflib
import re
from collections.abc import Hashable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from dagster_project.core.encodings import MARK, UNREADABLE, encoding_of
from dagster_project.core.errors import InputError

MAX_SETTINGS_BYTES = 5_000_000
MAX_DEPTH = 50
MAX_VALUES = 100_000  # an alias counts for all that it stands for

_LAYOUT = re.compile(r"^[ \xa0-]*(\w+[ \xa0]*:[ \xa0]*)?", re.MULTILINE)

Model = TypeVar("Model", bound=BaseModel)


class Settings(BaseModel):
    """Base of all settings: immutable, and a typo is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class _LimitError(Exception):
    pass


class _StrictLoader(yaml.SafeLoader):
    """PyYAML has no limits, and keeps the last of two equal keys without a word."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = self._values = 0
        self._sizes: dict[yaml.Node | None, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        is_alias, before = self.check_event(yaml.AliasEvent), self._values
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise _LimitError(f"nests more than {MAX_DEPTH} levels deep")
        node = super().compose_node(parent, index)
        self._depth -= 1
        # An alias within its own anchor has no size yet, and no end.
        self._values += self._sizes.get(node, MAX_VALUES) if is_alias else 1
        self._sizes[node] = self._values - before
        if self._values > MAX_VALUES:
            raise _LimitError(f"holds more than {MAX_VALUES:,} values, with its aliases written out")
        return node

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
            raise _LimitError(f"is over {MAX_SETTINGS_BYTES // 10**6} MB")
        content = path.read_bytes()
        text = content.decode(encoding_of(content, None), MARK)
        if UNREADABLE in text:
            number = text.count("\n", 0, text.index(UNREADABLE)) + 1
            raise InputError(
                f"{path}, line {number} is not UTF-8, and its code page cannot be told. Save it as UTF-8."
            )
        # Text copied from a web page has no-break spaces, which YAML does not take for indentation.
        return yaml.load(_LAYOUT.sub(lambda layout: layout[0].replace("\xa0", " "), text), _StrictLoader)
    except _LimitError as error:
        raise InputError(f"{path} {error}, the limit for a settings file.") from error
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
        settings = model.model_validate(content)
    except ValidationError as error:
        # A list whose only entry is invalid is also reported as too short.
        parents = {problem["loc"][:end] for problem in error.errors() for end in range(len(problem["loc"]))}
        causes = [one for one in error.errors() if one["type"] != "too_short" or one["loc"] not in parents]
        problems = dict.fromkeys(_explain(problem, model) for problem in causes)
        raise InputError(f"{origin}: {' '.join(problems)}") from error
    for place in _booleans_read_as_numbers(content, settings):
        raise InputError(f"{origin}: `{place[1:]}` must be a number, not yes, no, true or false.")
    return settings


def _booleans_read_as_numbers(given: Any, read: Any, place: str = "") -> Iterator[str]:
    """Pydantic takes `yes` for 1, in any model."""
    if isinstance(given, bool) and type(read) in (int, float):
        yield place
    elif isinstance(given, dict) and isinstance(read, dict | BaseModel):
        fields = dict(read)
        for key, value in given.items():
            yield from _booleans_read_as_numbers(value, fields.get(key), f"{place}.{key}")
    elif isinstance(read, list | tuple):
        for index, pair in enumerate(
            zip(given if isinstance(given, list | tuple) else [given], read, strict=False)
        ):
            yield from _booleans_read_as_numbers(pair[0], pair[1], f"{place}.{index}")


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
