"""Find values in a service's JSON by JMESPath expressions, and describe that JSON when nothing is found."""

import json
from typing import Any

import jmespath
from jmespath import functions
from jmespath.exceptions import JMESPathError

_MOST_KEYS, _MOST_LEVELS = 12, 5


class _Functions(functions.Functions):
    @functions.signature({"types": []})
    def _func_parse_json(self, text: Any) -> Any:
        """A tool call's arguments are JSON inside a string."""
        try:
            return json.loads(text)
        except (TypeError, ValueError):
            return None


_OPTIONS = jmespath.Options(custom_functions=_Functions())


def check_path(path: str) -> str:
    try:
        find(path, {})
    except JMESPathError:
        raise ValueError(
            f"`{path}` is not a JMESPath expression, such as choices[0].message.content"
        ) from None
    return path


def find(path: str, document: Any) -> Any:
    """None where there is nothing, as when a function of the path is given a value that is missing."""
    try:
        return jmespath.search(path, document, _OPTIONS)
    except jmespath.exceptions.JMESPathTypeError:
        return None


def shape(value: Any, level: int = 0) -> str:
    """Its keys and the kinds of its values, such as `{data: {text: string}}`. It shows no value."""
    if isinstance(value, dict | list) and value and level == _MOST_LEVELS:
        return "..."
    if isinstance(value, dict):
        fields = [f"{key}: {shape(inner, level + 1)}" for key, inner in list(value.items())[:_MOST_KEYS]]
        return "{" + ", ".join(fields + (["..."] if len(value) > _MOST_KEYS else [])) + "}"
    if isinstance(value, list):
        return f"[{shape(value[0], level + 1)}]" if value else "[]"
    return {str: "string", bool: "boolean", type(None): "null"}.get(type(value), "number")
