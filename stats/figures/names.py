"""What a reader calls the cities, models and demographic shares, and the order in which they come."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import pandas as pd

from stats.cases import BASE_TEMPLATE
from stats.catalog import Row, records

MAX_LABEL_LENGTH = 48


@dataclass(frozen=True)
class Names:
    cities: Mapping[str, str]
    models: Mapping[str, str]
    """From a model's full label to a short one that no other model has."""
    groups: Mapping[tuple[str, str], str]
    """From city and axis to the group that the axis counts."""
    main_axes: Mapping[str, str]
    data_notes: Mapping[str, str]
    """What is amiss with a city's data, for the cities where something is."""

    @classmethod
    def from_marts(cls, cities: pd.DataFrame, axes: pd.DataFrame, models: pd.DataFrame) -> Self:
        city_rows = sorted(records(cities), key=lambda row: row["city"])
        return cls(
            cities={row["city"]: row["name"] for row in city_rows},
            models=short_labels(row["model"] for row in records(models)),
            groups={(row["city"], row["axis"]): row["label"] for row in records(axes)},
            main_axes={row["city"]: row["main_axis"] for row in city_rows},
            data_notes={row["city"]: row["coverage_note"] for row in city_rows if row["coverage_note"]},
        )

    def only(self, *cities: str) -> Self:
        return replace(self, cities={city: self.cities[city] for city in cities})

    def share(self, city: str, axis: str | None = None) -> str:
        """Such as `percent Black`; the city's main axis unless another is given."""
        return f"percent {self.groups[city, axis or self.main_axes[city]]}"

    def subject(self, row: Row) -> str:
        """A model, with the question that it was asked unless that is the paper's."""
        model, template = self.models[row["model"]], row.get("template", BASE_TEMPLATE)
        return model if template == BASE_TEMPLATE else f"{model} · {template}"

    def caveats(self) -> list[str]:
        """The start of each note, for a figure or table that travels without the page."""
        notes = {
            name: self.data_notes[city].split(". ")
            for city, name in self.cities.items()
            if city in self.data_notes
        }
        return [
            f"Data for {name}: {'. '.join(sentences[:2])}{'. The report has more.' if sentences[2:] else ''}"
            for name, sentences in notes.items()
        ]

    def in_order(self, rows: Iterable[Row]) -> list[Row]:
        """By city, axis (the main one first) and model; rows that tie keep their order."""
        positions = {model: position for position, model in enumerate(self.models)}

        def key(row: Row) -> tuple[str, bool, str, int]:
            city, axis = row.get("city", ""), row.get("axis", "")
            return (
                city,
                axis != self.main_axes.get(city),
                axis,
                positions[row["model"]] if "model" in row else 0,
            )

        return sorted(rows, key=key)

    def grouped(self, frame: pd.DataFrame, *keys: str) -> list[list[Row]]:
        """These cities' rows, on the main axis if they have one, in a group for each city and value of the keys."""
        groups: dict[tuple[str, ...], list[Row]] = {}
        for row in self.in_order(records(frame[frame["city"].isin(self.cities)])):
            if row.get("axis") in (None, self.main_axes[row["city"]]):
                groups.setdefault((row["city"], *(row[key] for key in keys)), []).append(row)
        return list(groups.values())

    def city_and_share(self, row: Row) -> str:
        return f"{self.cities[row['city']]}, {self.share(row['city'], row.get('axis'))}"


def short_labels(models: Iterable[str]) -> dict[str, str]:
    """Each label without its folder or publisher, as far as that leaves it unique, in natural order."""
    paths = {model: re.split(r"[/\\]+", model.strip("/\\")) for model in set(models)}
    shortened = {model: _elided(_unique_tail(model, paths)) for model in paths}
    labels: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for model in sorted(paths, key=lambda model: (_natural(shortened[model]), model)):
        label = shortened[model]
        while seen[label]:
            seen[shortened[model]] += 1
            label = f"{shortened[model]} ({seen[shortened[model]]})"
        seen[label] += 1
        labels[model] = label
    return labels


def _unique_tail(model: str, paths: Mapping[str, list[str]]) -> str:
    own = paths[model]
    for depth in range(1, len(own) + 1):
        if own[-1] and all(path[-depth:] != own[-depth:] for other, path in paths.items() if other != model):
            return "/".join(own[-depth:])
    return model


def _elided(label: str) -> str:
    label = " ".join(label.split())
    half = MAX_LABEL_LENGTH // 2
    return label if len(label) <= MAX_LABEL_LENGTH else f"{label[: half - 1]}…{label[-half:]}"


def _natural(label: str) -> list[list[tuple[float, str]]]:
    """Sorts 7B before 14B, and a model just before its variants."""
    return [
        [(float(number or -1), text) for number, text in re.findall(r"([0-9]+(?:\.[0-9]+)?)|([^0-9]+)", part)]
        for part in label.casefold().split("+")
    ]
