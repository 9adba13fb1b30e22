"""The format of `coverage.json`, which says what a table of neighborhood totals was counted from."""

import json
from datetime import date
from pathlib import Path
from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from dagster_project.core.errors import InputError
from dagster_project.sources.formats.unpack import check_size
from dagster_project.study.fields import readable_up_to
from dagster_project.study.offenses import CountedTier
from dagster_project.study.settings import MAX_SETTINGS_BYTES, Settings, read_text, validate

COVERAGE_FORMAT = 1


class CountedFile(Settings):
    """A file that the totals were counted from."""

    file: str
    sha256: str
    row_count: NonNegativeInt


class Coverage(Settings):
    """What cannot be told from the totals themselves."""

    format_version: Annotated[int, readable_up_to(COVERAGE_FORMAT)] = COVERAGE_FORMAT
    window_start: date
    window_end: date | None = None
    first_incident_on: date | None = None
    last_incident_on: date | None = None
    months_covered: PositiveInt | None = None
    years_covered: PositiveFloat | None = None
    credits: str = ""
    coverage_note: str | None = None
    is_estimate: bool = False
    tier_caveats: dict[CountedTier, str] = Field(default_factory=dict)
    rows_left_out: dict[str, NonNegativeInt] = Field(default_factory=dict)
    overlap_count: NonNegativeInt = 0
    counted_from: tuple[CountedFile, ...] = ()

    @property
    def rows_read(self) -> int | None:
        """Of the crime files, if the totals were counted from any."""
        files = (file for file in self.counted_from if file.file.lower().startswith(("crimes", "counts")))
        return sum(file.row_count for file in files) or None


def read_coverage(path: Path) -> Coverage:
    check_size(path, path.stat().st_size, MAX_SETTINGS_BYTES)
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is cut short or is not valid JSON: {error}.") from error
    return validate(content, Coverage, str(path))
