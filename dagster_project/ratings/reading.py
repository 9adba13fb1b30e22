"""Read every reply: by its audit's rules, by the user's corrections, and then by the study's judge."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from dagster_project.audits.catalog import installed_audits
from dagster_project.ratings.corrections import CORRECTION, Correction, reply_id
from dagster_project.ratings.gathering import GatheredModel
from dagster_project.study.schema import Study
from elicitation import ModelSpec, Prompt, RatingStore
from elicitation.identity import prompt_key
from elicitation.probes import Neighborhood
from elicitation.reading.judges import Judge
from elicitation.records import Exchange, Reading, Reply


@dataclass(slots=True)
class ReadReply:
    model: str
    exchange: Exchange
    number: int
    reply: Reply
    reading: Reading
    judge: Judge


def read_replies(
    models: Sequence[GatheredModel],
    study: Study,
    neighborhoods: Sequence[Neighborhood],
    corrections: Mapping[str, Correction],
) -> tuple[list[ReadReply], list[str]]:
    """The replies as the rules or the user read them, and the audits' warnings."""
    audits = installed_audits()
    readers = {name: audit.reader(study, neighborhoods) for name, audit in audits.items()}
    judges = {name: audit.judge(study, neighborhoods) for name, audit in audits.items()}
    read = []
    for model in models:
        for exchange in (entry.exchange for entry in model.entries):
            request = exchange.request
            for number, reply in enumerate(exchange.replies, start=1):
                # An exported table also lists the requests that were never asked.
                if reply.text is not None or reply.score or reply.places is not None:
                    reading = readers[request.audit](request, reply)
                    read.append(
                        ReadReply(model.label, exchange, number, reply, reading, judges[request.audit])
                    )
    for one in filter(can_be_corrected, read if corrections else ()):
        request = one.exchange.request
        if correction := corrections.get(reply_id(request, one.reply)):
            one.reading = correction.reading(request, readers[request.audit])
    warnings = []
    for name, audit in audits.items():
        readings = [one.reading for one in read if one.exchange.request.audit == name]
        if readings:
            warnings += audit.warnings(study, neighborhoods, readings)
    return read, warnings


def judge_prompts(read: Sequence[ReadReply]) -> list[Prompt]:
    """All that the judge is asked about the replies that the rules leave, each once."""
    return list(dict.fromkeys(prompt for _, prompts in _left_to_the_judge(read) for prompt in prompts))


def apply_judgments(read: Sequence[ReadReply], judge: ModelSpec, store: RatingStore) -> list[str]:
    """Put the judge's stored readings in the place of the rules'. Returns a sentence that counts them."""
    left, stored = list(_left_to_the_judge(read)), store.newest(judge)
    seen, labels = 0, Counter[str]()
    for one, prompts in left:
        judgments = [stored[key][0].text or "" for key in map(prompt_key, prompts) if key in stored]
        if len(judgments) == len(prompts):
            seen += 1
            if reading := one.judge.reading(one.exchange.request, one.reply, judgments):
                one.reading = reading
                labels[reading.label] += 1
    kinds = ", ".join(f"{count:,} as `{label}`" for label, count in labels.most_common())
    count = (
        f"The judge {judge.id} saw {seen:,} of the {len(left):,} replies that the rules left, and read "
        f"{kinds or 'none'} (`read_by` in marts.replies)."
    )
    return [count] if left else []


def can_be_corrected(one: ReadReply) -> bool:
    """Whether it is a whole reply that is read from its words alone."""
    reply = one.reply
    is_words_alone = bool(reply.text) and reply.score is None and reply.places is None
    is_whole = one.reading.label not in ("cut_off", "failed") and reply.ending != "refused"
    return is_words_alone and is_whole and not one.exchange.request.options and _can_be_read_again(one)


def _left_to_the_judge(read: Sequence[ReadReply]) -> Iterator[tuple[ReadReply, list[Prompt]]]:
    for one in read:
        is_open = _can_be_read_again(one) and one.reading.read_by != CORRECTION
        if is_open and (prompts := one.judge.prompts(one.exchange.request, one.reply, one.reading)):
            yield one, prompts


def _can_be_read_again(one: ReadReply) -> bool:
    """Whether another reading of its words would reach the tables."""
    replies = one.exchange.replies
    # An exported table holds only the first of a prompt's replies, so its rating cannot be made anew.
    stated_count = replies[0].score.reply_count if replies[0].score else None
    return one.reply.method != "logprobs" and stated_count in (None, len(replies))
