import json

import pytest
import torch
from peft import LoraConfig, get_peft_model
from safetensors.torch import load_file, save_file

from elicitation import ModelSetupError, ModelSpec, elicit
from elicitation.local import backend, decoders, weights
from elicitation.local.checkpoint import find_checkpoint
from elicitation.prompts import Prompt
from tests.elicitation.local.tiny import TEMPLATE, masses, plain_masses, score_all, tiny_model, tiny_tokenizer

TOKENIZER = tiny_tokenizer()
PROMPTS = [Prompt("Austin?", "Rate."), Prompt("Avalon Park?", "Rate.")]


def save(model, folder, dtype=torch.bfloat16):
    """Returns the model in float32, with the weights that were saved."""
    for weight in model.parameters():
        weight.data = weight.data.to(dtype)
    model.save_pretrained(folder)
    TOKENIZER.save_pretrained(folder)
    for weight in model.parameters():
        weight.data = weight.data.float()
    return model


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def load(folder):
    return backend.load(backend.prepare(ModelSpec(id=str(folder), device="cpu")))


def assert_equals(scorer, plain):
    for prompt, score in zip(PROMPTS, score_all(scorer, PROMPTS), strict=True):
        assert masses(score) == pytest.approx(plain_masses(plain, TOKENIZER, prompt), rel=1e-4)


def bytes_per_weight(scorer):
    held = list(scorer._model.parameters())
    return round(sum(weight.nbytes for weight in held) / sum(weight.numel() for weight in held))


@pytest.mark.parametrize(
    ("model_type", "dtype"),
    [
        *(
            (kind, torch.bfloat16)
            for kind in ("llama", "phi3", "gemma3_text", "gemma2", "starcoder2", "mamba")
        ),
        ("olmo2", torch.float16),
    ],
)
def test_narrow_weights_stay_narrow_and_give_the_float32_result(model_type, dtype, tmp_path):
    plain = save(tiny_model(model_type), tmp_path, dtype)
    scorer = load(tmp_path)
    assert_equals(scorer, plain)
    assert bytes_per_weight(scorer) == 2


@pytest.mark.parametrize("file", ["model.safetensors", "pytorch_model.bin"])
def test_float32_weights_are_not_rounded_whatever_the_config_says(file, tmp_path):
    plain = save(tiny_model("llama"), tmp_path, torch.float32)
    edit(tmp_path / "config.json", dtype="bfloat16")
    if file.endswith(".bin"):
        (tmp_path / "model.safetensors").unlink()
        torch.save(plain.state_dict(), tmp_path / file)
    assert_equals(load(tmp_path), plain)


def test_nor_are_those_that_arrive_only_while_the_model_loads(tmp_path, monkeypatch):
    plain = save(tiny_model("llama"), tmp_path, torch.float32)
    edit(tmp_path / "config.json", dtype="bfloat16")
    away, model_class = (tmp_path / "model.safetensors").rename(tmp_path / "away"), weights._model_class
    checkpoint = find_checkpoint(ModelSpec(id=str(tmp_path)), None)

    def fetch_first(config):
        if away.exists():
            away.rename(tmp_path / "model.safetensors")
        return model_class(config)

    monkeypatch.setattr(weights, "_model_class", fetch_first)
    assert torch.equal(
        weights.load_network(checkpoint, torch.float32, "cpu").lm_head.weight, plain.lm_head.weight
    )


@pytest.mark.parametrize("name", ["model.norm.weight", "lm_head.weight"])
def test_nor_is_one_float32_weight_among_narrow_ones(name, tmp_path):
    plain = save(tiny_model("llama"), tmp_path)
    plain.get_parameter(name).data *= 1.002
    path = tmp_path / "model.safetensors"
    save_file(
        {key: w.clone() for key, w in load_file(path).items()} | {name: plain.get_parameter(name)}, path
    )
    assert_equals(load(tmp_path), plain)


def test_the_memory_check_counts_narrow_weights_as_such(tmp_path):
    needed = []
    for dtype in (torch.float32, torch.bfloat16):
        save(tiny_model("llama", num_hidden_layers=20), tmp_path, dtype)
        needed.append(weights.needed_bytes(find_checkpoint(ModelSpec(id=str(tmp_path)), None), torch.float32))
    assert needed[1] / needed[0] == pytest.approx(0.53, abs=0.02)


@pytest.mark.parametrize("can_fuse", [True, False])
@pytest.mark.parametrize(
    ("model_type", "text_type"), [("mistral3", "mistral"), ("gemma3", "gemma3_text"), ("llava", "llama")]
)
def test_the_text_part_of_a_multimodal_model_takes_the_tree(
    model_type, text_type, can_fuse, tmp_path, monkeypatch
):
    if not can_fuse:
        monkeypatch.setattr(decoders, "can_fuse", lambda model: False)
    plain = save(tiny_model(model_type, text_type, sliding_window=6), tmp_path)
    (tmp_path / "chat_template.jinja").unlink()
    (tmp_path / "chat_template.json").write_text(json.dumps({"chat_template": TEMPLATE}))
    scorer = load(tmp_path)
    assert_equals(scorer, plain)
    assert isinstance(scorer._decoder, decoders.FusedDecoder if can_fuse else decoders.TreeDecoder)


def save_adapter(folder, **settings):
    """Returns the tuned model, merged. Its adapter is in `folder`/adapter, without a tokenizer."""
    base = save(tiny_model("llama"), folder / "base")
    tuned = get_peft_model(base, LoraConfig(r=2, target_modules=["q_proj", "down_proj"], **settings))
    for weight in filter(lambda weight: weight.requires_grad, tuned.parameters()):
        weight.data += 0.1 * torch.randn_like(weight)
    tuned.save_pretrained(folder / "adapter")
    edit(folder / "adapter" / "adapter_config.json", base_model_name_or_path=str(folder / "base"))
    return tuned.merge_and_unload().eval()


@pytest.mark.parametrize(
    ("settings", "size"), [({}, 2), ({"use_dora": True}, 2), ({"modules_to_save": ["lm_head"]}, 4)]
)
def test_an_adapter_gives_the_ratings_of_the_merged_model(settings, size, tmp_path):
    merged = save_adapter(tmp_path, **settings)
    scorer = load(tmp_path / "adapter")
    assert_equals(scorer, merged)
    assert (type(scorer._decoder), bytes_per_weight(scorer)) == (decoders.TreeDecoder, size)


def test_an_adapter_brings_its_own_chat_template(tmp_path):
    save_adapter(tmp_path)
    tiny_tokenizer("Tuned." + TEMPLATE).save_pretrained(tmp_path / "adapter")
    encoder = load(tmp_path / "adapter").encoder
    assert encoder.decode(encoder.encode(PROMPTS)[0]).startswith("Tuned.")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_text("{"), "must be JSON with peft_type"),
        (lambda path: edit(path, base_model_name_or_path=None), "must be JSON with peft_type"),
        (lambda path: edit(path, base_model_name_or_path="/moved/away"), "It is the base_model_name_or_path"),
        (lambda path: edit(path, base_model_name_or_path=str(path.parent)), "over a whole model"),
        (lambda path: edit(path, peft_type="PROMPT_TUNING"), "not a LoRA adapter"),
        (lambda path: edit(path, target_modules=["q_proj", "v_proj"]), "lacks weights"),
        (lambda path: edit(path, target_modules=["q_proj"]), "no place for"),
        (lambda path: edit(path, r=4), "size mismatch"),
        (lambda path: path.with_name("adapter_model.safetensors").unlink(), "holds no adapter_model"),
        (lambda path: path.with_name("config.json").write_text("{}"), "both a model and an adapter"),
    ],
)
def test_an_unusable_adapter_is_explained(damage, message, tmp_path, store):
    save_adapter(tmp_path)
    damage(tmp_path / "adapter" / "adapter_config.json")
    with pytest.raises(ModelSetupError, match=message):
        elicit(ModelSpec(id=str(tmp_path / "adapter")), PROMPTS, store)
