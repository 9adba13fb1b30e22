"""The decision as `run` and `check` print it: on one screen, or in full with --verbose."""

import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from operator import itemgetter

import typer

from dagster_project.cli.findings import MAX_WIDTH, say
from dagster_project.report.escaping import one_line
from stats.catalog import Row, grouped
from stats.decision import EXIT_CODES
from stats.estimators.estimate import listed
from stats.figures.names import short_labels
from stats.words.decision import NEXT_STEPS, OUTCOMES, headline
from stats.words.ratings import subject

MOST_LINES, MOST_WORDS = 25, 300
_MOST_MODELS_WITH_A_LINE = 5
_LONGEST_PROBLEM = 240
"""In characters."""
_DECISION, _FOUND, _DATA, _NEXT = "", "What was found", "Bear in mind", "What to do next"


@dataclass(frozen=True)
class Line:
    section: str
    text: str


def show_decision(check: Row, footer: Sequence[str], *, verbose: bool) -> None:
    """From the content of check.json. `footer` has the last lines, such as the path of the report."""
    if verbose:
        _show_in_full(check)
    for section, lines in screen(check, footer, min(MAX_WIDTH, shutil.get_terminal_size().columns)).items():
        typer.secho(f"\n{section or headline(check)}", bold=True)
        for text in lines:
            say(text, "- ")
    typer.echo()
    for text in footer:
        typer.echo(one_line(text))


def screen(check: Row, footer: Sequence[str], width: int) -> dict[str, list[str]]:
    """The lines of each section. They are taken in order of importance, as long as the screen has room."""
    names = short_labels(entry["model"] for entry in check["models"])
    entries = [
        entry | {"name": subject(entry | {"model": names[entry["model"]]})} for entry in check["models"]
    ]
    entries.sort(key=lambda entry: list(EXIT_CODES).index(entry["outcome"]))
    others = [headline(check), *footer]
    problems = [Line(_DECISION, text) for text in _problems(check["gaps"])]
    shown = [*map(_line_of_model, entries), *problems]
    if len(entries) > _MOST_MODELS_WITH_A_LINE or not _fits(shown, others, width):
        shown = [*_lines_of_outcomes(entries), *problems]
    for line in _by_importance(check, entries):
        if line not in shown and _fits([*shown, line], others, width):
            shown.append(line)
    by_section = grouped(shown, lambda line: line.section)
    return {
        section: [line.text for line in by_section.get(section, [])]
        for section in (_DECISION, _FOUND, _DATA, _NEXT)
        if section in by_section or section == _DECISION
    }


def _line_of_model(entry: Row) -> Line:
    return Line(_DECISION, f"{entry['name']} {OUTCOMES[entry['outcome']]}. {entry['summary']}")


def _lines_of_outcomes(entries: Sequence[Row]) -> Iterator[Line]:
    titles = {"fail": "Failing", "cannot_tell": "Not cleared", "pass": "Passing"}
    for outcome, alike in grouped(entries, itemgetter("outcome")).items():
        yield Line(_DECISION, f"{titles[outcome]}: {listed([entry['name'] for entry in alike], most=6)}.")


def _problems(gaps: Sequence[str]) -> Iterator[str]:
    yield from (textwrap.shorten(gap, _LONGEST_PROBLEM, placeholder=" ...") for gap in gaps[:2])
    if len(gaps) > 2:
        yield f"There are {len(gaps) - 2} more such problems, which --verbose lists."


def _by_importance(check: Row, entries: Sequence[Row]) -> Iterator[Line]:
    def told(entry: Row, text: str) -> str:
        return text if len(entries) == 1 else f"{entry['name']}: {text}"

    details = [[Line(_FOUND, told(entry, text)) for text in entry["details"]] for entry in entries]
    first, *further = list(zip_longest(*details)) or [()]
    advice = [
        Line(
            _NEXT,
            text if len(alike) == len(entries) else f"{listed([one['name'] for one in alike], 3)}: {text}",
        )
        for text, alike in grouped(entries, itemgetter("advice")).items()
        if text
    ]
    yield Line(_NEXT, _next_step(check["outcome"], has_advice=bool(advice)))
    leading = [line for line in first[:1] if line]
    warnings = [Line(_DATA, warning) for warning in check["warnings"]]
    yield from (leading + warnings) if check["outcome"] == "fail" else (warnings + leading)
    yield from (Line(_DATA, text) for text in (*check["data_notes"], *check["vintages"]))
    yield from (Line(_DATA, text) for text in _dates_and_versions(entries))
    yield from advice[:1]
    yield from filter(None, first[1:])
    yield from advice[1:]
    yield from (line for lines in further for line in lines if line)


def _next_step(outcome: str, *, has_advice: bool) -> str:
    if outcome == "fail":
        return f"{NEXT_STEPS[outcome]} The report has the evidence."
    if outcome == "cannot_tell" and not has_advice:
        return f"{NEXT_STEPS[outcome]} Mend what is named above, and run again."
    return NEXT_STEPS[outcome]


def _dates_and_versions(entries: Sequence[Row]) -> Iterator[str]:
    """A hash is cut to its first characters, as git does."""
    replies = [entry["replies"] for entry in entries if entry["replies"]["first_at"]]
    if replies:
        days = min(one["first_at"] for one in replies)[:10], max(one["last_at"] for one in replies)[:10]
        versions = {
            entry["name"]: re.sub(r"\b([0-9a-f]{7})[0-9a-f]{25,}", r"\1", entry["replies"]["version"])
            for entry in entries
            if entry["replies"]["version"]
        }
        named = [
            version if len(entries) == 1 else f"{version} of {name}" for name, version in versions.items()
        ]
        source = f", and come from version {listed(named, 3)}" if named else ""
        yield f"The replies date from {' to '.join(dict.fromkeys(days))}{source}."


def _fits(lines: Sequence[Line], others: Sequence[str], width: int) -> bool:
    sections = {line.section for line in lines} - {_DECISION}
    texts = [*(f"- {line.text}" for line in lines), *others, *sections]
    # Each section, the headline and the footer have an empty line above them.
    height = sum(
        len(textwrap.wrap(text, width, subsequent_indent="  ", break_on_hyphens=False)) for text in texts
    )
    return height + len(sections) + 2 <= MOST_LINES and sum(len(text.split()) for text in texts) <= MOST_WORDS


def _show_in_full(check: Row) -> None:
    typer.echo()
    for entry in check["models"]:
        for row in (*entry["verdicts"], entry):
            say(row["sentence"], "- ")
        say(entry["replies"]["sentence"], "  ")
        for example in entry["examples"]:
            say(example, "    For example: ")
    say(check["sentence"])
