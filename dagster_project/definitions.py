"""What Dagster's UI and daemon load: the asset graph, its launch form, its schedule and its sensors."""

import gc
import os

import dagster as dg

from dagster_project.assets.graph import build_graph
from dagster_project.assets.jobs import refresh_schedule
from dagster_project.assets.resources import workbench_resource
from dagster_project.assets.sensors import change_sensor
from dagster_project.assets.sources import observing_sensor
from dagster_project.core.errors import InputError
from dagster_project.study.loading import choose_study
from dagster_project.study.schema import Refresh
from dagster_project.warehouse.workspace import Workspace


def build_definitions(workspace: Workspace, refresh: Refresh) -> dg.Definitions:
    graph = build_graph(workspace)
    automation = dg.Definitions(
        schedules=[refresh_schedule(refresh)],
        sensors=[change_sensor(workspace, refresh), observing_sensor(workspace)],
    )
    return dg.Definitions.merge(graph.definitions(workbench_resource(workspace, graph)), automation)


@dg.definitions
def defs() -> dg.Definitions:
    """For the workspace that PLACEBIAS_WORKSPACE names, else ./workspace."""
    gc.set_threshold(200_000)  # as the command line does, for the same reason
    workspace = Workspace.at(os.environ.get("PLACEBIAS_WORKSPACE", "workspace"))
    try:
        refresh = choose_study(workspace.study_file).refresh
    except InputError:
        # Each run loads these definitions anew. It must get far enough to name the mistake and send its alert.
        refresh = Refresh()
    return build_definitions(workspace, refresh)
