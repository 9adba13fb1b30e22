"""Free text in bfloat16, beside ratings in float32."""

import pytest
import torch

from elicitation import ModelSpec, elicit, stored_ratings
from elicitation.local import backend, decoders, hardware, products
from elicitation.local.tree import ROOT, TokenTree
from elicitation.prompts import Prompt
from elicitation.records import Origin, Reply
from tests.elicitation.conftest import numbered
from tests.elicitation.local.test_scorer import ARCHITECTURES, long_rope_model
from tests.elicitation.local.test_weights import save
from tests.elicitation.local.tiny import tiny_model

RATINGS, TEXTS = numbered(4), numbered(4, max_tokens=3)


@pytest.fixture
def set_bfloat16(monkeypatch):
    """Says whether the CPU has the instructions. Where it really lacks them, the layers still widen."""
    is_real = products.multiplies_bfloat16()

    def set_to(is_native):
        monkeypatch.setattr(hardware, "has_bfloat16", lambda device: is_native)
        monkeypatch.setattr(products, "multiplies_bfloat16", lambda: is_native and is_real)

    return set_to


@pytest.fixture
def model(tmp_path):
    save(tiny_model("llama"), tmp_path / "model")
    return ModelSpec(id=str(tmp_path / "model"), device="cpu")


def precisions(model, prompts, store):
    return set(stored_ratings(model, prompts, store).precision)


@pytest.mark.parametrize(
    ("is_native", "stored_as", "pinned", "expected"),
    [
        (True, torch.bfloat16, None, "bfloat16"),
        (False, torch.bfloat16, None, "float32"),
        (True, torch.float16, None, "float32"),
        (True, torch.float32, None, "float32"),
        (True, torch.bfloat16, "float32", "float32"),
        (False, torch.float32, "bfloat16", "bfloat16"),
    ],
)
def test_free_text_is_in_bfloat16_where_that_is_fast_and_rounds_no_weight(
    is_native, stored_as, pinned, expected, set_bfloat16, tmp_path
):
    set_bfloat16(is_native)
    save(tiny_model("llama"), tmp_path, stored_as)
    spec = ModelSpec(id=str(tmp_path), precision=pinned, device="cpu")
    assert backend.prepare(spec, is_free_text=True).precision == expected
    assert backend.prepare(spec).precision == (pinned or "float32")


@pytest.mark.parametrize("runs", [[RATINGS + TEXTS], [TEXTS, RATINGS], [RATINGS, TEXTS]])
def test_each_kind_has_its_own_precision_and_no_warning_of_a_mix(runs, model, store, set_bfloat16):
    set_bfloat16(True)
    for prompts in runs:
        elicit(model, prompts, store)
    outcome = elicit(model, RATINGS + TEXTS, store)
    assert outcome.asked == 0
    assert (precisions(model, RATINGS, store), precisions(model, TEXTS, store)) == ({"float32"}, {"bfloat16"})
    assert "bfloat16" not in str(outcome.warnings)
    assert stored_ratings(model, RATINGS + TEXTS, store).revision.nunique() == 1


@pytest.mark.parametrize(("was_native", "expected"), [(False, "float32"), (True, "bfloat16")])
def test_free_text_goes_on_in_the_precision_that_it_began_in(
    was_native, expected, model, store, set_bfloat16
):
    set_bfloat16(was_native)
    elicit(model, TEXTS[:2], store)
    elicit(model, RATINGS, store)
    set_bfloat16(not was_native)
    assert elicit(model, TEXTS, store).asked == 2
    assert precisions(model, TEXTS, store) == {expected}


def test_free_text_in_two_precisions_is_warned_of(model, store):
    revision = backend.prepare(model).origin.revision
    for prompt, precision in zip(TEXTS, ("float32", "bfloat16"), strict=False):
        store.add(model, [(prompt, [Reply(text="Uptown", origin=Origin(revision, precision, "local"))])])
    (warning,) = elicit(model, TEXTS[:2], store).warnings
    assert "free-text replies come from more than one precision (bfloat16, float32)" in warning


@pytest.mark.parametrize("is_native", [True, False])
@pytest.mark.parametrize("model_type", [*decoders.FUSED_ARCHITECTURES, "gemma2"])
def test_bfloat16_is_near_float32_with_or_without_the_instructions(
    model_type, is_native, set_bfloat16, tmp_path
):
    set_bfloat16(is_native)
    plain = save(tiny_model(model_type, **ARCHITECTURES[model_type]), tmp_path)
    scorer = backend.load(backend.prepare(ModelSpec(id=str(tmp_path), precision="bfloat16", device="cpu")))
    tree = TokenTree()
    tree.add(ROOT, range(5, 25), is_read=True)
    with torch.inference_mode():
        first = scorer._decoder.extend(tree, 0, is_greedy=True).clone()
        start = tree.branch(len(tree) - 1, 7)
        logits = torch.cat([first, scorer._decoder.extend(tree, start, is_greedy=True)])
        expected = plain(torch.tensor([tree.tokens])).logits[0]
    assert (logits - expected).norm() < 0.04 * expected.norm()


@pytest.mark.parametrize("model_type", ["llama", "gemma2", "starcoder2"])
def test_a_cpu_without_the_instructions_multiplies_no_weight_in_bfloat16(
    model_type, set_bfloat16, tmp_path, store, monkeypatch
):
    set_bfloat16(False)
    save(tiny_model(model_type), tmp_path / "model")
    linear = torch.nn.functional.linear

    def only_wide(inputs, weight, bias=None):
        assert weight.dtype == torch.float32
        return linear(inputs, weight, bias)

    monkeypatch.setattr(torch.nn.functional, "linear", only_wide)
    monkeypatch.setattr(products.Bfloat16Projection, "__call__", None)
    pinned = ModelSpec(id=str(tmp_path / "model"), precision="bfloat16", device="cpu")
    assert elicit(pinned, RATINGS + TEXTS, store).asked == 8


@pytest.mark.skipif(not products.multiplies_bfloat16(), reason="this CPU has no bfloat16 instructions")
def test_packed_weights_replace_the_loaded_ones_and_leave_the_file_alone(tmp_path):
    save(tiny_model("llama", intermediate_size=2048), tmp_path)
    saved = (tmp_path / "model.safetensors").read_bytes()
    scorer = backend.load(backend.prepare(ModelSpec(id=str(tmp_path), device="cpu"), is_free_text=True))
    assert {w.is_meta for w in scorer._model.get_decoder().layers.parameters() if w.ndim == 2} == {True}
    assert (tmp_path / "model.safetensors").read_bytes() == saved


@pytest.mark.skipif(not products.multiplies_bfloat16(), reason="this CPU has no bfloat16 instructions")
def test_the_likelier_token_wins_where_bfloat16_rounds_two_logits_alike():
    weight = torch.tensor([[20, 0], [20, 0.03], [1, 0], [2, 0], [3, 0]], dtype=torch.bfloat16)
    hidden = torch.ones(1, 2)
    assert products.Bfloat16Projection(weight, None)(hidden, "logits")[0, :2].tolist() == [20, 20]
    assert products.GreedyHead(weight, None)(hidden, "logits").argmax() == 1


def test_a_model_whose_rotation_changes_keeps_its_own_layers_for_the_slow_path(tmp_path, store):
    save(long_rope_model(switch=40), tmp_path / "model")
    pinned = ModelSpec(id=str(tmp_path / "model"), precision="bfloat16", device="cpu")
    outcome = elicit(pinned, [Prompt("Austin?", "Rate.", max_tokens=12)], store)
    assert (outcome.asked, "may cross token 40" in str(outcome.warnings)) == (1, True)
