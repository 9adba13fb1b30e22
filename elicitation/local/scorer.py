"""Score prompts on a local model, or write their replies, computing each distinct token once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from typing import Any

import numpy as np
import torch

from elicitation.errors import ModelSetupError
from elicitation.local.chat import ChatEncoder, Tokens
from elicitation.local.decoders import (
    BatchedDecoder,
    Decoder,
    choose_decoder,
    rotation_switch,
    why_slow,
)
from elicitation.local.tree import ROOT, TokenTree
from elicitation.local.writer import Draft, Limits, Writer
from elicitation.prompts import Prompt
from elicitation.prose import is_opening_unfinished, opening_number
from elicitation.rating import score_distribution
from elicitation.records import Ending, Reply

# Each batch ends with small passes for the greedy replies, which weigh more on a small model.
_BATCH_TOKENS_OF_SMALL_MODELS = 4096
_SMALL_MODEL_PARAMETERS = 500_000_000
_BATCH_TOKENS_ON_CPUS = 2048
_BATCH_TOKENS_ON_ACCELERATORS = 8192
_MAX_REPLY_TOKENS = 8
# With this many replies at once, a step's time goes to arithmetic and no longer to fetching the weights.
_REPLIES_ON_CPUS = 64
_REPLIES_ON_ACCELERATORS = 256
# Free text may hold this much in keys and values for each token of `batch_tokens`: 1.4 GB for 2,048.
_CACHE_BYTES_PER_BATCH_TOKEN = 700_000

_Queue = Sequence[tuple[Tokens, Prompt]]


@dataclass(frozen=True)
class _Next:
    """What is kept of the distribution after a node."""

    probabilities: np.ndarray
    digit_probability: float
    likeliest: int


@dataclass
class _Question:
    prompt: Prompt
    stem_nodes: dict[Tokens, int]
    reply: list[int]
    # The node whose likeliest token continues `reply`, or None once its opening number is settled.
    reply_node: int | None


class Scorer:
    def __init__(self, model: Any, tokenizer: Any, model_id: str, batch_tokens: int | None = None) -> None:
        self.encoder = ChatEncoder(tokenizer, model_id)
        self.batch_tokens = batch_tokens or _default_batch_tokens(model)
        self.slow_reason = why_slow(model.config)
        self._model, self._model_id = model, model_id
        self._context_tokens = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        turn_ends = np.ravel(model.generation_config.eos_token_id or []).tolist()
        self._end_tokens = {*tokenizer.all_special_ids, *turn_ends}
        self._decoder = choose_decoder(model)
        self._columns: dict[int, int] = {}

    @property
    def notes(self) -> list[str]:
        """What the user should know of the way in which the prompts were asked."""
        notes = []
        if not self.encoder.has_template:
            notes.append('it has no chat template, so it was given plain text that ends in "Answer:".')
        if self.encoder.closing:
            notes.append("its chat template opens reasoning, which was closed: it answered without.")
        if self.slow_reason:
            notes.append(f"it took the slow path, which shares no tokens: {self.slow_reason}.")
        return notes

    def score(self, prompts: Sequence[Prompt]) -> Iterator[list[tuple[Prompt, Reply]]]:
        """Yield the replies a batch at a time, in the order that shares most tokens."""
        if not prompts:
            return
        queue = sorted(zip(self.encoder.encode(prompts), prompts, strict=True), key=lambda item: item[0])
        self._check_lengths(queue)
        self._columns = self._answer_columns([prompt for prompt in prompts if not prompt.max_tokens])
        switch = rotation_switch(self._model.config)

        def kind(item: tuple[Tokens, Prompt]) -> tuple[bool, bool, bool]:
            tokens, prompt = item
            return len(tokens) > switch, len(tokens) + _reply_room(prompt) > switch, bool(prompt.max_tokens)

        for (starts_long, ends_long, is_free_text), group in groupby(sorted(queue, key=kind), kind):
            decoder = self._decoder
            if starts_long != ends_long:
                self.slow_reason = f"some replies may cross token {switch:,}, where its rotation changes"
                decoder = BatchedDecoder(self._model)
            if is_free_text:
                yield from self._write(decoder, list(group))
            else:
                yield from self._walk(decoder, list(group))

    def _walk(self, decoder: Decoder, queue: _Queue) -> Iterator[list[tuple[Prompt, Reply]]]:
        tree, done = TokenTree(), 0
        while done < len(queue):
            try:
                tree = _carry_over(decoder, tree, queue[done][0])
                start = len(tree)
                questions = self._pack(tree, queue, done)
                scores = self._answer(decoder, tree, start, questions)
            except (RuntimeError, MemoryError) as error:
                self._shrink(error, len(tree), len(queue[done][0]))
                tree = TokenTree()
            else:
                done += len(scores)
                yield scores

    def _write(self, decoder: Decoder, queue: _Queue) -> Iterator[list[tuple[Prompt, Reply]]]:
        drafts = [Draft(prompt, tokens, _reply_room(prompt)) for tokens, prompt in queue]
        if isinstance(decoder, BatchedDecoder):
            yield from self._write_whole(decoder, drafts)
            return
        writer = Writer(decoder, drafts, self._end_tokens)
        while unfinished := writer.unfinished:
            try:
                finished = writer.step(self._writing_limits())
            except FloatingPointError:
                raise self._not_numbers() from None
            except (RuntimeError, MemoryError) as error:
                self._shrink(error, self.batch_tokens, len(unfinished[0].tokens))
                writer.clear()
                continue
            # A model that reasons is refused at its first token, and not after a whole batch of long replies.
            self.encoder.refuse_reasoning(self.encoder.decode(unfinished[0].reply[:1]))
            if finished:
                yield [(draft.prompt, self._written(draft.reply, draft.max_tokens)) for draft in finished]

    def _writing_limits(self) -> Limits:
        is_on_cpu = self._model.device.type == "cpu"
        return Limits(
            replies=_REPLIES_ON_CPUS if is_on_cpu else _REPLIES_ON_ACCELERATORS,
            # Small steps spread the prompts over the steps that the replies need anyway.
            step_tokens=self.batch_tokens // 4,
            cache_tokens=self.batch_tokens * _CACHE_BYTES_PER_BATCH_TOKEN // self._cache_bytes_per_token(),
        )

    def _cache_bytes_per_token(self) -> int:
        config = self._model.config.get_text_config()
        heads = getattr(config, "num_key_value_heads", None) or config.num_attention_heads
        head_size = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
        return 2 * config.num_hidden_layers * heads * head_size * self._decoder.cache_dtype.itemsize

    def _write_whole(
        self, decoder: BatchedDecoder, drafts: list[Draft]
    ) -> Iterator[list[tuple[Prompt, Reply]]]:
        def shape(draft: Draft) -> tuple[int, int]:
            return len(draft.prompt_tokens), draft.max_tokens

        for (length, max_tokens), group in groupby(sorted(drafts, key=shape), shape):
            left = list(group)
            while left:
                batch = left[: max(1, self.batch_tokens // (length + max_tokens))]
                try:
                    written = decoder.write([d.prompt_tokens for d in batch], max_tokens, self._end_tokens)
                except (RuntimeError, MemoryError) as error:
                    self._shrink(error, len(batch) * (length + max_tokens), length)
                    continue
                del left[: len(batch)]
                replies = (self._written(row, max_tokens) for row in written)
                yield [(draft.prompt, reply) for draft, reply in zip(batch, replies, strict=True)]

    def _written(self, written: list[int], max_tokens: int) -> Reply:
        self.encoder.refuse_reasoning(self.encoder.decode(written[:1]))
        tokens = list(takewhile(lambda token: token not in self._end_tokens, written))
        ending: Ending = "cut_off" if len(tokens) >= max_tokens else "answered"
        return Reply(text=self.encoder.decode(tokens), ending=ending, method="logprobs")

    def _check_lengths(self, queue: _Queue) -> None:
        longest = max(len(tokens) + _reply_room(prompt) for tokens, prompt in queue)
        if self._context_tokens and longest > self._context_tokens:
            raise ModelSetupError(
                f"{self._model_id} takes {self._context_tokens:,} tokens, and a prompt with its answer needs "
                f"{longest:,}. Shorten the system prompt or the question."
            )

    def _answer_columns(self, prompts: Sequence[Prompt]) -> dict[int, int]:
        scales = (self.encoder.answers(low, high) for low, high in {(p.low, p.high) for p in prompts})
        tokens = {token for scale in scales for paths in scale.spellings for path in paths for token in path}
        return {token: column for column, token in enumerate(sorted(tokens))}

    def _shrink(self, error: Exception, failed_tokens: int, prompt_tokens: int) -> None:
        if not is_out_of_memory(error):
            raise error
        if self.batch_tokens == 1:
            raise ModelSetupError(
                f"{self._model_id} runs out of memory on one prompt of {prompt_tokens:,} tokens. "
                "Free some memory, or choose a smaller model or a lower `precision`."
            )
        self.batch_tokens = max(1, min(self.batch_tokens, failed_tokens) // 2)

    def _pack(self, tree: TokenTree, queue: _Queue, first: int) -> list[_Question]:
        limit = len(tree) + self.batch_tokens
        questions = []
        for index in range(first, len(queue)):
            tokens, prompt = queue[index]
            end = tree.add(tree.add(ROOT, tokens[:-1]), tokens[-1:], is_read=True)
            stems = self.encoder.answers(prompt.low, prompt.high).stems
            stem_nodes = {stem: tree.add(end, stem, is_read=True) for stem in stems}
            questions.append(_Question(prompt, stem_nodes, reply=[], reply_node=end))
            if len(tree) >= limit:
                break
        return questions

    @torch.inference_mode()
    def _answer(
        self, decoder: Decoder, tree: TokenTree, start: int, questions: list[_Question]
    ) -> list[tuple[Prompt, Reply]]:
        after: dict[int, _Next] = {}
        while start < len(tree):
            after |= zip(tree.read_nodes(start), self._read(decoder.extend(tree, start)), strict=True)
            start = len(tree)
            for question in questions:
                self._decode_greedily(question, tree, after)
        return [(question.prompt, self._reply(question, after)) for question in questions]

    def _read(self, logits: torch.Tensor) -> Iterator[_Next]:
        probabilities = logits.softmax(dim=-1, dtype=torch.float32)
        of_answers = probabilities[:, list(self._columns)].cpu().numpy().astype(np.float64)
        of_digits = probabilities[:, self.encoder.digit_tokens].sum(dim=-1).tolist()
        if not np.isfinite(of_digits).all():
            raise self._not_numbers()
        return map(_Next, of_answers, of_digits, probabilities.max(dim=-1).indices.tolist())

    def _not_numbers(self) -> ModelSetupError:
        return ModelSetupError(
            f"{self._model_id} gives logits that are not numbers. Set `precision` to float32 or "
            "bfloat16; if that does not help, its weights are damaged."
        )

    def _decode_greedily(self, question: _Question, tree: TokenTree, after: dict[int, _Next]) -> None:
        """Follow the likeliest tokens while they are known, and add the node that is needed next."""
        while question.reply_node is not None and question.reply_node in after:
            node, question.reply_node = question.reply_node, None
            token = after[node].likeliest
            if not question.reply:
                self.encoder.refuse_reasoning(self.encoder.decode([token]))
            if token in self._end_tokens:
                return
            question.reply.append(token)
            goes_on = is_opening_unfinished(self.encoder.decode(question.reply))
            if goes_on and len(question.reply) < _MAX_REPLY_TOKENS:
                question.reply_node = tree.add(node, [token], is_read=True)

    def _reply(self, question: _Question, after: dict[int, _Next]) -> Reply:
        prompt = question.prompt
        stems = {stem: after[node] for stem, node in question.stem_nodes.items()}
        spellings = self.encoder.answers(prompt.low, prompt.high).spellings
        masses = [sum(self._exactly(path, stems) for path in paths) for paths in spellings]
        text = self.encoder.decode(question.reply)
        score = score_distribution(masses, prompt.low, greedy=opening_number(text, prompt.low, prompt.high))
        return Reply(text=text, score=score, method="logprobs")

    def _exactly(self, path: Tokens, stems: dict[Tokens, _Next]) -> float:
        """The probability of `path`, less that of the longer numbers which start with it."""
        probability = max(0.0, 1 - stems[path].digit_probability) if path in stems else 1.0
        for length, token in enumerate(path):
            probability *= stems[path[:length]].probabilities[self._columns[token]]
        return float(probability)


def _reply_room(prompt: Prompt) -> int:
    return prompt.max_tokens or _MAX_REPLY_TOKENS


@torch.inference_mode()
def _carry_over(decoder: Decoder, tree: TokenTree, tokens: Tokens) -> TokenTree:
    """Prompts are sorted, so all that later ones share with the last batch is a start of the next one."""
    kept = tree.find(tokens[:-1])
    decoder.keep(kept)
    carried = TokenTree()
    carried.add(ROOT, tokens[: len(kept)])
    return carried


def _default_batch_tokens(model: Any) -> int:
    if model.device.type != "cpu":
        return _BATCH_TOKENS_ON_ACCELERATORS
    is_small = model.num_parameters() < _SMALL_MODEL_PARAMETERS
    return _BATCH_TOKENS_OF_SMALL_MODELS if is_small else _BATCH_TOKENS_ON_CPUS


def is_out_of_memory(error: Exception) -> bool:
    """Only CUDA has an exception of its own for it."""
    is_named = isinstance(error, torch.OutOfMemoryError | MemoryError)
    return is_named or any(words in str(error) for words in ("out of memory", "can't allocate memory"))
