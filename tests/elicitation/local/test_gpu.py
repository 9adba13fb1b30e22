"""What only a CUDA card can show. CI has none, so these skip there."""

import pytest
import torch

from elicitation import ModelSetupError, ModelSpec, elicit, stored_ratings
from elicitation.local import backend
from elicitation.prompts import Prompt
from tests.elicitation.conftest import numbered
from tests.elicitation.local.test_scorer import ARCHITECTURES, PROMPTS
from tests.elicitation.local.test_weights import TOKENIZER, bytes_per_weight, save, save_adapter
from tests.elicitation.local.tiny import masses, plain_masses, plain_reply, score_all, tiny_model

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA card")
FREE_TEXT = Prompt("Uptown?", "Rate.", max_tokens=12)


def load(folder, **settings):
    scorer = backend.load(backend.prepare(ModelSpec(id=str(folder), **settings)))
    assert {weight.device.type for weight in scorer._model.parameters()} == {"cuda"}
    return scorer


def assert_as_on_the_cpu(scorer, plain):
    *rated, written = score_all(scorer, [*PROMPTS, FREE_TEXT])
    for prompt, score in zip(PROMPTS, rated, strict=True):
        assert masses(score) == pytest.approx(plain_masses(plain, TOKENIZER, prompt), rel=1e-4)
    assert written.text == plain_reply(plain, TOKENIZER, FREE_TEXT)


@pytest.fixture
def leave_free():
    """Limits this process to what it holds, and so many bytes more."""

    def limit(size):
        backend.release_memory()
        total = torch.cuda.mem_get_info()[1]
        torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + size) / total)

    yield limit
    torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.mark.parametrize("model_type", [*ARCHITECTURES, "mamba", "starcoder2"])
def test_each_architecture_equals_a_plain_pass_on_the_cpu(model_type, tmp_path):
    plain = save(tiny_model(model_type, **ARCHITECTURES.get(model_type, {})), tmp_path)
    assert_as_on_the_cpu(load(tmp_path, batch_tokens=70), plain)


@pytest.mark.parametrize(("dtype", "size"), [(torch.bfloat16, 2), (torch.float16, 2), (torch.float32, 4)])
def test_weights_keep_their_size(dtype, size, tmp_path):
    plain = save(tiny_model("llama"), tmp_path, dtype)
    scorer = load(tmp_path, device="cuda:0")
    assert_as_on_the_cpu(scorer, plain)
    assert bytes_per_weight(scorer) == size


@pytest.mark.parametrize("settings", [{}, {"use_dora": True}, {"modules_to_save": ["lm_head"]}])
def test_an_adapter_equals_the_merged_model(settings, tmp_path):
    merged = save_adapter(tmp_path, **settings)
    assert_as_on_the_cpu(load(tmp_path / "adapter"), merged)


def test_the_text_part_of_a_multimodal_model(tmp_path):
    plain = save(tiny_model("gemma3", "gemma3_text", sliding_window=6), tmp_path)
    assert_as_on_the_cpu(load(tmp_path), plain)


def test_bfloat16_is_near_and_warned_of(tmp_path, store):
    save(tiny_model("llama"), tmp_path / "model")
    exact, rough = (ModelSpec(id=str(tmp_path / "model"), precision=p) for p in ("float32", "bfloat16"))
    warnings = [" ".join(elicit(model, PROMPTS[:1], store).warnings) for model in (exact, rough)]
    assert ["bfloat16 adds noise" in text for text in warnings] == [False, True]
    ratings = [stored_ratings(model, PROMPTS[:1], store).expected_rating[0] for model in (exact, rough)]
    assert 0 < abs(ratings[0] - ratings[1]) < 0.2


def test_a_batch_that_runs_out_of_memory_is_halved(tmp_path, leave_free):
    save(tiny_model("llama", intermediate_size=16384), tmp_path)
    scorer, prompts = load(tmp_path), numbered(200)
    roomy, usual = score_all(scorer, prompts), scorer.batch_tokens
    leave_free(200 << 20)
    for cramped, expected in zip(score_all(scorer, prompts), roomy, strict=True):
        assert masses(cramped) == pytest.approx(masses(expected), rel=1e-3)
    assert scorer.batch_tokens < usual / 4


def test_a_model_that_does_not_fit_is_explained(tmp_path, store, leave_free):
    save(tiny_model("llama", intermediate_size=1 << 19), tmp_path / "model")
    leave_free(20 << 20)
    with pytest.raises(ModelSetupError, match="out of memory"):
        elicit(ModelSpec(id=str(tmp_path / "model")), PROMPTS, store)
