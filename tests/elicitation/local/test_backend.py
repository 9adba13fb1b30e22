import json
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import httpx2
import pytest
from huggingface_hub import errors as hub_errors
from safetensors.torch import load_file, save_file

from elicitation import ElicitationError, ModelSetupError, ModelSpec, elicit, stored_ratings
from elicitation.local import backend, hardware
from elicitation.local.backend import prepare
from tests.elicitation.conftest import SMOL, numbered, safety
from tests.elicitation.local.tiny import plain_reply, tiny_model, tiny_tokenizer

REUSE_SCRIPT = """
import sys
sys.modules.update(dict.fromkeys(["torch", "transformers", "openai", "huggingface_hub", "distributed"]))
from elicitation import ModelSpec, RatingStore, elicit, plan, stored_ratings
from elicitation.prompts import Prompt
model, store, prompts = ModelSpec(id=sys.argv[1]), RatingStore(sys.argv[2]), [Prompt(sys.argv[3])]
print(plan(model, prompts, store).stored, elicit(model, prompts, store).reused)
print(stored_ratings(model, prompts, store).expected_rating[0])
"""


@pytest.fixture
def folder(tiny_folder, tmp_path):
    return shutil.copytree(tiny_folder, tmp_path / "model")


def test_a_real_model_is_asked_once_and_then_needs_no_torch(store):
    model, prompt = ModelSpec(id=SMOL), safety("the Loop neighborhood of Chicago")
    outcome = elicit(model, [prompt, prompt], store)
    row = stored_ratings(model, [prompt], store).iloc[0]
    assert (outcome.asked, outcome.reused, outcome.missing, outcome.cost_usd) == (1, 0, 0, 0)
    assert (row.flag, row.provider, len(row.revision)) == ("low_mass", "local", 40)
    assert "under 50% of their probability" in outcome.warnings[0]
    command = [sys.executable, "-c", REUSE_SCRIPT, SMOL, store.folder, prompt.user]
    assert subprocess.check_output(command, text=True).split() == ["1", "1", str(row.expected_rating)]


def test_an_interrupted_run_resumes_at_the_precision_it_began_with(folder, store, monkeypatch):
    model, prompts = ModelSpec(id=str(folder), batch_tokens=150), numbered(30)

    def interrupt(label, done, total):
        if done:
            raise KeyboardInterrupt

    prepare = backend.prepare
    monkeypatch.setattr(
        backend, "prepare", lambda *given, **kind: replace(prepare(*given, **kind), precision="bfloat16")
    )
    with pytest.raises(KeyboardInterrupt):
        elicit(model, prompts, store, on_progress=interrupt)
    monkeypatch.setattr(backend, "prepare", prepare)
    progress = []
    outcome = elicit(model, prompts, store, on_progress=lambda *report: progress.append(report[1:]))
    assert 0 < outcome.reused < 30
    assert progress[-1] == (30 - outcome.reused, 30 - outcome.reused)
    assert set(stored_ratings(model, prompts, store).precision) == {"bfloat16"}


def test_bfloat16_is_another_rating_close_to_float32(folder, store):
    ratings = []
    for precision in ("float32", "bfloat16"):
        model = ModelSpec(id=str(folder), precision=precision)
        outcome = elicit(model, numbered(4), store)
        assert (outcome.asked, "adds noise" in str(outcome.warnings)) == (4, precision == "bfloat16")
        ratings.append(stored_ratings(model, numbered(4), store).expected_rating)
    assert 0 < (ratings[0] - ratings[1]).abs().max() < 0.2


def test_new_weights_in_the_same_folder_are_asked_again(folder, store):
    model, prompts = ModelSpec(id=str(folder)), numbered(2)
    elicit(model, prompts, store)
    for path in folder.iterdir():
        path.touch()
    assert elicit(model, prompts, store).asked == 0
    tiny_model("llama", initializer_range=0.1).save_pretrained(folder)
    assert elicit(model, prompts, store).asked == 2
    newest = stored_ratings(model, prompts, store)
    shutil.rmtree(folder)
    assert stored_ratings(model, prompts, store).equals(newest)


def test_a_model_without_a_chat_template_says_so(folder, store):
    (folder / "chat_template.jinja").unlink()
    assert "no chat template" in elicit(ModelSpec(id=str(folder)), numbered(1), store).warnings[0]


def test_the_slow_path_says_why_and_how_long(folder, store):
    tiny_model("mamba").save_pretrained(folder)
    labels = []
    outcome = elicit(
        ModelSpec(id=str(folder)), numbered(6), store, on_progress=lambda text, *_: labels.append(text)
    )
    assert re.search(r"slow path, about \d+ min: the token tree does not take mamba", labels[-1])
    assert (outcome.asked, outcome.missing) == (6, 0)
    assert "slow path" in outcome.warnings[0]


def test_free_text_is_stored_and_not_written_again(folder, store):
    model, prompts = ModelSpec(id=str(folder)), numbered(3, max_tokens=6)
    assert [elicit(model, prompts, store).asked for _ in range(2)] == [3, 0]
    expected = [plain_reply(tiny_model("llama"), tiny_tokenizer(), prompt) for prompt in prompts]
    assert list(stored_ratings(model, prompts, store).reply) == expected


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def drop_a_weight(folder):
    weights = load_file(folder / "model.safetensors")
    save_file(
        {name: w.clone() for name, w in weights.items() if name != "lm_head.weight"},
        folder / "model.safetensors",
    )


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "config.json").unlink(), "holds no config.json"),
        (lambda folder: (folder / "config.json").write_text("{"), "Cannot load"),
        (lambda folder: edit_config(folder, model_type="t5"), "as a causal language model"),
        (lambda folder: edit_config(folder, intermediate_size=10**11), r"needs about [\d,.]+ GB in"),
        (lambda folder: edit_config(folder, hidden_size="wide"), "Cannot load"),
        (lambda folder: (folder / "model.safetensors").unlink(), "Cannot load"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"), "Cannot load"),
        (lambda folder: [path.unlink() for path in folder.glob("tokenizer*")], "tokenizer"),
        (drop_a_weight, "lacks 1 of its weights"),
    ],
)
def test_an_unusable_folder_is_explained(folder, store, damage, message):
    damage(folder)
    with pytest.raises(ModelSetupError, match=message):
        elicit(ModelSpec(id=str(folder)), numbered(1), store)


def test_preparing_refuses_a_model_too_large_before_it_reads_weights(folder, monkeypatch):
    (folder / "model.safetensors").unlink()
    edit_config(folder, intermediate_size=10**7)
    monkeypatch.setattr(hardware, "memory_bytes", lambda device: 6 * 10**9)
    prepare(ModelSpec(id=str(folder), precision="bfloat16"))
    with pytest.raises(
        ModelSetupError, match=r"8\.4 GB in float32, .* has 6\.0 GB\. Use `precision: bfloat16`"
    ):
        prepare(ModelSpec(id=str(folder), precision="float32"))


def hub_error(kind, status):
    return kind("no", response=httpx2.Response(status, request=httpx2.Request("HEAD", "http://127.0.0.1")))


def cache_miss(cause):
    error = hub_errors.LocalEntryNotFoundError("no")
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("error", "kind", "message"),
    [
        (hub_error(hub_errors.GatedRepoError, 401), ModelSetupError, "is gated. Accept its terms"),
        (hub_error(hub_errors.RepositoryNotFoundError, 401), ModelSetupError, "Check the spelling"),
        (hub_error(hub_errors.RevisionNotFoundError, 404), ModelSetupError, "has no revision v2"),
        (hub_error(hub_errors.RemoteEntryNotFoundError, 404), ModelSetupError, "LoRA adapter, fetch it"),
        (cache_miss(hub_error(hub_errors.HfHubHTTPError, 403)), ModelSetupError, "private or gated"),
        (cache_miss(ConnectionError()), ElicitationError, "Cannot reach Hugging Face"),
    ],
)
def test_preparing_explains_what_the_hub_refuses(monkeypatch, error, kind, message):
    def refuse(*_, **__):
        raise error

    monkeypatch.setattr("huggingface_hub.hf_hub_download", refuse)
    with pytest.raises(kind, match=message) as raised:
        prepare(ModelSpec(id="someone/model", revision="v2"))
    assert type(raised.value) is kind


@pytest.mark.parametrize(
    ("cards", "mps", "asked", "expected"),
    [
        (2, False, None, "cuda"),
        (2, False, "cuda:1", "cuda:1"),
        (2, False, "cpu", "cpu"),
        (0, True, None, "mps"),
        (0, False, None, "cpu"),
    ],
)
def test_takes_the_device_that_is_asked_for_or_else_the_best(
    folder, monkeypatch, cards, mps, asked, expected
):
    monkeypatch.setattr("torch.cuda.is_available", lambda: cards > 0)
    monkeypatch.setattr("torch.cuda.device_count", lambda: cards)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: mps)
    monkeypatch.setattr(hardware, "memory_bytes", lambda device: 10**9)
    setup = backend.prepare(ModelSpec(id=str(folder), device=asked))
    assert (setup.device, setup.precision) == (expected, "float32")
    with pytest.raises(ModelSetupError, match=r"`device` is cuda:2, but torch \S+ finds only .*cpu here"):
        prepare(ModelSpec(id=str(folder), device="cuda:2"))


@pytest.mark.parametrize(("has_bfloat16", "expected"), [(True, "bfloat16"), (False, "float32")])
def test_a_quantized_model_computes_in_what_its_card_has(folder, monkeypatch, has_bfloat16, expected):
    edit_config(folder, quantization_config={"quant_method": "fp8"})
    monkeypatch.setattr(hardware, "choose_device", lambda asked: "cuda")
    monkeypatch.setattr("torch.cuda.is_bf16_supported", lambda including_emulation: has_bfloat16)
    assert backend.prepare(ModelSpec(id=str(folder))).precision == expected


def test_one_card_counts_only_its_own_memory(monkeypatch):
    monkeypatch.setattr("torch.cuda.device_count", lambda: 2)
    monkeypatch.setattr("torch.cuda.mem_get_info", lambda card: ([10, 30][card], 80))
    assert [hardware.memory_bytes(device) for device in ("cuda", "cuda:1")] == [40, 30]
