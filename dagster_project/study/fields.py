"""The kinds of value that study files and city files share."""

import codecs
from typing import Annotated, Any
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator, Field


def as_list(value: Any) -> list[Any]:
    """People write `cities: chicago`, leave `probes:` empty, and put no quotes around the code 110."""
    values = [] if value is None else value if isinstance(value, list | tuple) else [value]
    return [str(item) if type(item) is int else item for item in values]


def readable_up_to(newest: int) -> AfterValidator:
    """The check of a `format_version`."""

    def check(version: int) -> int:
        if version > newest:
            raise ValueError(
                f"this file is of format {version}, written by a newer placebias. Upgrade placebias"
            )
        if version < 1:
            raise ValueError("formats are numbered from 1")
        return version

    return AfterValidator(check)


def _known_zone(name: str) -> str:
    # Listing the zones takes a while, and every study has the default.
    if name != "UTC" and name not in available_timezones():
        raise ValueError(f"`{name}` is not a time zone, such as Europe/London")
    return name


def _known_encoding(name: str) -> str:
    try:
        b"text".decode(name, "ignore")
    except LookupError:
        raise ValueError(f"`{name}` is not a text encoding, such as cp1250 or shift_jis") from None
    return codecs.lookup(name).name


Encoding = Annotated[str, AfterValidator(_known_encoding)]
Listed = BeforeValidator(as_list)
Texts = Annotated[tuple[str, ...], Listed]
Slug = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]*$")]
TimeZone = Annotated[str, AfterValidator(_known_zone)]
