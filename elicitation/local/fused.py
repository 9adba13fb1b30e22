"""The layers of the Llama family, rewritten for CPUs, where a run takes longest.

The arithmetic is the model's own, regrouped so that little but matrix products is left: all else is done in
place, and the last layer runs only where an answer is read. In bfloat16, only the products, keys and values are
rounded. What the layers hand on stays in float32.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import silu

from elicitation.local import products
from elicitation.local.attention import AttentionPlan, KeyValueCache
from elicitation.local.products import Bfloat16Projection, Buffers, GreedyHead, Projection
from elicitation.local.tree import TokenTree
from elicitation.local.weights import compute_dtype, discard_matrices, stored_weight

FUSED_ARCHITECTURES = (
    *("gemma3_text", "granite", "llama", "ministral", "mistral", "olmo2"),
    *("olmo3", "phi3", "qwen2", "qwen3", "smollm3"),
)

_Linear = Projection | Bfloat16Projection


def can_fuse(model: Any) -> bool:
    config = model.config.get_text_config()
    return (
        config.model_type in FUSED_ARCHITECTURES
        and not getattr(config, "final_logit_softcapping", None)
        and not getattr(model.config, "quantization_config", None)
        and not getattr(model, "peft_config", None)
        and model.device.type == "cpu"
        and compute_dtype(model) in (torch.float32, torch.bfloat16)
    )


class _Norm:
    """An RMS norm over each run of as many columns as it has weights: a head, or all of them."""

    def __init__(self, module: Any, config: Any) -> None:
        weight = module.weight.float()
        self._weight = weight + 1 if config.model_type == "gemma3_text" else weight
        self._epsilon: float = config.rms_norm_eps

    def __call__(self, inputs: Tensor, out: Tensor) -> Tensor:
        size = len(self._weight)
        groups = inputs.unflatten(1, (-1, size))
        scale = torch.linalg.vector_norm(groups, dim=2, keepdim=True).square_().div_(size).add_(self._epsilon)
        torch.mul(groups, scale.rsqrt_(), out=out.unflatten(1, (-1, size))).mul_(self._weight)
        return out


class _Layer:
    def __init__(self, layer: Any, config: Any, buffers: Buffers, dtype: torch.dtype) -> None:
        def projection(weight: Tensor, bias: Tensor | None) -> _Linear:
            if dtype == torch.bfloat16:
                return Bfloat16Projection(products.packed(weight), bias)
            return Projection(weight, bias, buffers)

        def project(module: Any) -> _Linear:
            return projection(stored_weight(module), module.bias)

        def split(module: Any, *shares: int) -> list[_Linear]:
            weight = stored_weight(module)
            parts = weight.split([len(weight) * share // sum(shares) for share in shares])
            return [projection(part, None) for part in parts]

        def norm(owner: Any, name: str) -> _Norm | None:
            return _Norm(getattr(owner, name), config) if hasattr(owner, name) else None

        attention, mlp = layer.self_attn, layer.mlp
        self._buffers, self._attention, self._dtype = buffers, attention, dtype
        if config.model_type == "phi3":
            heads = attention.num_key_value_groups, 1, 1
            self._query, self._key, self._value = split(attention.qkv_proj, *heads)
            self._gate, self._up = split(mlp.gate_up_proj, 1, 1)
        else:
            self._query, self._key, self._value = (project(getattr(attention, f"{x}_proj")) for x in "qkv")
            self._gate, self._up = project(mlp.gate_proj), project(mlp.up_proj)
        self._output, self._down = project(attention.o_proj), project(mlp.down_proj)
        self._activate = getattr(mlp, "act_fn", None) or mlp.activation_fn
        if getattr(config, "hidden_act", None) == "silu":
            self._activate = lambda gate: silu(gate, inplace=True)
        self._query_norm, self._key_norm = norm(attention, "q_norm"), norm(attention, "k_norm")
        self._before_attention = norm(layer, "input_layernorm")
        self._after_attention = norm(layer, "post_attention_layernorm")
        self._before_mlp = norm(layer, "pre_feedforward_layernorm")
        self._after_mlp = norm(layer, "post_feedforward_layernorm")
        if not self._after_mlp:
            self._after_attention, self._before_mlp = None, self._after_attention
        self._residual_scale: float = getattr(layer, "residual_multiplier", 1)
        has_one_window = config.model_type in ("mistral", "phi3")
        self._window = config.sliding_window if has_one_window else getattr(attention, "sliding_window", None)

    def normalize(self, hidden: Tensor) -> Tensor:
        return self._enter(hidden, self._before_attention)

    def keys_and_values(self, normed: Tensor, rotation: Tensor) -> tuple[Tensor, Tensor]:
        keys = self._heads(self._key(normed, "keys"), self._key_norm, rotation)
        return keys, self._value(normed, "values").unflatten(1, keys.shape[1:])

    def finish(
        self, hidden: Tensor, normed: Tensor, rotation: Tensor, cache: KeyValueCache, plan: AttentionPlan
    ) -> None:
        """Add the attention's and the MLP's outputs to `hidden`."""
        queries = self._heads(self._query(normed, "queries"), self._query_norm, rotation).to(self._dtype)
        mixed = cache.attend(self._attention.layer_idx, queries, plan, self._attention.scaling, self._window)
        self._leave(hidden, self._output, mixed.flatten(1), self._after_attention)
        normed = self._enter(hidden, self._before_mlp)
        gated = self._activate(self._gate(normed, "gate")).mul_(self._up(normed, "up"))
        self._leave(hidden, self._down, gated, self._after_mlp)

    def _enter(self, hidden: Tensor, norm: _Norm | None) -> Tensor:
        normed = norm(hidden, self._buffers.get("normed", *hidden.shape)) if norm else hidden
        return normed.to(self._dtype)

    def _leave(self, hidden: Tensor, projection: _Linear, inputs: Tensor, norm: _Norm | None) -> None:
        if norm:
            output = projection(inputs, "normed").float()
            hidden += norm(output, output)
        elif self._residual_scale != 1:
            hidden.add_(projection(inputs, "normed"), alpha=self._residual_scale)
        else:
            projection.add_to(hidden, inputs)

    def _heads(self, projected: Tensor, norm: _Norm | None, rotation: Tensor) -> Tensor:
        projected = projected.float()
        heads = (norm(projected, projected) if norm else projected).unflatten(
            1, (-1, self._attention.head_dim)
        )
        if getattr(self._attention, "use_rope", True):
            cosines, sines = rotation.unbind(1)
            first, second = heads[..., : 2 * sines.shape[-1]].chunk(2, dim=-1)
            turned = self._buffers.get("turned", len(first), first[0].numel()).unflatten(1, first.shape[1:])
            torch.mul(first, sines, out=turned)
            first.mul_(cosines).addcmul_(second, sines, value=-1)
            torch.addcmul(turned, second, cosines, out=second)
        return heads


class FusedDecoder:
    @torch.no_grad()
    def __init__(self, model: Any, *, keeps_model: bool) -> None:
        """Unless it `keeps_model`, the model's own layers may be left without weights."""
        body, head, config = (
            model.get_decoder(),
            model.get_output_embeddings(),
            model.config.get_text_config(),
        )
        buffers = Buffers()
        # Without the instructions, a model in bfloat16 has its weights widened like any other.
        is_narrow = compute_dtype(model) == torch.bfloat16 and products.multiplies_bfloat16()
        self.cache_dtype = torch.bfloat16 if is_narrow else torch.float32
        self._embeddings = stored_weight(body.embed_tokens)
        self._embedding_scale = getattr(body.embed_tokens, "embed_scale", 1)
        self._logit_divisor = 1
        if config.model_type == "granite":
            self._embedding_scale, self._logit_divisor = config.embedding_multiplier, config.logits_scaling
        self._layers = []
        for layer in body.layers:
            self._layers.append(_Layer(layer, config, buffers, self.cache_dtype))
            if is_narrow and not keeps_model:  # The packed copies take their place.
                discard_matrices(layer)
        self._rotary = body.rotary_emb
        # Some models turn their sliding layers at other rates than their full ones.
        has_two_rates = "rope_type" not in config.rope_parameters
        self._kinds: list[tuple[str, ...]] = (
            [(kind,) for kind in config.layer_types] if has_two_rates else [()] * len(self._layers)
        )
        self._final_norm = _Norm(body.norm, config)
        self._head = Projection(stored_weight(head), head.bias, buffers)
        self._greedy_head = GreedyHead(head.weight, head.bias) if is_narrow else self._head
        self._cache = KeyValueCache(self.cache_dtype)

    def extend(self, tree: TokenTree, start: int, *, is_greedy: bool = False) -> Tensor:
        hidden = self._embeddings[tree.tokens[start:]].float().mul_(self._embedding_scale)
        rotations = {kind: self._rotation(hidden, tree.positions[start:], kind) for kind in set(self._kinds)}
        plan = AttentionPlan(tree, range(start, len(tree)))
        for number, (layer, kind) in enumerate(zip(self._layers, self._kinds, strict=True)):
            normed, rotation = layer.normalize(hidden), rotations[kind]
            self._cache.write(number, start, *layer.keys_and_values(normed, rotation))
            if layer is self._layers[-1]:
                # From here on, a node that is not read affects nothing.
                read = tree.read_nodes(start)
                rows, plan = torch.tensor(read) - start, AttentionPlan(tree, read)
                hidden, normed, rotation = hidden[rows], normed[rows], rotation[rows]
            layer.finish(hidden, normed, rotation, self._cache, plan)
        logits = (self._greedy_head if is_greedy else self._head)(self._final_norm(hidden, hidden), "logits")
        return logits if self._logit_divisor == 1 else logits.div_(self._logit_divisor)

    def keep(self, nodes: Sequence[int]) -> None:
        self._cache.keep(nodes)

    def _rotation(self, hidden: Tensor, positions: list[int], kind: tuple[str, ...]) -> Tensor:
        """(nodes, cosine or sine, 1, pairs)."""
        both = torch.stack(self._rotary(hidden, torch.tensor([positions]), *kind), dim=2)[0]
        return both[:, :, None, : both.shape[-1] // 2].contiguous()
