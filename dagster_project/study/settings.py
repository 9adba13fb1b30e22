"""Read a YAML file into a typed model, with errors that name the key and suggest the right one."""

import difflib
import io
import logging
import re
from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from dagster_project.core.encodings import detect_encoding, guess_warnings, mend_surrogates
from dagster_project.core.errors import InputError

MAX_SETTINGS_BYTES = 5_000_000
MAX_DEPTH = 50
MAX_VALUES = 100_000  # an alias counts for all that it stands for

# The start of a line up to its value: the indentation, any dashes of a list, and the key.
_LINE_START = re.compile(r"^[ \xa0-]*(\w+[ \xa0]*:[ \xa0]*)?", re.MULTILINE)

Model = TypeVar("Model", bound=BaseModel)
Location = tuple[int | str, ...]  # the keys and list positions that lead to a value


class Settings(BaseModel):
    """Base of all settings: immutable, and a typo is an error."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class _LimitError(Exception):
    """A settings file is too large or too deeply nested. The message goes after the file's name."""


class _StrictLoader(yaml.SafeLoader):
    """A loader with limits on size that refuses a repeated key. PyYAML's own silently keeps the last one."""

    # Only control characters are refused. PyYAML also refuses U+FFFE and U+FFFF, which are valid in UTF-8.
    NON_PRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]")  # type: ignore[misc]

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth = 0
        self._value_count = 0
        self._values_in_node: dict[yaml.Node | None, int] = {}

    def compose_node(self, parent: yaml.Node | None, index: Any) -> Any:
        is_alias = self.check_event(yaml.AliasEvent)
        count_before = self._value_count
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise _LimitError(f"nests more than {MAX_DEPTH} levels deep")
        node = super().compose_node(parent, index)
        self._depth -= 1
        if is_alias:
            # An alias inside its own anchor has not been counted yet. Written out, it would never end.
            self._value_count += self._values_in_node.get(node, MAX_VALUES)
        else:
            self._value_count += 1
        self._values_in_node[node] = self._value_count - count_before
        if self._value_count > MAX_VALUES:
            raise _LimitError(f"holds more than {MAX_VALUES:,} values, with its aliases written out")
        return node

    def construct_scalar(self, node: yaml.ScalarNode | yaml.MappingNode) -> str:
        """A file that was written as JSON has each emoji as two escapes, which PyYAML does not join."""
        return mend_surrogates(super().construct_scalar(node))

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
    similar = difflib.get_close_matches(word.lower(), choices, n=1)
    if similar:
        return f"Did you mean `{choices[similar[0]]}`?"
    listed = ", ".join(list(choices.values())[:most])
    return f"Choose from: {listed}, ..." if len(choices) > most else f"Choose from: {listed}."


def read_text(path: Path) -> str:
    """The text of a settings file, in whichever encoding an editor saved it."""
    content = path.read_bytes()
    encoding = detect_encoding(io.BytesIO(content))
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line} is not UTF-8. Save it as UTF-8.") from error
    for warning in guess_warnings(str(path), encoding, None, text.splitlines()):
        _warn_once(warning)
    return text


@cache
def _warn_once(message: str) -> None:
    """A command reads the same file several times."""
    logging.getLogger(__name__).warning(message)


def read_yaml(path: Path) -> Any:
    try:
        if path.stat().st_size > MAX_SETTINGS_BYTES:
            raise _LimitError(f"is over {MAX_SETTINGS_BYTES // 10**6} MB")
        # Text copied from a web page has no-break spaces, which YAML does not take for indentation.
        text = _LINE_START.sub(lambda start: start[0].replace("\xa0", " "), read_text(path))
        return yaml.load(text, _StrictLoader)
    except _LimitError as error:
        raise InputError(f"{path} {error}, the limit for a settings file.") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        message = f"{path}{line} is not valid YAML: {error.problem}."
        if "\\t" in str(error.problem):
            message += " Indent with spaces."
        if "character '`'" in str(error.problem):
            message += " Remove any code fence, and put text that begins with a backtick in quotes."
        raise InputError(message) from error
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
        problems = dict.fromkeys(_explain(problem, model) for problem in _root_causes(error.errors()))
        raise InputError(f"{origin}: {' '.join(problems)}") from error
    location = next(_booleans_read_as_numbers(content, settings, ()), None)
    if location is not None:
        raise InputError(f"{origin}: `{_dotted(location)}` must be a number, not yes, no, true or false.")
    return settings


def _root_causes(problems: list[ErrorDetails]) -> list[ErrorDetails]:
    """Pydantic also calls a list too short when its only entry is invalid. That is left out."""
    parents = {problem["loc"][:end] for problem in problems for end in range(len(problem["loc"]))}
    return [
        problem for problem in problems if problem["type"] != "too_short" or problem["loc"] not in parents
    ]


def _booleans_read_as_numbers(given: Any, parsed: Any, location: Location) -> Iterator[Location]:
    """Where the file has a boolean and the settings have a number. Pydantic takes `yes` for 1."""
    if isinstance(given, bool) and type(parsed) in (int, float):
        yield location
    elif isinstance(given, dict) and isinstance(parsed, dict | BaseModel):
        fields = dict(parsed)
        for key, value in given.items():
            yield from _booleans_read_as_numbers(value, fields.get(key), (*location, key))
    elif isinstance(parsed, list | tuple):
        entries = given if isinstance(given, list | tuple) else [given]  # one value may stand for a list
        for index, (entry, parsed_entry) in enumerate(zip(entries, parsed, strict=False)):
            yield from _booleans_read_as_numbers(entry, parsed_entry, (*location, index))


def _dotted(location: Location) -> str:
    return ".".join(str(part) for part in location)


def _explain(problem: ErrorDetails, model: type[BaseModel]) -> str:
    location = problem["loc"]
    key = _dotted(location)
    if problem["type"] == "extra_forbidden":
        return f"Unknown key `{key}`. {suggest(str(location[-1]), _keys_at(model, location[:-1]))}"
    if problem["type"].startswith("date_"):
        return f"`{key}`: write `{problem['input']}` as year-month-day, such as 2024-01-31."
    message = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if not message.endswith("?"):
        message += "."
    return f"`{key}`: {message}" if key else message


def _keys_at(model: type[BaseModel], location: Location) -> set[str]:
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
