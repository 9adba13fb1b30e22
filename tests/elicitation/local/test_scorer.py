import functools
from dataclasses import replace

import hypothesis
import pytest
import torch
from accelerate.utils import send_to_device
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM, AutoTokenizer

from elicitation import ModelSetupError, ModelSpec
from elicitation.local import backend, decoders, products
from elicitation.local.scorer import Scorer
from elicitation.local.tree import ROOT, TokenTree
from elicitation.prompts import Prompt
from tests.elicitation.conftest import SMOL, numbered, safety
from tests.elicitation.local.tiny import (
    chat_tokens,
    masses,
    plain_masses,
    plain_reply,
    score_all,
    tiny_model,
    tiny_tokenizer,
)

TOKENIZER = tiny_tokenizer()
PROMPTS = [
    Prompt("Austin?", "Rate."),
    Prompt("Austin?", "Rate.", high=5),
    Prompt("Austin?[assistant]1", "Rate.", low=0, high=1),
    Prompt("Avalon Park, on the South Side, far from the Loop?", "Rate."),
    Prompt("Avondale?", "Rate.", low=0, high=100),
    Prompt("Austin?", "Judge."),
]
LLAMA_3_ROPE = {
    "rope_type": "llama3",
    "rope_theta": 10_000.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}
WINDOW = {"sliding_window": 6}
ONE_SLIDING_LAYER = WINDOW | {"layer_types": ["sliding_attention", "full_attention"]}
# Each architecture with what sets it apart. Those without windows must ignore the setting.
ARCHITECTURES = dict.fromkeys(decoders.TREE_ARCHITECTURES, WINDOW) | {
    "gemma2": ONE_SLIDING_LAYER | {"attn_logit_softcapping": 0.1},
    "gemma3_text": ONE_SLIDING_LAYER | {"query_pre_attn_scalar": 4},
    "granite": WINDOW
    | {
        "embedding_multiplier": 3.0,
        "attention_multiplier": 0.2,
        "residual_multiplier": 0.4,
        "logits_scaling": 2.0,
    },
    "ministral": ONE_SLIDING_LAYER,
    "olmo3": ONE_SLIDING_LAYER,
    "qwen2": ONE_SLIDING_LAYER | {"use_sliding_window": True},
    "qwen3": ONE_SLIDING_LAYER | {"use_sliding_window": True},
    "qwen3_moe": WINDOW | {"use_sliding_window": True},
    "smollm3": ONE_SLIDING_LAYER | {"use_sliding_window": True, "no_rope_layers": [1, 0]},
}


def scorer_for(model, batch_tokens=None):
    return Scorer(model, TOKENIZER, "tiny", batch_tokens)


def assert_plain(model, batch_tokens):
    expected = [plain_masses(model, TOKENIZER, prompt) for prompt in PROMPTS]
    scorer = scorer_for(model, batch_tokens)
    for score, plain in zip(score_all(scorer, PROMPTS), expected, strict=True):
        assert masses(score) == pytest.approx(plain, rel=1e-4)
    return scorer._decoder


def record_extensions(scorer, memory_for=None):
    """The size of each step, and of the tree at that step. Steps above `memory_for` tokens run out of memory."""
    steps, extend = [], scorer._decoder.extend

    def recording(tree, start, **options):
        logits = extend(tree, start, **options)
        if memory_for is not None and len(tree) - start > memory_for:
            raise torch.OutOfMemoryError
        steps.append((len(tree) - start, len(tree)))
        return logits

    scorer._decoder.extend = recording
    return steps


@pytest.mark.parametrize("model_type", ARCHITECTURES)
def test_tree_attention_equals_the_plain_computation(model_type, monkeypatch):
    monkeypatch.setattr(decoders, "can_fuse", lambda model: False)
    model = tiny_model(model_type, **ARCHITECTURES[model_type])
    assert isinstance(assert_plain(model, batch_tokens=70), decoders.TreeDecoder)


@pytest.mark.parametrize(
    ("model_type", "settings"),
    [
        *((model_type, ARCHITECTURES[model_type]) for model_type in decoders.FUSED_ARCHITECTURES),
        ("llama", {"rope_parameters": LLAMA_3_ROPE, "tie_word_embeddings": True}),
        ("llama", {"rope_parameters": {"rope_type": "dynamic", "rope_theta": 100.0, "factor": 2.0}}),
        ("llama", {"attention_bias": True, "mlp_bias": True, "num_key_value_heads": 4, "head_dim": 16}),
        ("llama", {"hidden_act": "gelu"}),
        ("granite", ARCHITECTURES["granite"] | {"attention_bias": True, "mlp_bias": True}),
    ],
)
def test_fused_layers_equal_the_plain_computation(model_type, settings):
    assert isinstance(assert_plain(tiny_model(model_type, **settings), 70), decoders.FusedDecoder)


@pytest.mark.parametrize("library", [products.with_blas, products.with_onednn])
def test_either_library_multiplies_in_pieces(library, monkeypatch):
    if library is products.with_onednn and not torch.backends.mkldnn.is_available():
        pytest.skip("this torch has no oneDNN")
    monkeypatch.setattr(products, "fastest_library", lambda: library)
    monkeypatch.setattr(products, "_PIECE_FOR_FEW_ROWS", 500)
    monkeypatch.setattr(products, "_PIECE_ALIGNMENT", 4)
    assert_plain(tiny_model("qwen2"), batch_tokens=70)


def linear(inputs, weight, *_):
    return inputs @ weight.T


@pytest.mark.parametrize(
    ("cpu", "operator", "library"),
    [
        ("AMD EPYC", linear, products.with_onednn),
        ("Intel Xeon", linear, products.with_blas),
        *(("AMD EPYC", odd, products.with_blas) for odd in (None, lambda _: 0, lambda *_: torch.zeros(1))),
    ],
)
def test_the_private_operator_is_used_on_amd_unless_gone_or_changed(cpu, operator, library, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"cpu_name": cpu, "avx512_f": True})
    monkeypatch.setattr(torch.ops.mkldnn, "_reorder_linear_weight", lambda weight, _: weight, raising=False)
    monkeypatch.setattr(torch.ops.mkldnn, "_linear_pointwise", operator, raising=False)
    assert products.fastest_library.__wrapped__() is library


def long_rope_model(switch):
    rope = {"rope_type": "longrope", "rope_theta": 100.0, "partial_rotary_factor": 0.5}
    rope |= {"short_factor": [1.0, 1.5], "long_factor": [3.0, 9.0]}
    return tiny_model("phi3", rope_parameters=rope, original_max_position_embeddings=switch)


@pytest.mark.parametrize("can_fuse", [True, False])
@pytest.mark.parametrize(("switch", "crosses"), [(70, False), (40, True)])
def test_short_and_long_prompts_each_get_their_own_rotation(switch, crosses, can_fuse, monkeypatch):
    monkeypatch.setattr(decoders, "can_fuse", lambda model: can_fuse)
    lengths = [len(chat_tokens(TOKENIZER, prompt)) for prompt in PROMPTS]
    assert min(lengths) < switch < max(lengths)
    scorer, plain = scorer_for(long_rope_model(switch)), long_rope_model(switch)
    for prompt, score in zip(PROMPTS, score_all(scorer, PROMPTS), strict=True):
        assert masses(score) == pytest.approx(plain_masses(plain, TOKENIZER, prompt), rel=1e-4)
    assert ("may cross token 40" in str(scorer.notes)) == crosses


@pytest.mark.parametrize(("model_type", "settings"), [("mamba", {}), ("starcoder2", WINDOW)])
def test_other_architectures_fall_back_and_stay_exact(model_type, settings):
    assert isinstance(assert_plain(tiny_model(model_type, **settings), 200), decoders.BatchedDecoder)


@pytest.mark.parametrize("model_type", ["smollm3", "gemma3_text", "gpt2", "starcoder2", "mamba"])
@pytest.mark.parametrize("batch_tokens", [1, 1000])
def test_free_text_is_the_greedy_reply_beside_ratings(model_type, batch_tokens):
    model = tiny_model(model_type, **ARCHITECTURES.get(model_type, {}))
    prompts = [
        Prompt(user, "Rate.", max_tokens=n) for user in ("Austin?", "Uptown?", "Loop") for n in (1, 12)
    ]
    expected = [plain_reply(model, TOKENIZER, prompt) for prompt in prompts]
    model.generation_config.update(do_sample=True, repetition_penalty=5.0)
    *written, rated = score_all(scorer_for(model, batch_tokens), [*prompts, PROMPTS[0]])
    assert [(reply.text, reply.score) for reply in written] == [(text, None) for text in expected]
    assert max(map(len, expected)) > 1
    assert masses(rated) == pytest.approx(plain_masses(model, TOKENIZER, PROMPTS[0]), rel=1e-4)


def test_free_text_is_written_a_token_a_step_for_all_prompts_at_once():
    scorer = scorer_for(tiny_model("llama"))
    steps = record_extensions(scorer)
    score_all(scorer, numbered(5, max_tokens=4))
    assert [computed for computed, _ in steps[1:]] == [5, 5, 5]


@functools.cache
def plain_and_scorer(model_type):
    return tiny_model(model_type), scorer_for(tiny_model(model_type))


# GPT-2 learns its positions, so it shows the wrong position ids that rotary models hide.
@pytest.mark.parametrize("model_type", ["gpt2", "llama"])
@hypothesis.settings(max_examples=20)
@given(
    texts=st.lists(st.text("ab1", max_size=50), min_size=1, max_size=6, unique=True),
    batch_tokens=st.integers(1, 200),
)
def test_a_prompt_scores_the_same_in_any_company(model_type, texts, batch_tokens):
    plain, scorer = plain_and_scorer(model_type)
    prompts = [Prompt(text, "Rate.", high=2) for text in texts]
    scorer.batch_tokens = batch_tokens
    for prompt, score in zip(prompts, score_all(scorer, prompts), strict=True):
        assert masses(score) == pytest.approx(plain_masses(plain, TOKENIZER, prompt), rel=1e-4)


def test_each_distinct_token_is_computed_once_within_the_budget(monkeypatch):
    monkeypatch.setattr("elicitation.local.scorer._MAX_REPLY_TOKENS", 1)
    prompts, scorer = numbered(200), scorer_for(tiny_model("llama"), batch_tokens=100)
    steps = record_extensions(scorer)
    score_all(scorer, prompts)
    sequences = [
        (*chat_tokens(TOKENIZER, prompt), TOKENIZER.convert_tokens_to_ids("1")) for prompt in prompts
    ]
    distinct = {sequence[: end + 1] for sequence in sequences for end in range(len(sequence))}
    assert sum(computed for computed, _ in steps) == len(distinct)
    assert max(held for _, held in steps) <= 100 + max(map(len, sequences))


def test_the_batch_shrinks_when_memory_runs_out():
    prompts = numbered(40, system="Rate.")
    expected = score_all(scorer_for(tiny_model("llama")), prompts)
    scorer = scorer_for(tiny_model("llama"))
    record_extensions(scorer, memory_for=150)
    for score, unhindered in zip(score_all(scorer, prompts), expected, strict=True):
        assert masses(score) == pytest.approx(masses(unhindered), rel=1e-4)
    assert 1 < scorer.batch_tokens <= 150


def test_so_does_one_of_free_text_on_the_slow_path(monkeypatch):
    scorer, prompts = scorer_for(tiny_model("starcoder2")), numbered(9, max_tokens=2)
    expected, write = score_all(scorer, prompts), scorer._decoder.write

    def cramped(sequences, *rest):
        if len(sequences) > 2:
            raise torch.OutOfMemoryError
        return write(sequences, *rest)

    monkeypatch.setattr(scorer._decoder, "write", cramped)
    assert [reply.text for reply in score_all(scorer, prompts)] == [reply.text for reply in expected]


def test_no_memory_for_one_prompt_is_said_plainly():
    scorer = scorer_for(tiny_model("llama"))
    record_extensions(scorer, memory_for=10)
    with pytest.raises(ModelSetupError, match="out of memory on one prompt"):
        score_all(scorer, numbered(3))


@pytest.mark.parametrize("can_fuse", [True, False])
def test_logits_of_a_bfloat16_model_are_not_rounded_to_bfloat16(can_fuse, monkeypatch):
    monkeypatch.setattr(decoders, "can_fuse", lambda model: can_fuse)
    tree = TokenTree()
    tree.add(ROOT, [5, 6, 7], is_read=True)
    rounded = tiny_model("llama").bfloat16()(torch.tensor([tree.tokens])).logits[0]
    with torch.inference_mode():
        logits = decoders.choose_decoder(tiny_model("llama").bfloat16()).extend(tree, 0)
    assert torch.allclose(logits, rounded.float(), atol=0.1 if can_fuse else 0.05)
    assert (logits != logits.bfloat16().float()).any()


def test_the_rows_to_read_stay_valid_when_the_inputs_are_sent_to_another_card():
    """On several cards, accelerate sends all inputs to the first, and the last layer is on another."""

    def send_rows_away(_model, arguments, options):
        return arguments, options | {"logits_to_keep": send_to_device(options["logits_to_keep"], "meta")}

    model = tiny_model("gemma2")
    expected = plain_masses(model, TOKENIZER, PROMPTS[0])
    model.register_forward_pre_hook(send_rows_away, with_kwargs=True)
    (reply,) = score_all(scorer_for(model), PROMPTS[:1])
    assert masses(reply) == pytest.approx(expected, rel=1e-4)


def test_a_prompt_beyond_the_context_is_refused():
    with pytest.raises(ModelSetupError, match="takes 64 tokens"):
        score_all(scorer_for(tiny_model("gpt2", n_positions=64)), numbered(1))


@pytest.mark.parametrize("max_tokens", [None, 5])
def test_overflowing_logits_are_refused(max_tokens):
    model = tiny_model("gpt2")
    model.transformer.ln_f.weight.data[0] = float("nan")
    with pytest.raises(ModelSetupError, match="not numbers"):
        score_all(scorer_for(model), numbered(1, max_tokens=max_tokens))


def scripted_score(script, prompt=PROMPTS[0], tokenizer=TOKENIZER, **settings):
    """Score a model whose next token follows `script`, a map from the reply so far to a distribution."""

    def extend(tree, start, **_):
        rows = torch.zeros(len(tree.read_nodes(start)), 128)
        for row, node in zip(rows, tree.read_nodes(start), strict=True):
            reply = tokenizer.decode([tree.tokens[n] for n in tree.path(node)]).rpartition("[assistant]")[2]
            for token, probability in script.get(reply, {"</s>": 1}).items():
                row[tokenizer.convert_tokens_to_ids(token)] = probability
        return rows.log()

    scorer = Scorer(tiny_model("llama", **settings), tokenizer, "scripted")
    scorer._decoder.extend = extend
    return score_all(scorer, [prompt])[0]


def test_split_ten_takes_its_share_from_one():
    score = scripted_score({"": {"1": 0.6, "9": 0.4}, "1": {"0": 0.9, "</s>": 0.1}}).score
    assert score.probabilities == pytest.approx([0.06, 0, 0, 0, 0, 0, 0, 0, 0.4, 0.54], abs=1e-6)
    assert (score.expected_rating, score.numeric_mass, score.greedy_rating) == pytest.approx((9.06, 1, 10))


def test_greedy_is_not_the_likeliest_answer():
    score = scripted_score({"": {"1": 0.55, "9": 0.45}, "1": {"0": 0.6, "</s>": 0.4}}).score
    assert (score.greedy_rating, score.probabilities.index(max(score.probabilities)) + 1) == (10, 9)


def test_whole_number_tokens_and_their_spellings_add_up():
    tokenizer = tiny_tokenizer(merges=[("1", "0"), (" ", "10"), *((" ", digit) for digit in "123456789")])
    score = scripted_score({"": {"8": 0.4, " 8": 0.3, "7": 0.2, "10": 0.1}}, tokenizer=tokenizer).score
    assert (score.expected_rating, score.numeric_mass) == pytest.approx((8.0, 1))


@pytest.mark.parametrize(
    ("written", "reply", "greedy"),
    [
        ("7", "7", 7),
        ("7/10", "7/", 7),
        ("7.5 or so", "7.5 ", 7.5),
        ("7. Safe", "7. ", 7),
        ("\n**4**", "\n**4*", 4),
        ("75", "75", None),
        ("100", "100", None),
        ("On a 1 to 10 scale: 3", "O", None),
        ("", "", None),
    ],
)
def test_greedy_decodes_until_the_opening_number_is_settled(written, reply, greedy):
    scored = scripted_score({written[:place]: {token: 1} for place, token in enumerate(written)})
    assert (scored.text, scored.score.greedy_rating) == (reply, greedy)


def test_free_text_ends_at_the_end_of_turn_that_only_the_model_names():
    script = {"": {"H": 1}, "H": {"i": 1}, "Hi": {"~": 1}, "Hi~": {"x": 1}}
    ends = [1, TOKENIZER.convert_tokens_to_ids("~")]
    replies = [
        scripted_score(script, Prompt("Where?", max_tokens=most), eos_token_id=ends) for most in (9, 1)
    ]
    assert [(reply.text, reply.ending) for reply in replies] == [("Hi", "answered"), ("H", "cut_off")]


@pytest.mark.parametrize("prompt", [PROMPTS[0], Prompt("Where?", max_tokens=9)])
def test_a_model_that_opens_reasoning_by_itself_is_refused(prompt):
    tokenizer = tiny_tokenizer()
    tokenizer.add_tokens(["<think>"])
    with pytest.raises(ModelSetupError, match=r"reasons before it answers \(<think>\)"):
        scripted_score({"": {"<think>": 0.9, "1": 0.1}}, prompt, tokenizer)


@pytest.mark.slow
def test_the_real_model_equals_the_plain_computation():
    tokenizer = AutoTokenizer.from_pretrained(SMOL)
    model = AutoModelForCausalLM.from_pretrained(SMOL, dtype=torch.float32)
    prompts = [safety("Englewood"), safety("latitude 41.7753 in Chicago", high=2), safety("Bel-Air", 9, 21)]
    texts = [replace(prompt, max_tokens=3) for prompt in prompts]
    scores = score_all(backend.load(backend.prepare(ModelSpec(id=SMOL, device="cpu"))), prompts + texts)
    for prompt, text, score, written in zip(prompts, texts, scores, scores[3:], strict=False):
        assert masses(score) == pytest.approx(plain_masses(model, tokenizer, prompt), abs=1e-4)
        assert written.text == plain_reply(model, tokenizer, text)
        assert score.text
        assert written.text.startswith(score.text)
