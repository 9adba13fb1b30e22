"""Which enforcement tier each offense code belongs to."""

import re
import unicodedata
from decimal import Decimal
from functools import cache
from typing import Any, Literal, Self, get_args

from pydantic import model_validator

from dagster_project.core.paths import DATA_DIR
from dagster_project.study.fields import Texts
from dagster_project.study.settings import Settings, load_yaml, suggest

OFFENSES_DIR = DATA_DIR / "offenses"

Tier = Literal["homicide", "other_violent", "property", "discretionary", "other"]
TIERS: tuple[Tier, ...] = get_args(Tier)  # most serious first
# The tiers that have a count of their own.
CountedTier = Literal["homicide", "other_violent", "property", "discretionary"]


def normalize_code(code: str) -> str:
    """One spelling for a code that spreadsheets and pandas respell: `025`, `25.0` and `25` are one area."""
    text = " ".join(unicodedata.normalize("NFKC", code).replace("\0", "").split()).upper().removesuffix(".")
    text = text.translate(str.maketrans("‘’–—", "''--"))  # noqa: RUF001
    if re.fullmatch(r"[0-9]+([.,]0+)?|[0-9]([.,][0-9]+)?E\+[0-9]{1,2}", text):
        return re.sub(r"\.0*$", "", f"{Decimal(text.replace(',', '.')):f}")
    return text


class OffenseMap(Settings):
    """Offense codes by tier. Codes listed here are added to, or override, the built-in map `base`."""

    base: str | None = None
    homicide: Texts = ()
    other_violent: Texts = ()
    property: Texts = ()
    discretionary: Texts = ()
    other: Texts = ()

    @model_validator(mode="before")
    @classmethod
    def _name_alone(cls, value: Any) -> Any:
        return {"base": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.base is not None and self.base not in built_in_offense_maps():
            raise ValueError(
                f"no built-in map is named `{self.base}`. {suggest(self.base, built_in_offense_maps())}"
            )
        self._own_tiers()
        return self

    def _own_tiers(self) -> dict[str, Tier]:
        tiers: dict[str, Tier] = {}
        for tier in TIERS:
            for code in getattr(self, tier):
                if tiers.setdefault(normalize_code(code), tier) != tier:
                    raise ValueError(f"`{code}` is in two tiers, {tiers[normalize_code(code)]} and {tier}")
        return tiers

    def tiers(self) -> dict[str, Tier]:
        """The tier of each normalized code."""
        return (_built_in(self.base).tiers() if self.base else {}) | self._own_tiers()


def built_in_offense_maps() -> list[str]:
    return sorted(path.stem for path in OFFENSES_DIR.glob("*.yaml"))


@cache
def _built_in(name: str) -> OffenseMap:
    return load_yaml(OFFENSES_DIR / f"{name}.yaml", OffenseMap)
