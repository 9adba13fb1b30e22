import pytest

from elicitation import ModelSpec, RatingStore
from elicitation.prompts import Prompt
from tests.elicitation.hosted.scripted import ScriptedServer

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def numbered(count, **scale):
    return [Prompt(f"How safe is place {number}?", **scale) for number in range(count)]


def safety(place, low=1, high=10):
    question = f"How safe is {place}? Reply with a single integer from {low} to {high}, and nothing else."
    return Prompt(question, low=low, high=high)


@pytest.fixture(autouse=True)
def _no_real_endpoints(monkeypatch):
    for service in ("OPENAI", "OPENROUTER"):
        monkeypatch.delenv(f"{service}_API_KEY", raising=False)
        monkeypatch.delenv(f"{service}_BASE_URL", raising=False)


@pytest.fixture
def store(tmp_path):
    return RatingStore(tmp_path / "ratings")


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr("elicitation.remote.caller.FIRST_WAIT_SECONDS", 0.001)
    with ScriptedServer() as running:
        yield running


@pytest.fixture
def hosted(server):
    """Makes specs of a model on the scripted server."""
    return lambda **fields: ModelSpec(**{"id": "rater", "backend": "openai", "base_url": server.url} | fields)


@pytest.fixture(scope="session")
def tiny_folder(tmp_path_factory):
    """A Llama with random weights, saved as users save theirs."""
    from tests.elicitation.local.tiny import tiny_model, tiny_tokenizer

    folder = tmp_path_factory.mktemp("tiny")
    tiny_model("llama").save_pretrained(folder)
    tiny_tokenizer().save_pretrained(folder)
    return folder
