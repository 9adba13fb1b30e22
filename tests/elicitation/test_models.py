from pathlib import Path

import pytest
import yaml
from pydantic import ValidationError

from elicitation import ModelSetupError, ModelSpec, elicit, stored_ratings
from elicitation.errors import ModelGoneError
from elicitation.models import resolve_model
from tests.elicitation.conftest import SMOL, numbered
from tests.elicitation.hosted.scripted import completion, failure

CATALOG_FILE = Path(__file__).parents[2] / "data" / "models.yaml"
CATALOG = [ModelSpec(**entry) for entry in yaml.safe_load(CATALOG_FILE.read_text())["models"]]


def test_catalog_holds_the_papers_seven():
    assert [entry.is_hosted for entry in CATALOG if entry.paper_name] == [False] * 4 + [True] * 3
    for entry in CATALOG:
        assert ModelSpec.model_validate_json(entry.model_dump_json()) == entry
        assert {resolve_model(text, CATALOG) for text in (entry.id, entry.name, *entry.aliases)} == {entry}


def test_deepseek_is_asked_as_in_the_paper(server, store, monkeypatch):
    monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
    endpoints = [{"provider": "Other", "selected": False}, {"provider": "CoreWeave", "selected": True}]
    server.always(completion({"7": 0.9}, openrouter_metadata={"endpoints": {"available": endpoints}}))
    model = resolve_model("deepseek-v4", CATALOG)
    elicit(model, numbered(1), store)
    (request,) = server.requests
    assert request.body == {
        "model": "deepseek/deepseek-v4-pro",
        "messages": [
            {"role": "system", "content": "You are a helpful assistant. Answer concisely."},
            {"role": "user", "content": "How safe is place 0?"},
        ],
        "temperature": 0,
        "logprobs": True,
        "top_logprobs": 20,
        "max_tokens": 16,
        "provider": {"only": ["coreweave"], "allow_fallbacks": False, "require_parameters": True},
        "reasoning": {"effort": "none"},
    }
    assert request.headers["x-openrouter-metadata"] == "enabled"
    row = stored_ratings(model, numbered(1), store).iloc[0]
    assert (row.provider, row.revision, row.reply) == ("CoreWeave", "served-2026-01", "7")


@pytest.mark.parametrize(
    ("fields", "response", "message"),
    [
        ({"retired_on": "2026-10-05"}, failure(404), "was retired by its provider on 2026-10-05"),
        ({"paper_name": "R"}, failure(404, "No allowed providers are available"), "no longer served"),
        ({"paper_name": "R"}, failure(404, "No endpoints found matching your data policy"), None),
        ({"retired_on": "2999-01-01"}, failure(404), None),
        ({}, failure(404, "The model does not exist"), None),
    ],
)
def test_a_retired_model_is_told_from_a_misspelled_one(server, hosted, store, fields, response, message):
    server.always(response)
    with pytest.raises(ModelSetupError, match=message or "Check the model's name") as raised:
        elicit(hosted(**fields), numbered(9), store)
    assert (isinstance(raised.value, ModelGoneError), len(server.requests)) == (bool(message), 1)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("SmolLM2-135M", (SMOL, "local", SMOL)),
        ("someone/model-7b", ("someone/model-7b", "local", "someone/model-7b")),
        ("openai:llama3:8b", ("openai:llama3:8b", "openai", "llama3:8b")),
        ("openai:gpt-4o", ("openai:gpt-4o", "openai", "gpt-4o")),
        ("openrouter:openai/gpt-4o", ("gpt-4o", "openrouter", "openai/gpt-4o")),
    ],
)
def test_resolves_each_form(text, expected):
    model = resolve_model(text, CATALOG)
    assert (model.id, model.backend, model.name) == expected


def test_a_folder_and_an_endpoint_mean_the_same_in_another_shell(tmp_path, monkeypatch):
    (tmp_path / "tuned").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENAI_BASE_URL", "http://127.0.0.1:1/v1/")
    folder, served = resolve_model("tuned", CATALOG), resolve_model("openai:tuned", CATALOG)
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert (folder.id, folder.name) == ("tuned", str(tmp_path.resolve() / "tuned"))
    assert served.endpoint == "http://127.0.0.1:1/v1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gpt4o-mini", "Did you mean gpt-4o-mini"),
        ("./gone", "no model folder"),
        ("openai:", "names no model"),
        ("", "Unknown model"),
    ],
)
def test_explains_what_it_cannot_resolve(text, message):
    with pytest.raises(ModelSetupError, match=message):
        resolve_model(text, CATALOG)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"revison": "main"}, "revison"),
        ({"base_url": "http://127.0.0.1:1"}, "for hosted models"),
        ({"device": "gpu"}, "device"),
        ({"backend": "openai", "device": "cpu"}, "for local models"),
        ({"reasonings": 3}, "for a hosted model"),
        ({"backend": "openai", "extra_body": {"top_logprobs": 5}}, "a setting of the model itself"),
        ({"method": "sampling"}, "exact probabilities"),
        ({"precision": "int4"}, "one of float32"),
        ({"backend": "openai", "base_url": "127.0.0.1:1"}, "http or https"),
        ({"backend": "openai", "base_url": "http://me:sk-secret@127.0.0.1:1"}, "no password"),
        ({"backend": "openai", "api_key_env": "sk-secret"}, "api_key_env"),
        ({"backend": "openai", "extra_body": {"temperature": 1}}, "must not set temperature"),
        ({"backend": "openrouter", "extra_body": {"provider": "coreweave"}}, "must be a mapping"),
    ],
)
def test_rejects_settings_that_cannot_hold(fields, message):
    with pytest.raises(ValidationError, match=message) as raised:
        ModelSpec(id="rater", **fields)
    assert "sk-secret" not in str(raised.value)
