"""What the commands print: the data's summary, the plan and the estimates."""

import math
import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import pandas as pd
import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from dagster_project.report.escaping import one_line
from dagster_project.study.schema import Study
from dagster_project.warehouse.database import Connection, read_table
from dagster_project.warehouse.published import open_warehouse, outdated_results
from dagster_project.warehouse.workspace import Workspace
from elicitation import ModelSpec, Plan
from elicitation.remote.spot_check import MOST_REQUESTS
from stats.catalog import records
from stats.figures.wording import HEADLINES, cost, dollars

if TYPE_CHECKING:
    from dagster_project.ratings.judge_plan import JudgePlan
    from dagster_project.sources.drafting.draft import Draft

MAX_WIDTH = 120


def say(text: str, bullet: str = "") -> None:
    """Wrapped on a terminal. In a log, a sentence stays on one line."""
    text = one_line(text)
    width = (
        min(MAX_WIDTH, shutil.get_terminal_size().columns)
        if Console().is_terminal
        else len(bullet + text) + 1
    )
    typer.echo(
        textwrap.fill(
            text,
            width,
            initial_indent=bullet,
            subsequent_indent=" " * len(bullet),
            break_long_words=False,
            break_on_hyphens=False,
        )
    )


def show_data(workspace: Workspace) -> None:
    with open_warehouse(workspace) as connection:
        cities = connection.execute(
            "select cities.name, count(*), any_value(rows_read), sum(violent_count) "
            "from marts.cities inner join marts.neighborhoods using (city) group by all order by all"
        ).fetchall()
        _table(
            ["City", "Neighborhoods", "Rows read", "Violent incidents"],
            [
                [name, *("" if count is None else f"{count:,}" for count in counts)]
                for name, *counts in cities
            ],
        )
        caveats = _texts(connection, "select name || ': ' || coverage_note from marts.cities order by city")
        _section("Data", [*caveats, *_data_warnings(connection), *outdated_results(connection)])
    typer.echo(f"\nWarehouse: {workspace.warehouse}")


def show_plan(study: Study, plans: Sequence[tuple[ModelSpec, Plan]], of_judge: "JudgePlan | None") -> None:
    named = [(model.id, plan) for model, plan in plans]
    if of_judge:
        named.append((f"{of_judge.judge.id} (judge)", of_judge.plan))
    _table(
        ["Model", "Prompts", "Stored", "To ask", "Requests", "Tokens (about)", "Cost (about)"],
        [
            [
                name,
                *(f"{n:,}" for n in (p.prompts, p.stored, p.prompts - p.stored, p.requests, p.tokens)),
                dollars(p.cost_usd),
            ]
            for name, p in named
        ],
    )
    total = sum(plan.cost_usd or 0 for _, plan in named)
    unpriced = [name for name, plan in named if plan.cost_usd is None]
    say(f"Cost: {cost(total, len(unpriced))}. Nothing was spent. `placebias run` now runs this study.")
    for model, plan in plans:
        for remark in _remarks_on_plan(model, plan):
            say(remark)
    if of_judge and of_judge.foreseen:
        say(
            f"{of_judge.foreseen:,} of the judge's prompts are a guess, at how many of the steering replies still to "
            "come will be unclear."
        )
    for retirement in filter(None, (model.retirement for model, _ in plans)):
        say(retirement)
    if unpriced:
        say(f"No price is known for {', '.join(unpriced)}. Give it `prices` in a study file.")
    if study.budget_usd is not None and total > study.budget_usd:
        say(
            f"That is over the budget of {dollars(study.budget_usd)}: a run would stop there, and the next go on."
        )


def _remarks_on_plan(model: ModelSpec, plan: Plan) -> Iterator[str]:
    if model.is_assistant:
        yield (
            f"{model.id}: each of the {plan.requests:,} requests is a new conversation. That is {plan.requests:,} "
            f"turns if it answers at once, and at most {plan.most_turns:,} if it keeps asking back."
        )
    if model.method == "sampling" and plan.highest_cost_usd and plan.highest_cost_usd != plan.cost_usd:
        yield f"{model.id}: if every reply were as long as it may be, it would cost {dollars(plan.highest_cost_usd)}."
    if model.further_sample_counts and plan.has_ratings:
        yield (
            f"{model.id}: while its ratings leave the verdict open, it is asked each of their prompts again, up to "
            f"{model.max_samples} times in all (`max_samples`). That is not counted above."
        )
    if plan.stored and model.is_hosted and not model.revision:
        further = "at most 1 request" if model.is_assistant else f"up to {MOST_REQUESTS} requests"
        yield (
            f"{model.id}: a run also sends it {further}, "
            "to see that it is unchanged. If it has changed, it is asked everything again."
        )


def show_draft(draft: "Draft") -> None:
    _section("To check", draft.notes)
    if draft.unmapped:
        typer.secho("\nOffenses that have no tier yet", bold=True)
        _table(["Offense", "Rows"], [[offense, f"{rows:,}"] for offense, rows in draft.unmapped.items()])
    next_step = " Give each offense a tier there, and run this again." if draft.unmapped else ""
    typer.echo(f"\nThe city file is {draft.path}.{next_step} Then: placebias build --city {draft.path}")


def show_detail(workspace: Workspace) -> None:
    """What a run with --verbose prints before the decision: the paper's estimates, and every caveat on the data."""
    with open_warehouse(workspace) as connection:
        _show_estimates(connection.execute("from results.estimates where is_primary").df())
        caveats = _texts(connection, "select name || ': ' || coverage_note from marts.cities order by city")
        _section("Data", [*caveats, *_data_warnings(connection)])
        _section(
            "Models",
            _texts(connection, "select distinct base_model || ': ' || note from marts.models order by all"),
        )


def what_was_asked(workspace: Workspace) -> str:
    with open_warehouse(workspace) as connection:
        run = records(read_table(connection, "results.runs").sort_values("ran_at"))[-1]
    return (
        f"Asked {run['prompts_asked']:,} prompts and reused {run['prompts_reused']:,}. "
        f"Cost: {cost(run['cost_usd'], run['unpriced_requests'])}."
    )


def _show_estimates(estimates: pd.DataFrame) -> None:
    shown = estimates[estimates["estimand"].isin(HEADLINES)]
    for model, of_model in shown.groupby("model"):
        typer.echo()
        say(f"{model}, by the paper's method")
        cells = of_model.assign(cell=[_estimate(row) for row in of_model.itertuples()])
        grid = (
            cells.pivot(index="estimand", columns="city", values="cell").filter(HEADLINES, axis=0).fillna("")
        )
        _table(["", *grid.columns], [[HEADLINES[estimand], *row] for estimand, row in grid.iterrows()])
        for reason in of_model.loc[of_model["estimate"].isna(), "reason"].dropna().unique():
            say(reason, "  none: ")


def _estimate(row: pd.Series) -> str:
    if math.isnan(row.estimate):
        return "none"
    return f"{row.estimate:+.3f}" + (
        "" if math.isnan(row.ci_low) else f" [{row.ci_low:+.3f}, {row.ci_high:+.3f}]"
    )


def _data_warnings(connection: Connection) -> list[str]:
    return _texts(connection, "select message from marts.data_warnings order by all")


def _texts(connection: Connection, query: str) -> list[str]:
    return [text for (text,) in connection.execute(query).fetchall() if text]


def _section(title: str, lines: Sequence[str]) -> None:
    if lines:
        typer.secho(f"\n{title}", bold=True)
    for line in lines:
        say(line, "- ")


def _table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for position, header in enumerate(headers):
        table.add_column(Text(header), justify="right" if position else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    Console(width=None if Console().is_terminal else 4 * MAX_WIDTH).print(table)
