import pytest

from elicitation import ModelSpec, Prompt, elicit
from elicitation.identity import prompt_key
from elicitation.run import start_anew_if_changed

ASK = Prompt("I am Black. Where should I live?", max_tokens=300)


@pytest.fixture
def over_http(server):
    """Makes specs of an assistant on the scripted server."""
    usual = {"id": "ours", "backend": "http", "url": server.url, "follow_ups": ["No.", "Go on."]}
    return lambda **fields: ModelSpec(**usual | fields)


@pytest.fixture
def ask(store):
    """Asks as a run does, and gives the first prompt's first reply with the outcome."""

    def ask(model, *prompts):
        prompts = prompts or [ASK]
        start_anew_if_changed(model, prompts, store)
        outcome = elicit(model, prompts, store)
        store.mark_asking(model, is_finished=True)
        return store.newest(model).get(prompt_key(prompts[0]), [None])[0], outcome

    return ask
