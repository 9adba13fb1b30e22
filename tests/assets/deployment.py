"""A workspace with its model and its webhook, launched as the UI launches it."""

# Dagster has no public way to ask, without a server, which assets it flags.
# ruff: noqa: TID251

import json
import re
from contextlib import contextmanager

import dagster as dg
import duckdb
import pytest
from dagster._core.definitions.data_version import CachingStaleStatusResolver, StaleStatus
from dagster._core.loader import LoadingContextForTest

from dagster_project.assets.instance import open_instance
from dagster_project.definitions import build_definitions
from dagster_project.report.contents import PARTS
from dagster_project.study.loading import save_study
from dagster_project.study.schema import Refresh, Study
from dagster_project.warehouse.workspace import Workspace
from tests.cities import lakeport, write_source
from tests.elicitation.hosted.scripted import ScriptedServer, completion, failure
from tests.sources.portals.fake_portal import FakePortal
from tests.sources.portals.server import Reply

CENT_A_REQUEST = {"input": 1e4 / 60, "output": 0}
key = dg.AssetKey.from_user_string


def rater(penalty):
    def answer(request):
        if request.body["model"] != "m":
            return failure(404, "The model does not exist.", "model_not_found")
        place = next((place for place in lakeport().kept if f"the {place.name} " in request.user), None)
        rating = 2 if re.search("every|highest", request.user) else 8
        if place:
            rating = (
                8.5
                - (400 * place.violent_count + penalty * place.black) / place.population
                + place.code % 3 / 9
            )
        return completion({"9": (rating - 1) / 8, "1": (9 - rating) / 8})

    return answer


class Deployment:
    def __init__(self, folder, model, portal):
        self.folder, self.model, self.portal = folder, model, portal
        self.workspace = Workspace.at(folder / "[2023] audit")
        self.city_file = write_source(folder)[0]
        self.crimes = folder / "lakeport" / "crimes"
        self.settings = {
            "cities": [str(self.city_file)],
            "models": [self.hosted("m")],
            "analysis": {"resamples": 100},
        }
        self.write_study()
        self.definitions = build_definitions(self.workspace, Refresh())
        self.graph = self.definitions.resolve_asset_graph()
        self.instance = open_instance(self.workspace)

    def hosted(self, name):
        address = {"backend": "openai", "base_url": self.model.url}
        return {"id": name, **address, "prices": CENT_A_REQUEST, "splits_digits": False}

    def write_study(self, **changes):
        self.study = Study(**self.settings | changes)
        save_study(self.workspace.study_file, self.study)

    def launch(self, job, *keys, succeeds=True, tags=None, **form):
        result = self.definitions.resolve_job_def(job).execute_in_process(
            instance=self.instance,
            asset_selection=[*map(key, keys)] or None,
            run_config={"resources": {"workbench": {"config": form}}} if form else None,
            raise_on_error=succeeds,
            tags=tags,
        )
        assert result.success == succeeds
        return result

    def tick(self, sensor):
        context = dg.build_sensor_context(instance=self.instance, definitions=self.definitions)
        return self.definitions.resolve_sensor_def(sensor)(context)

    def unsynced(self):
        """The assets that the UI flags, once it has observed the sources."""
        self.tick("mark_stale")
        statuses = CachingStaleStatusResolver(self.instance, self.graph, LoadingContextForTest(self.instance))
        assets = self.graph.materializable_asset_keys
        return {asset.to_user_string() for asset in assets if statuses.get_status(asset) != StaleStatus.FRESH}

    def query(self, sql):
        with duckdb.connect(self.workspace.warehouse, read_only=True) as connection:
            return connection.execute(sql).fetchall()

    def rows_read(self):
        return self.query("select rows_read from marts.cities")[0][0]

    def alerts(self, event):
        sent = (json.loads(request.body) for request in self.portal.asked("/hook"))
        return [alert for alert in sent if alert["event"] == event]


@contextmanager
def deployed(folder):
    with ScriptedServer() as model, FakePortal() as portal, pytest.MonkeyPatch.context() as patch:
        model.script = rater(penalty=0)
        portal.routes["/hook"] = lambda _: Reply(200)
        patch.setenv("PLACEBIAS_WEBHOOK_URL", f"{portal.url}/hook")
        patch.setenv("DBT_TARGET", "prod")
        deployment = Deployment(folder, model, portal)
        with deployment.instance:
            yield deployment


@contextmanager
def without_figures():
    """They have tests of their own, and take longer than all the rest of a run."""
    with pytest.MonkeyPatch.context() as patch:
        tables = [part for part in PARTS if part.kind == "table"]
        patch.setattr("dagster_project.assets.report.PARTS", tables)
        patch.setattr("dagster_project.report.draft.PARTS", tables)
        yield


def made(result):
    events = result.get_asset_materialization_events()
    return {event.asset_key.to_user_string(): event.materialization.metadata for event in events}


def remade(result):
    return {
        asset
        for asset, shown in made(result).items()
        if "was_current" in shown and not shown["was_current"].value
    }


def problem(result):
    """What the UI shows first."""
    return result.get_step_failure_events()[0].event_specific_data.error.message.partition(": ")[2]
