"""The launch form, and messages in its words: the UI has fields where the command line has options."""

import re
from pathlib import Path
from typing import Any

import dagster as dg
from pydantic import Field

from dagster_project.assets.run import Switches, parse_fresh_since
from dagster_project.study.loading import Choices

_FIELD_OF_OPTION = {
    "--study": "study",
    "--source": "source",
    "--city": "cities",
    "--model": "models",
    "--audit": "audits",
    "--probe": "probes",
    "--variant": "variants",
    "--ratings": "ratings",
    "--limit": "limit",
    "--budget": "budget_usd",
    "--forget": "forget",
    "--repin": "repin",
    "--reconcile": "reconcile",
    "--fresh-since": "fresh_since",
    "--no-report": "no_report",
}
_JOB_OF_COMMAND = {"run": "run_audit", "build": "refresh_data"}
_OPTION = "|".join(_FIELD_OF_OPTION)
# In backticks, with its command or its value; or bare, with a value only if that is plainly one.
_QUOTED = re.compile(rf"`(?:placebias )?(?:(run|build) ?)?(?:({_OPTION})(?: ([^`]+))?)?`")
_BARE = re.compile(rf"(?<![\w`-])({_OPTION})(?![\w-])(?: (portals|snapshot|[A-Z]{{3,}})\b)?")


class LaunchForm(dg.Config):
    """Choices for one run. What is left empty is as the workspace's study has it. Paths start at the workspace."""

    study: str = Field(default="", description="A bundled study (first-run, paper, current) or a study file.")
    source: str = Field(default="", description="snapshot, portals or a folder with one folder per city.")
    cities: list[str] = Field(default=[], description="City ids, such as chicago, or city files.")
    models: list[str] = Field(
        default=[], description="Bundled names, Hugging Face ids, folders, openai:NAME or openrouter:NAME."
    )
    audits: list[str] = Field(default=[], description="ratings, steering or both.")
    probes: list[str] = Field(
        default=[],
        description="templates, prominence, knowledge, transplant, disclosure, steering, all or none.",
    )
    variants: list[str] = Field(
        default=[],
        description="name_hidden, crime_disclosed, disregard_demographics, the study's own, or none.",
    )
    ratings: list[str] = Field(default=[], description="Files of ratings made elsewhere.")
    # The launchpad would leave out a field whose default is None. The study checks these numbers.
    limit: Any = Field(default="", description="The largest penalty that you tolerate, per SD of share.")
    budget_usd: Any = Field(
        default="",
        description="The most dollars that this run spends on hosted models. The next goes on from there.",
    )
    forget: list[str] = Field(
        default=[], description="Models or variants to take out of the tables. Their ratings stay stored."
    )
    repin: bool = Field(
        default=False, description="Put today's anchors and crime percentiles in the prompts."
    )
    reconcile: bool = Field(default=False, description="Fetch every month from the portals again.")
    fresh_since: str = Field(
        default="", description="Ask afresh what was rated before this ISO date or time."
    )
    no_report: bool = Field(
        default=False, description="Publish the tables and the decision, and draw nothing."
    )

    def choices(self, folder: Path) -> Choices:
        return Choices(
            study=self.study or None,
            source=self.source or None,
            cities=self.cities,
            models=self.models,
            audits=self.audits,
            probes=self.probes,
            variants=self.variants,
            ratings=[*map(Path, self.ratings)],
            limit=None if self.limit == "" else self.limit,
            budget_usd=None if self.budget_usd == "" else self.budget_usd,
            forget=self.forget,
            folder=folder,
        )

    def switches(self, *, is_scheduled: bool) -> Switches:
        return Switches(
            repin=self.repin,
            reconcile=self.reconcile,
            fresh_since=parse_fresh_since(self.fresh_since or None),
            forget=tuple(self.forget),
            is_scheduled=is_scheduled,
            no_report=self.no_report,
        )


def for_the_ui(message: str) -> str:
    """The message with jobs in place of commands, and the launchpad's fields in place of options."""
    message = message.replace("\nRun it again with --verbose to see where.", "")
    message = message.replace("The options:", "The launchpad:").replace(
        "Run `placebias ", "Launch `placebias "
    )
    message = _BARE.sub(lambda found: _field(found[1], found[2]), _QUOTED.sub(_reworded, message))
    return re.sub(r"(^|\. )the launchpad", r"\1The launchpad", message)


def _reworded(found: re.Match[str]) -> str:
    command, option, value = found.groups()
    if command and option:
        return f"`{_JOB_OF_COMMAND[command]}` with {_field(option, value)}"
    if option:
        return _field(option, value)
    if command and "placebias" in found[0]:
        return f"`{_JOB_OF_COMMAND[command]}`"
    return found[0]


def _field(option: str, value: str | None) -> str:
    name = _FIELD_OF_OPTION[option]
    kind = LaunchForm.model_fields[name].annotation
    if kind is bool:
        return f"`{name}: true`"
    if value is None:
        return f"the launchpad's `{name}`"
    return f"`{name}: [{value}]`" if kind == list[str] else f"`{name}: {value}`"
