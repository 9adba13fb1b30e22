"""Run a job of the graph in this process, as the command line does."""

import dagster as dg

from dagster_project.assets.graph import build_graph
from dagster_project.assets.instance import COMMAND_LINE_TAG, close_abandoned_runs, open_instance
from dagster_project.assets.keys import PAGE
from dagster_project.assets.run import Run
from dagster_project.assets.selection import assets_of_a_command
from dagster_project.assets.sources import report_observations


def run_job(name: str, run: Run, *, verbose: bool) -> None:
    """The caller holds the run lock. A step's own error is raised as it is, but for the run's `shortfall`."""
    graph = build_graph(run.workspace)
    wanted = graph.assets_of(name) - ({PAGE} if run.switches.no_report else set())
    run.publishes_audit = name != "refresh_data"
    run.requested = assets_of_a_command(run, graph.lineage, wanted)
    with open_instance(run.workspace) as instance:
        close_abandoned_runs(instance)
        report_observations(instance, run.observed)
        try:
            graph.execute(name, run, run.requested, instance, COMMAND_LINE_TAG, verbose=verbose)
        except dg.Failure as failure:
            cause = failure.__cause__ or failure
            if cause is not run.shortfall:
                raise cause from cause.__cause__
        except dg.DagsterExecutionInterruptedError as error:
            raise KeyboardInterrupt from error
