"""Write a Llama, SmolLM3 or Granite checkpoint as a GGUF file in bfloat16, for llama-server to race with.

The server is sent tokens and asked for tokens, so the file need not say how text is split into them.
"""

from pathlib import Path
from typing import Any

import gguf
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from elicitation import ModelSpec
from elicitation.local.checkpoint import find_checkpoint


def write_gguf(name: str, target: Path) -> None:
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.bfloat16)
    config = model.config
    if config.model_type not in ("llama", "smollm3", "granite"):
        raise SystemExit(f"{name} cannot be written as GGUF here. Leave llama_server out of --peers.")
    writer = gguf.GGUFWriter(target, config.model_type)
    _describe_layers(writer, config)
    _describe_vocabulary(writer, name, config.vocab_size)
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    head_size = config.hidden_size // config.num_attention_heads
    for key, parameter in model.named_parameters():
        weight, gguf_name = parameter.detach(), names.get_name(key, try_suffixes=[".weight"])
        if key.endswith(("q_proj.weight", "k_proj.weight")):
            # llama.cpp rotates neighboring rows of a head together, and transformers rows half a head apart.
            weight = weight.unflatten(0, (-1, 2, head_size // 2)).transpose(1, 2).flatten(0, 2)
        if weight.ndim == 1:
            writer.add_tensor(gguf_name, weight.float().numpy())
        else:
            writer.add_tensor(
                gguf_name, weight.view(torch.uint8).numpy(), raw_dtype=gguf.GGMLQuantizationType.BF16
            )
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _describe_layers(writer: gguf.GGUFWriter, config: Any) -> None:
    settings = {
        writer.add_block_count: config.num_hidden_layers,
        writer.add_context_length: config.max_position_embeddings,
        writer.add_embedding_length: config.hidden_size,
        writer.add_feed_forward_length: config.intermediate_size,
        writer.add_head_count: config.num_attention_heads,
        writer.add_head_count_kv: config.num_key_value_heads,
        writer.add_layer_norm_rms_eps: config.rms_norm_eps,
        writer.add_rope_freq_base: config.rope_parameters["rope_theta"],
    }
    if config.model_type == "granite":
        settings |= {
            writer.add_attention_scale: config.attention_multiplier,
            writer.add_embedding_scale: config.embedding_multiplier,
            writer.add_logit_scale: config.logits_scaling,
            writer.add_residual_scale: config.residual_multiplier,
        }
    for add, value in settings.items():
        add(value)


def _describe_vocabulary(writer: gguf.GGUFWriter, name: str, size: int) -> None:
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list(AutoTokenizer.from_pretrained(name).convert_ids_to_tokens(list(range(size))))
    special = gguf.SpecialVocab(find_checkpoint(ModelSpec(id=name), None).folder, load_merges=True)
    special.chat_template = None
    special.add_to_gguf(writer, quiet=True)
