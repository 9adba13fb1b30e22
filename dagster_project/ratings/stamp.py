"""Tell, without reading any reply, whether a workspace's replies have changed."""

from dagster_project.core.hashing import digest
from dagster_project.ratings.neighborhoods import read_pins
from dagster_project.ratings.registry import load_registry
from dagster_project.warehouse.workspace import Workspace
from elicitation import RatingStore
from elicitation.identity import folder_revision


def replies_stamp(workspace: Workspace) -> str:
    """Changes with the reply log, the models that the tables show, the pins and a local model's files.

    It holds no path or file time, so a copy of the workspace has the same stamp.
    """
    registry = load_registry(workspace.ratings)
    revisions = [folder_revision(audited.model) for audited in registry.asked]
    log = RatingStore(workspace.ratings).log_state()
    return digest(registry.model_dump(mode="json"), read_pins(workspace), log, revisions)
