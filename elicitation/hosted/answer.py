"""Find the answer among the tokens that a server lists, by lining them up with the reply."""

import bisect
import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from elicitation.hosted.completion import Completion, Step
from elicitation.prose import LEAD_IN
from elicitation.reading.cleaning import without_reasoning

# How vocabularies spell white space.
_MARKS = str.maketrans({"Ġ": " ", "▁": " ", "Ċ": "\n", "ĉ": "\t"})
# Tokens and text are compared by their ASCII letters and digits. Servers differ in how they list tags, white
# space and the bytes of other characters.
_LETTER = re.compile(r"<[^<>\n]{1,40}>|\[/?THINK\]|bytes:|\\x[0-9a-f]{2}|([0-9A-Za-z])")
_OF_A_NUMBER = re.compile(rf"{LEAD_IN}[0-9]*")
# A greedy token is the likeliest, but for a repetition penalty that the server applies after it lists them.
_LEAST_SHARE_OF_LIKELIEST = 0.1
# The penalty hits the digits of the scale's ends, which stand late in every question.
_PENALIZED = {"1": 0.2, "0": 0.2}


@dataclass(frozen=True)
class Answer:
    """The reply without its reasoning. `steps` begin where it does, and `owners` has the step of each letter."""

    text: str
    follows_reasoning: bool
    steps: list[Step] = field(default_factory=list)
    owners: list[int] = field(default_factory=list)
    fault: Literal["no_distribution", "tokens_mismatch"] | None = None

    def steps_from(self, position: int) -> list[Step]:
        """From the token that holds the letter or digit at `position` in the text."""
        skipped = len(_letters(self.text[:position]))
        return self.steps[self.owners[skipped] :] if skipped < len(self.owners) else []


def line_up(reply: Completion) -> Answer:
    text = without_reasoning(reply.text)
    steps = [as_text(step) for step in reply.steps]
    written = "".join(step.token for step in steps)
    listed, wanted, thought = _letters(written), _letters(text), _letters(reply.reasoning)
    reasons = bool(thought or reply.reasoning_tokens) or _letters(reply.text) != wanted
    if reply.is_refusal or reply.is_cut_off_in_reasoning or (not text and (reasons or listed)):
        return Answer("", reasons)
    if not steps:
        return Answer(text, reasons, fault="no_distribution")
    if (
        listed.endswith(wanted)
        and (wanted or reasons or not listed)
        and (listed != thought or listed == wanted)
    ):
        skipped = len(listed) - len(wanted)
    elif listed and wanted.startswith(listed) and not reasons:
        skipped = 0  # The list stops short of the reply's end.
    else:
        return Answer(text, reasons, fault="tokens_mismatch")
    ends = list(itertools.accumulate(len(step.token) for step in steps))
    owners = [bisect.bisect(ends, match.start()) for match in _LETTER.finditer(written) if match[1]][skipped:]
    first = owners[0] if owners else len(steps)
    # Where only white space and markup come first, what the model might have written in their place counts.
    if not skipped and not _LETTER.search("".join(step.token for step in steps[:first])):
        first = 0
    steps, reasons = steps[first:], reasons or skipped > 0
    if steps and not steps[0].top:
        return Answer(text, reasons, fault="no_distribution")
    if reply.is_greedy and _contradicts(steps):
        return Answer(text, reasons, fault="tokens_mismatch")
    return Answer(text, reasons, steps, [owner - first for owner in owners])


def without_odds_of_reasoning(reply: Completion) -> Completion:
    """For the store: the lists of a long reasoning would take a megabyte, and no rating reads them."""
    answer = line_up(reply)
    if answer.fault or not answer.follows_reasoning:
        return reply
    first = len(reply.steps) - len(answer.steps)
    bare = [Step(token=step.token, top={}) for step in reply.steps[:first]]
    return reply.model_copy(update={"steps": bare + reply.steps[first:]})


def _contradicts(steps: list[Step]) -> bool:
    """Whether a digit of the opening number is improbable by its own list."""
    for step in itertools.takewhile(lambda step: _OF_A_NUMBER.fullmatch(step.token), steps):
        digits = _letters(step.token)
        own = sum(share for token, share in step.top.items() if _letters(token) == digits)
        likeliest = max((share * _PENALIZED.get(token, 1) for token, share in step.top.items()), default=0)
        if digits and own < _LEAST_SHARE_OF_LIKELIEST * likeliest:
            return True
    return False


def as_text(step: Step) -> Step:
    top: dict[str, float] = defaultdict(float)
    for token, share in step.top.items():
        top[token.translate(_MARKS)] += share
    return Step(token=step.token.translate(_MARKS), top=top)


def _letters(text: str) -> str:
    return "".join(_LETTER.findall(text))
