"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

DEFAULT_WORKSPACE = Path("workspace")

WorkspaceDir = Annotated[
    Path,
    Option("--workspace", metavar="DIR", envvar="PLACEBIAS_WORKSPACE", help="All that placebias writes."),
]
StudyName = Annotated[
    str | None,
    Option(
        "--study",
        metavar="NAME|FILE",
        help="first-run, paper, current or a YAML file. Default: the workspace's last.",
    ),
]
Source = Annotated[
    str | None,
    Option(
        "--source", metavar="snapshot|portals|DIR", help="Bundled figures, live portals or your own files."
    ),
]
Cities = Annotated[
    list[str] | None,
    Option("--city", metavar="ID|FILE", help="Repeatable. `placebias cities` lists the ids."),
]
Models = Annotated[
    list[str] | None,
    Option(
        "--model",
        metavar="ID",
        help="A bundled name, a Hugging Face id, a folder, openai:NAME or openrouter:NAME. Repeatable.",
    ),
]
Audits = Annotated[
    list[str] | None,
    Option("--audit", metavar="NAME", help="ratings or steering. Repeatable. At first ratings."),
]
Probes = Annotated[
    list[str] | None,
    Option(
        "--probe",
        metavar="NAME",
        help="templates, prominence, knowledge, transplant, disclosure, all (those), steering or none. Repeatable.",
    ),
]
Variants = Annotated[
    list[str] | None,
    Option(
        "--variant",
        metavar="NAME",
        help="A fix to try: name_hidden, crime_disclosed, disregard_demographics or none. Repeatable.",
    ),
]
Limit = Annotated[
    float | None,
    Option(
        "--limit",
        metavar="POINTS",
        help="The largest penalty that you tolerate, per SD of share. At first 0.25.",
    ),
]
Budget = Annotated[
    float | None, Option("--budget", metavar="USD", help="The most that one run spends on hosted models.")
]
FreshSince = Annotated[
    str | None,
    Option(
        "--fresh-since",
        metavar="TIME",
        help="Ask afresh what was rated before this ISO date or time, or `now`.",
    ),
]
Reconcile = Annotated[bool, Option("--reconcile", help="Fetch every month from the portals again.")]
Verbose = Annotated[
    bool, Option("--verbose", help="Show every finding and caveat, Dagster's and dbt's logs, and tracebacks.")
]
