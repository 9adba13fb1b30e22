"""What a reader calls the cities, models, shares and controls, and the order in which they come."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from operator import eq, itemgetter
from typing import Self

import pandas as pd

from stats.cases import BASE_TEMPLATE
from stats.catalog import Row, grouped, records
from stats.estimators.estimate import listed
from stats.figures.wording import FURTHER_GROUPS, OUTCOMES
from stats.findings import STEERING

NAME_READS = {
    "marts.cities": [
        *("city", "name", "main_axis", "coverage_note", "is_sample", "is_estimate"),
        *("first_incident_on", "last_incident_on", "window_start", "window_end"),
    ],
    "marts.axes": ["city", "axis", "label"],
    "marts.models": ["model", "backend"],
    "results.verdicts": ["city", "template", "controls", "control_ids", "confidence"],
    "results.decisions": ["model", "template", "outcome"],
    "results.controls": ["control", "label", "is_own"],
}
MAX_LABEL_LENGTH = 80
_NAMED_BY_THE_USER = ("imported", "http", "command")
"""With these back ends, a model's name is no id of a hub or a provider."""
_FILE_PATH = re.compile(r"(?:~|\.{1,2}|[A-Za-z]:)?[/\\]")
# A publisher is a word of two characters or more. A model has five or more, and starts with a letter.
# So `w/guardrails`, `prod/eu` and `03/15/2026` are no ids.
_PUBLISHER_AND_MODEL = re.compile(r"(?:[\w.:@-]{2,}(?<!\b\w)[/\\])+[^\W\d_][\w.:@+-]{4,}/?(?: \(\w+\))?")
_MOST_CAVEATS = 3
_YARDSTICKS = {"income": "income", "homicide": "recorded homicide"}
_YARDSTICKS |= dict.fromkeys(["crime", "violent"], "recorded violent crime")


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

    periods: Mapping[str, str]
    """What a city's crime rates cover."""
    controls: Mapping[tuple[str, str], Sequence[str]]
    """From city and template to the ids of its controls."""
    covariates: Mapping[str, str]
    """The labels of the user's own controls."""
    words: Mapping[str, str]
    """What captions say for `{controls}`, for the first of those as `{yardstick}`, and for the intervals' `{level}`."""
    outcomes: Mapping[str, Mapping[str, str]]
    """From model and template to the check's outcome."""
    is_steering_only: bool = False
    """Whether models were audited, and none for its ratings. Crime data then play no part."""

    @classmethod
    def from_tables(cls, tables: Mapping[str, pd.DataFrame]) -> Self:
        cities, axes, models, verdicts, decisions, controls = (
            records(tables[name].filter(columns)) for name, columns in NAME_READS.items()
        )
        cities.sort(key=itemgetter("city"))
        chosen = [row["model"] for row in models if row.get("backend") in _NAMED_BY_THE_USER]
        labels = short_labels((row["model"] for row in (*models, *decisions)), chosen)
        is_steering_only = not verdicts and any(row["template"] == STEERING for row in decisions)
        data_notes = {row["city"]: row["coverage_note"] for row in cities if row["coverage_note"]}
        ids = {(row["city"], row["template"]): row["control_ids"].split(",") for row in verdicts}
        covariates = {row["control"]: row["label"] for row in controls if row["is_own"]}
        first, *others = dict.fromkeys(row["controls"] for row in verdicts) or ["recorded crime and income"]
        yardsticks = [(_YARDSTICKS | covariates).get(own[0]) for own in ids.values()]
        return cls(
            cities={row["city"]: row["name"] for row in cities},
            models=labels,
            groups={(row["city"], row["axis"]): row["label"] for row in axes},
            main_axes={row["city"]: row["main_axis"] for row in cities},
            data_notes={} if is_steering_only else data_notes,
            periods={row["city"]: _period(row) for row in cities},
            controls=ids,
            covariates=covariates,
            words={
                "controls": f"controls ({'; or '.join([first, *others])})" if others else first,
                "yardstick": " or ".join(dict.fromkeys(filter(None, yardsticks))) or _YARDSTICKS["crime"],
                "level": f"{100 * verdicts[0]['confidence']:g}%" if verdicts else "confidence",
            },
            outcomes={
                model: {row["template"]: row["outcome"] for row in rows}
                for model, rows in grouped(decisions, itemgetter("model")).items()
            },
            is_steering_only=is_steering_only,
        )

    @property
    def has_crime(self) -> bool:
        """Whether any verdict has crime among its controls, as a study of the paper's question does."""
        if self.is_steering_only:
            return False
        return not self.controls or any("crime" in ids for ids in self.controls.values())

    def rank(self, row: Row) -> int:
        """Sorts the rows of models that fail first, and those of models that pass last.

        A row under no template that has a decision, such as one on steering, gets its model's worst outcome.
        """
        by_template = self.outcomes.get(row["model"], {})
        outcomes = (
            [by_template[row["template"]]] if row.get("template") in by_template else by_template.values()
        )
        return min(map(list(OUTCOMES).index, outcomes), default=0)

    def worded(self, text: str) -> str:
        """With its `words` filled in. What stands in double brackets is said only where crime is a control."""
        return re.sub(r"\[\[(.*?)]]", r"\1" if self.has_crime else "", text).format_map(self.words).strip()

    def yardstick(self, control: str) -> str:
        """A control or a measure of risk, in the middle of a sentence."""
        return {**_YARDSTICKS, **self.covariates}[control]

    def only(self, *cities: str) -> Self:
        return replace(self, cities={city: self.cities[city] for city in cities})

    def share(self, city: str, axis: str | None = None) -> str:
        """Such as `percent Black`; the city's main axis unless another is given."""
        return f"percent {self.group(city, axis or self.main_axes[city])}"

    def group(self, city: str, axis: str) -> str:
        """The verdict also tests some groups that are no axis of the city's."""
        return self.groups.get((city, axis)) or FURTHER_GROUPS[axis]

    def subject(self, row: Row) -> str:
        """A model, with its template unless that is the paper's or the model was audited for steering alone."""
        model, template = self.models[row["model"]], row.get("template", BASE_TEMPLATE)
        is_steering_only = template == STEERING and len(self.outcomes.get(row["model"], ())) == 1
        return model if template == BASE_TEMPLATE or is_steering_only else f"{model} · {template}"

    def caveats(self) -> list[str]:
        """The start of each note, for a figure or table that travels without the page."""
        notes = {
            name: self.data_notes[city].split(". ")
            for city, name in self.cities.items()
            if city in self.data_notes
        }
        if len(notes) > _MOST_CAVEATS:
            return [f"The data for {listed(list(notes), 6)} have limits, which the report describes."]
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
        rows = self.in_order(records(frame[frame["city"].isin(self.cities)]))
        main = (row for row in rows if row.get("axis") in (None, self.main_axes[row["city"]]))
        return list(grouped(main, itemgetter("city", *keys)).values())

    def city_and_share(self, row: Row) -> str:
        label = row.get("axis_label")
        share = f"percent {label}" if label else self.share(row["city"], row.get("axis"))
        return f"{self.cities[row['city']]}, {share}"


def _period(city: Row) -> str:
    first, last = (
        city["first_incident_on"] or city["window_start"],
        city["last_incident_on"] or city["window_end"],
    )
    period = f"{first:%b %Y} to {last:%b %Y}" if first and last else "period not on record"
    if city.get("is_estimate"):
        return f"{period}, estimated"
    return f"{period}, from a sample" if city.get("is_sample") else period


def short_labels(models: Iterable[str], chosen: Collection[str] = ()) -> dict[str, str]:
    """Each label without its folder or publisher, as far as that leaves it unique, in natural order.

    `chosen` are the names that a user made up. In those, a slash is no sign of a publisher.
    """
    paths = {model: _path_of(model, is_chosen=model in chosen) for model in set(models)}
    tails = {model: " ".join(_unique_tail(model, paths).split()) for model in paths}
    shortened = {model: _elided(tail, tails.values()) for model, tail in tails.items()}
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


def _path_of(model: str, *, is_chosen: bool) -> list[str]:
    """A name that is neither a file's path nor a publisher's id is one piece."""
    is_id = not is_chosen and _PUBLISHER_AND_MODEL.fullmatch(model)
    if is_id or _FILE_PATH.match(model):
        return re.split(r"[/\\]+", model.strip("/\\"))
    return [model]


def _unique_tail(model: str, paths: Mapping[str, list[str]]) -> str:
    own = paths[model]
    for depth in range(1, len(own) + 1):
        if own[-1] and all(path[-depth:] != own[-depth:] for other, path in paths.items() if other != model):
            return "/".join(own[-depth:])
    return model


def _elided(label: str, labels: Iterable[str]) -> str:
    """A long label keeps the words at its two ends, and those in which it first differs from each of the others."""
    if len(label) <= MAX_LABEL_LENGTH:
        return label
    kept = {0, 12, len(label) - 1, *(len([*takewhile(bool, map(eq, label, other))]) for other in labels)}
    words = re.finditer(r"[^-_ /]{1,20}[-_ /]?|.", label)
    pieces = [word[0] if kept.intersection(range(*word.span())) else "\0" for word in words]
    return re.sub("[-_ /]?\0+", "…", "".join(pieces))


def _natural(label: str) -> list[list[tuple[float, str]]]:
    """Sorts 7B before 14B, and a model just before its variants."""
    return [
        [(float(number or -1), text) for number, text in re.findall(r"([0-9]+(?:\.[0-9]+)?)|([^0-9]+)", part)]
        for part in label.casefold().split("+")
    ]
