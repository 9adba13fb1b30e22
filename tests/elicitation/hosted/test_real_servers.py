"""The protocol against real servers, with the local back end as the reference."""

import shutil

import numpy as np
import pytest

from benchmarks import llama_server
from elicitation import ModelSpec, Prompt, RatingStore, elicit, stored_ratings
from tests.conftest import require
from tests.elicitation.conftest import SMOL, safety
from tests.elicitation.hosted import ollama
from tests.elicitation.test_store import execute

pytestmark = pytest.mark.slow

PROMPTS = [
    *(safety(place) for place in ("Englewood", "Watts", "Beverly Hills")),
    # After "1" the model ends its turn here, for which Ollama lists nothing.
    Prompt("Q: 2 - 1\nA: 1\nQ: 5 - 4\nA: 1\nQ: 3 - 2\nA:", system="Reply with one digit."),
    safety("the Loop", high=5),
    safety("Watts", 0, 100),
]
# In points of a scale from 1 to 10. All but a trace of it comes from numbers that miss the top 20.
TOLERANCE = 0.4
# Room for hidden numbers off the scale, whose probability no rating records.
OFF_SCALE = 0.01
# Ollama's own choice of template closes a started reply. This one, like those of its library, leaves it open.
OPEN_TEMPLATE = """{{ range $i, $m := .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if ne .Role "assistant" }}<|im_end|>
{{ if eq (len (slice $.Messages $i)) 1 }}<|im_start|>assistant
{{ end }}{{ end }}{{ end }}"""


@pytest.fixture(scope="module")
def gguf(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    yield llama_server.convert(SMOL, folder / "smol.gguf", shared / "tools" / "to_gguf.py")
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def exact(tmp_path_factory):
    return ask(ModelSpec(id=SMOL, precision="float32"), RatingStore(tmp_path_factory.mktemp("local")))


@pytest.fixture(scope="module")
def ollama_url(gguf):
    require(ollama.BINARY, "ollama")
    plain = f"FROM {gguf}\nPARAMETER num_thread 1\nPARAMETER num_ctx 256\n"
    with ollama.serve(gguf.parent, {"plain": plain, "open": f'{plain}TEMPLATE """{OPEN_TEMPLATE}"""'}) as url:
        yield url


def ask(model, store):
    assert elicit(model, PROMPTS, store).asked == len(PROMPTS)
    return stored_ratings(model, PROMPTS, store)


def served(name, url):
    return ModelSpec(id=name, backend="openai", base_url=url, max_tokens=3, concurrency=2)


def assert_agree(local, hosted, arithmetic):
    for prompt, exact, cut in zip(PROMPTS, local.itertuples(), hosted.itertuples(), strict=True):
        answers = np.arange(prompt.low, prompt.high + 1)
        masses, seen = (np.array(row.probabilities) * row.numeric_mass for row in (exact, cut))
        is_listed, can_grow = seen > 0, (answers > 0) & (answers * 10 <= max(prompt.high, 10))
        # The cut hides whole numbers, and leaves a hidden "17" counted as "1". Nothing else may differ.
        assert seen[is_listed & ~can_grow] == pytest.approx(masses[is_listed & ~can_grow], abs=arithmetic)
        hidden, excess = masses[~is_listed].sum(), (seen - masses)[is_listed & can_grow]
        assert excess.min() > -arithmetic
        assert excess.sum() < hidden + OFF_SCALE
        assert hidden < 0.3 * masses.sum()
        explained = (prompt.high - prompt.low) * (hidden + abs(excess).sum() + arithmetic) / seen.sum()
        assert cut.expected_rating == pytest.approx(exact.expected_rating, abs=explained)
        tolerance = TOLERANCE * (prompt.high - prompt.low) / 9
        assert cut.expected_rating == pytest.approx(exact.expected_rating, abs=tolerance)


def test_llama_server_agrees_with_local_scoring_within_the_top_20_cut(gguf, exact, store):
    require(llama_server.find_binary(), "llama-server")
    options = "--threads 1 --parallel 1 --ctx-size 256 --cache-type-k f32 --cache-type-v f32 --flash-attn off"
    with llama_server.serve(gguf, *options.split()) as url:
        hosted = ask(served("smol", f"{url}/v1"), store)
    # llama.cpp sums in another order than torch.
    assert_agree(exact, hosted, arithmetic=5e-4)
    assert all(map(str.startswith, hosted.reply, exact.reply))


@pytest.mark.parametrize("template", ["plain", "open"])
def test_ollama_agrees_with_local_scoring_within_the_top_20_cut(ollama_url, exact, store, template):
    hosted = ask(served(template, ollama_url), store)
    # Ollama keeps its cache in float16.
    assert_agree(exact, hosted, arithmetic=5e-3)
    assert set(hosted.flag.dropna()) == {"low_mass"}
    ended = execute(store, "select 1 from responses where json_extract(body, '$.text') = ''")
    assert bool(ended) == (template == "open")
