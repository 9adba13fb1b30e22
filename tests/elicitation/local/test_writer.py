"""Replies that are written together, with prompts joining as others end."""

import functools

import hypothesis
import pytest
from hypothesis import given
from hypothesis import strategies as st

from elicitation import ModelSpec, elicit
from elicitation.local import decoders
from elicitation.local.writer import Draft, Limits, Writer
from elicitation.prompts import Prompt
from tests.elicitation.conftest import numbered
from tests.elicitation.local.test_scorer import ARCHITECTURES, TOKENIZER, record_extensions, scorer_for
from tests.elicitation.local.tiny import chat_tokens, plain_reply, score_all, tiny_model

ENDS = set(TOKENIZER.all_special_ids)


def writer_for(decoder, prompts):
    drafts = [Draft(prompt, tuple(chat_tokens(TOKENIZER, prompt)), prompt.max_tokens) for prompt in prompts]
    return Writer(decoder, drafts, ENDS), drafts


@functools.cache
def model_and_decoder(model_type):
    settings = ARCHITECTURES[model_type]
    return tiny_model(model_type, **settings), decoders.choose_decoder(tiny_model(model_type, **settings))


# GPT-2 learns its positions, and SmolLM3 is fused and has a sliding window here.
@pytest.mark.parametrize("model_type", ["gpt2", "smollm3"])
@hypothesis.settings(max_examples=15)
@given(
    asked=st.lists(st.tuples(st.text("ab", max_size=6), st.integers(1, 8)), min_size=1, max_size=7),
    limits=st.builds(Limits, st.integers(1, 5), st.integers(0, 60), st.integers(1, 120)),
)
def test_a_reply_is_the_same_in_any_company_and_under_any_limits(model_type, asked, limits):
    model, decoder = model_and_decoder(model_type)
    writer, drafts = writer_for(decoder, [Prompt(user, "Go.", max_tokens=most) for user, most in asked])
    finished = []
    while writer.unfinished:
        finished += writer.step(limits)
    assert sorted(map(id, finished)) == sorted(map(id, drafts))
    for draft in drafts:
        text = TOKENIZER.decode(draft.reply, skip_special_tokens=True)
        assert text == plain_reply(model, TOKENIZER, draft.prompt)


def test_a_finished_reply_gives_its_place_to_the_next_prompt():
    prompts = [Prompt(f"Place {number}?", "Go.", max_tokens=most) for number, most in enumerate([6, 2, 2, 2])]
    writer, _ = writer_for(model_and_decoder("smollm3")[1], prompts)
    steps = [[prompts.index(draft.prompt) for draft in writer.step(Limits(2, 999, 999))] for _ in range(6)]
    assert steps == [[], [1], [], [2], [], [0, 3]]


def test_the_cache_keeps_to_its_limit_when_the_replies_outgrow_it():
    scorer = scorer_for(tiny_model("llama"))
    steps, prompts = record_extensions(scorer), [Prompt(user, "Go.", max_tokens=20) for user in "abcdef"]
    writer, drafts = writer_for(scorer._decoder, prompts)
    while writer.unfinished:
        writer.step(Limits(replies=6, step_tokens=999, cache_tokens=120))
    assert max(held for _, held in steps) <= 120 < sum(len(draft.reply) + 12 for draft in drafts)
    assert [TOKENIZER.decode(draft.reply, skip_special_tokens=True) for draft in drafts] == [
        plain_reply(tiny_model("llama"), TOKENIZER, prompt) for prompt in prompts
    ]


def test_what_prompts_share_is_read_once_although_they_come_one_by_one():
    scorer, prompts = (
        scorer_for(tiny_model("llama")),
        sorted(numbered(12, max_tokens=1), key=lambda p: p.user),
    )
    steps = record_extensions(scorer)
    writer, drafts = writer_for(scorer._decoder, prompts)
    while writer.unfinished:
        writer.step(Limits(replies=1, step_tokens=999, cache_tokens=999))
    distinct = {d.prompt_tokens[: end + 1] for d in drafts for end in range(len(d.prompt_tokens))}
    assert sum(computed for computed, _ in steps) == len(distinct)


def test_writing_goes_on_in_smaller_steps_when_memory_runs_out():
    prompts = numbered(12, system="Rate.", max_tokens=4)
    expected = score_all(scorer_for(tiny_model("llama")), prompts)
    scorer = scorer_for(tiny_model("llama"))
    record_extensions(scorer, memory_for=150)
    assert [reply.text for reply in score_all(scorer, prompts)] == [reply.text for reply in expected]
    assert scorer.batch_tokens < 1000


def test_a_stopped_run_keeps_each_reply_that_was_finished(tiny_folder, store, monkeypatch):
    model = ModelSpec(id=str(tiny_folder))
    prompts = [Prompt(f"Place {most}?", "Go.", max_tokens=most) for most in (1, 2, 3, 40)]
    step, steps, progress = Writer.step, iter(range(4)), []

    def stop_at_the_fifth(writer, limits):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        return step(writer, limits)

    monkeypatch.setattr(Writer, "step", stop_at_the_fifth)
    with pytest.raises(KeyboardInterrupt):
        elicit(model, prompts, store, on_progress=lambda _label, done, _total: progress.append(done))
    assert progress[-3:] == [1, 2, 3]
    monkeypatch.setattr(Writer, "step", step)
    outcome = elicit(model, prompts, store)
    assert (outcome.reused, outcome.asked) == (3, 1)
