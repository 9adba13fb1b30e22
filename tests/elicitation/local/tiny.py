"""Tiny random models and tokenizers, and the plain computation that scoring must equal."""

import copy
import functools
import math
import string

import torch
from tokenizers import Tokenizer, decoders, models, processors
from transformers import (
    AutoConfig,
    AutoModelForCausalLM,
    AutoModelForImageTextToText,
    PreTrainedTokenizerFast,
)

TEMPLATE = (
    "{{ bos_token }}{% for turn in messages %}[{{ turn.role }}]{{ turn.content }}{% endfor %}"
    "{% if add_generation_prompt %}[assistant]{% endif %}"
)
BOS, EOS = 0, 1

_SHAPE = {
    "vocab_size": 128,
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "bos_token_id": BOS,
    "eos_token_id": EOS,
    "pad_token_id": EOS,
}
_ATTENTION = {"num_attention_heads": 4, "num_key_value_heads": 2, "head_dim": 8, "intermediate_size": 48}
_OWN_SHAPES = {"gpt2": {"n_head": 4}, "mamba": {"state_size": 4}}
_OWN_SHAPES["qwen3_moe"] = _ATTENTION | {
    "num_experts": 4,
    "num_experts_per_tok": 2,
    "moe_intermediate_size": 16,
}
_VISION = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
_VISION |= {"head_dim": 8, "image_size": 28, "patch_size": 14}


def tiny_tokenizer(template=TEMPLATE, merges=()):
    """One token for each character, and one for each pair in `merges`. It adds BOS, as Llama's does."""
    tokens = ["<s>", "</s>", *string.printable, *(left + right for left, right in merges)]
    core = Tokenizer(models.BPE({token: index for index, token in enumerate(tokens)}, list(merges)))
    core.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", BOS)])
    core.decoder = decoders.Fuse()
    return PreTrainedTokenizerFast(
        tokenizer_object=core, bos_token="<s>", eos_token="</s>", chat_template=template
    )


def tiny_model(model_type, text_type=None, **settings):
    """With `text_type`, a multimodal model around a text model of that type."""
    shape = _SHAPE | _OWN_SHAPES.get(model_type, _ATTENTION) | settings
    if text_type:
        shape = {"text_config": shape | {"model_type": text_type}, "vision_config": dict(_VISION)}
    torch.manual_seed(0)
    maker = AutoModelForImageTextToText if text_type else AutoModelForCausalLM
    model = maker.from_config(AutoConfig.for_model(model_type, **copy.deepcopy(shape))).eval()
    # Default weights are so small that context hardly matters, and biases and norms would hide at 0 and 1.
    with torch.no_grad():
        for parameter in model.parameters():
            parameter.add_(0.2 * torch.randn_like(parameter))
    return model


def chat_tokens(tokenizer, prompt):
    turns = [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.user}]
    return tokenizer.apply_chat_template(turns, add_generation_prompt=True)["input_ids"]


def plain_masses(model, tokenizer, prompt):
    """P(k) one answer at a time, for a tokenizer that writes digits singly: no cache, batch or tree."""
    context = chat_tokens(tokenizer, prompt)
    digits = tokenizer.convert_tokens_to_ids(list(string.digits))

    @functools.cache
    def after(*tokens):
        with torch.no_grad():
            return (
                model(torch.tensor([[*context, *tokens]]), use_cache=False).logits[0, -1].double().softmax(-1)
            )

    masses = []
    for answer in range(prompt.low, prompt.high + 1):
        tokens = [digits[int(digit)] for digit in str(answer)]
        mass = math.prod(float(after(*tokens[:place])[token]) for place, token in enumerate(tokens))
        can_grow = 0 < answer * 10 <= max(prompt.high, 10)
        masses.append(mass * (1 - float(after(*tokens)[digits].sum())) if can_grow else mass)
    return masses


@torch.no_grad()
def plain_reply(model, tokenizer, prompt):
    """The likeliest token, one whole forward pass at a time."""
    context, reply = chat_tokens(tokenizer, prompt), []
    while len(reply) < prompt.max_tokens:
        token = int(model(torch.tensor([context + reply]), use_cache=False).logits[0, -1].argmax())
        if token in tokenizer.all_special_ids:
            break
        reply.append(token)
    return tokenizer.decode(reply)


def masses(reply):
    score = reply.score
    return [probability * score.numeric_mass for probability in score.probabilities]


def score_all(scorer, prompts):
    scores = dict(pair for batch in scorer.score(prompts) for pair in batch)
    return [scores[prompt] for prompt in prompts]
