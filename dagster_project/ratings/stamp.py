"""Tell, without reading any reply, whether a workspace's replies have changed."""

from dagster_project.core.hashing import digest
from dagster_project.ratings.neighborhoods import read_pins
from dagster_project.ratings.registry import load_registry
from dagster_project.warehouse.workspace import Workspace
from elicitation import RatingStore
from elicitation.identity import folder_revision


def replies_stamp(workspace: Workspace) -> str:
    """Changes with the stored replies, the models that the tables show, the pins and a local model's files.

    It holds no path or file time, so a copy of the workspace has the same stamp.
    """
    registry, store = load_registry(workspace.ratings), RatingStore(workspace.ratings)
    models = [audited.model for audited in registry.asked]
    replies = [sorted((key, one.rated_at) for key, one in store.newest(model).items()) for model in models]
    revisions = [folder_revision(model) for model in models]
    return digest(registry.model_dump(mode="json"), read_pins(workspace), replies, revisions)
