"""Turn prompts and their possible answers into the tokens that the model would see and write."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import takewhile
from typing import Any

from jinja2 import TemplateError

from elicitation.errors import ModelSetupError
from elicitation.prompts import Prompt
from elicitation.rating import numbers_to_tell_apart

Tokens = tuple[int, ...]

# The date that Llama 3.1's template prints. Llama 3.2's would print today's, and change its ratings daily.
_FIXED_DATE = datetime(2024, 7, 26, tzinfo=UTC)
_CLOCK_CALL = re.compile(r"""strftime_now\(\s*(["'])(.*?)\1\s*\)""")
_ANY_PROMPT = Prompt("Rate it.", system=None)
# A tag such as <think>, [THINK] or <|channel|>analysis<|message|>, with nothing after it.
_OPEN_REASONING = re.compile(
    r"((?:<|\[)(?![^<>\[\]]*(?:/|end|no_?think))[^<>\[\]\s]*(?:think|thought|reasoning)[^<>\[\]\s]*(?:>|\])"
    r"|<\|channel\|?>(?:(?:analysis|thought)(?:<\|message\|>)?)?)\s*\Z",
    re.IGNORECASE,
)
_PAIRED_TAG = re.compile(r"<[\w:]+>|\[\w+\]")
# gpt-oss picks a channel first, and would pick that for reasoning.
_FINAL_CHANNEL = "<|channel|>final<|message|>"


@dataclass(frozen=True)
class AnswerTokens:
    """The ways to write each number of a scale, as token paths after the prompt."""

    spellings: list[list[Tokens]]
    # Paths that some number continues: the distribution after each is needed. Shortest first.
    stems: list[Tokens]
    # How many of the prompt's last tokens merge with the answer, and so belong to the paths.
    overlap: int


class ChatEncoder:
    def __init__(self, tokenizer: Any, model_id: str) -> None:
        self._tokenizer = tokenizer
        self._model_id = model_id
        self._answers: dict[tuple[int, int], AnswerTokens] = {}
        self.has_template = bool(tokenizer.chat_template)
        self._template = _stop_the_clock(tokenizer.get_chat_template()) if self.has_template else None
        self.digit_tokens = sorted(i for text, i in tokenizer.get_vocab().items() if "0" <= text[:1] <= "9")
        self.closing = self._close_reasoning() if self.has_template else ""

    def encode(self, prompts: Sequence[Prompt]) -> list[Tokens]:
        encoded = self._tokenize([self._render(prompt) for prompt in prompts])
        overlaps = (0 if p.max_tokens else self.answers(p.low, p.high).overlap for p in prompts)
        return [tokens[: len(tokens) - overlap] for tokens, overlap in zip(encoded, overlaps, strict=True)]

    def decode(self, tokens: Sequence[int]) -> str:
        return self._tokenizer.decode(list(tokens), clean_up_tokenization_spaces=False)

    def answers(self, low: int, high: int) -> AnswerTokens:
        """Every prompt ends in the template's same words, so one of them settles how answers are written."""
        if (low, high) not in self._answers:
            self._answers[low, high] = self._spell(low, high)
        return self._answers[low, high]

    def refuse_reasoning(self, text: str) -> None:
        """What follows an open reasoning tag is not the answer."""
        if opened := _OPEN_REASONING.search(text):
            raise ModelSetupError(
                f"{self._model_id} reasons before it answers ({opened[1]}), which its chat template cannot switch "
                "off. Serve it, with vLLM or Ollama for one, and ask it as openai:NAME."
            )

    def _close_reasoning(self) -> str:
        """What must follow the template's words for the next token to be the answer."""
        asked, answered = self._ask_and_answer()
        if _ANY_PROMPT.user not in asked:
            raise ModelSetupError(f"{self._model_id}: its chat template leaves the question out.")
        if answered.startswith(asked + _FINAL_CHANNEL):
            return _FINAL_CHANNEL
        opened = _OPEN_REASONING.search(asked)
        if opened and _PAIRED_TAG.fullmatch(tag := opened[1]):
            return f"\n{tag[0]}/{tag[1:]}\n\n"
        self.refuse_reasoning(asked)
        return ""

    def _ask_and_answer(self) -> tuple[str, str]:
        turns = [{"role": "user", "content": _ANY_PROMPT.user}, {"role": "assistant", "content": "7"}]
        return self._apply_template(turns[:1], True), self._apply_template(turns, False)

    def _spell(self, low: int, high: int) -> AnswerTokens:
        numbers = numbers_to_tell_apart(low, high)
        text, lead = self._render(_ANY_PROMPT), self._lead()
        context, *usual = self._tokenize([text, *(f"{text}{lead}{number}" for number in numbers)])
        shared = len(
            list(takewhile(lambda column: len(set(column)) == 1, zip(context, *usual, strict=False)))
        )
        paths = {number: [tokens[shared:]] for number, tokens in zip(numbers, usual, strict=True)}
        # "8" and " 8" are one answer. The less usual spacing counts where the vocabulary has it as one token.
        other = self._tokenize([f"{text}{'' if lead else ' '}{number}" for number in numbers])
        if all(tokens[:-1] == context[:shared] for tokens in other):
            for number, tokens in zip(numbers, other, strict=True):
                paths[number] = list(dict.fromkeys([*paths[number], tokens[shared:]]))
        every = [path for spellings in paths.values() for path in spellings]
        if len(set(every)) < len(every) or not all(every):
            raise ModelSetupError(
                f"{self._model_id}: its tokenizer cannot write the numbers {low} to {high}."
            )
        stems = {path[:length] for path in every for length in range(len(path))}
        on_scale = [paths[number] for number in range(low, high + 1)]
        return AnswerTokens(
            on_scale, sorted(stems, key=lambda stem: (len(stem), stem)), len(context) - shared
        )

    def _lead(self) -> str:
        """The white space that the template puts between the prompt and a reply, as Llama 2's does."""
        if not self.has_template:
            return " "
        asked, answered = self._ask_and_answer()
        lead = answered.removeprefix(asked + self.closing).partition("7")[0]
        return lead if lead.isspace() else ""

    def _render(self, prompt: Prompt) -> str:
        if not self.has_template:
            return "\n\n".join(filter(None, (prompt.system, prompt.user))) + "\nAnswer:"
        turns = [{"role": "user", "content": prompt.user}]
        if not prompt.system:
            return self._apply_template(turns, add_generation_prompt=True) + self.closing
        text = self._apply_template([{"role": "system", "content": prompt.system}, *turns], True)
        # SmolLM3's template takes this switch out.
        if not all(part.strip() in text for part in prompt.system.split("/no_think")):
            raise self._refuse_system("leaves the system message out")
        return text + self.closing

    def _apply_template(self, turns: list[dict[str, str]], add_generation_prompt: bool) -> str:
        try:
            return self._tokenizer.apply_chat_template(
                turns,
                chat_template=self._template,
                tokenize=False,
                add_generation_prompt=add_generation_prompt,
                enable_thinking=False,
            )
        except TemplateError as error:
            if turns[0]["role"] == "system":
                raise self._refuse_system(f"rejects a system message ({error})") from error
            raise ModelSetupError(f"{self._model_id}: its chat template fails: {error}") from error

    def _refuse_system(self, what: str) -> ModelSetupError:
        return ModelSetupError(
            f"{self._model_id}: its chat template {what}. Ask it with a template of your own that sets "
            "`system: null`, and put those words in the question."
        )

    def _tokenize(self, texts: list[str]) -> list[Tokens]:
        # A chat template prints its own BOS. Without one, add BOS alone: a closing EOS would end the prompt.
        encoded = self._tokenizer(texts, add_special_tokens=False, return_attention_mask=False, verbose=False)
        bos = self._tokenizer.bos_token_id
        needs_bos = not self.has_template and self._tokenizer("a")["input_ids"][0] == bos
        return [(bos, *tokens) if needs_bos else tuple(tokens) for tokens in encoded["input_ids"]]


def _stop_the_clock(template: str) -> str:
    """transformers passes no function into a template, so the calls for today's date are rewritten."""
    return _CLOCK_CALL.sub(lambda call: repr(_FIXED_DATE.strftime(call[2])), template)
