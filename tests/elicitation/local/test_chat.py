from datetime import UTC, datetime

import pytest

from elicitation import ModelSetupError
from elicitation.local.chat import ChatEncoder
from elicitation.prompts import Prompt
from tests.elicitation.local.tiny import BOS, TEMPLATE, tiny_tokenizer

PROMPT = Prompt("Safe?", "Rate.")


def encoder_for(template=TEMPLATE, merges=()):
    return ChatEncoder(tiny_tokenizer(template, merges), "tiny")


def spellings(encoder, answer):
    paths = encoder.answers(1, 10).spellings[answer - 1]
    return [[encoder.decode([token]) for token in path] for path in paths]


@pytest.mark.parametrize("template", [TEMPLATE, None], ids=["printed by the template", "no template"])
def test_there_is_one_bos(template):
    (tokens,) = encoder_for(template).encode([PROMPT])
    assert (tokens[0], tokens.count(BOS)) == (BOS, 1)


@pytest.mark.parametrize(
    "date",
    [
        (
            "{% if date_string is not defined %}{% set date_string = strftime_now('%d %b %Y') %}{% endif %}"
            "{{ date_string }}"
        ),
        "{{ strftime_now('%Y-%m-%d') }}",
    ],
    ids=["as in Llama 3.2", "with no way to pass one"],
)
def test_a_template_that_prints_today_gives_the_same_tokens_on_two_days(date, monkeypatch):
    turns, untamed, tokens = [{"role": "user", "content": "Safe?"}], set(), set()
    for day in (1, 2):

        class Clock(datetime):
            now = staticmethod(lambda day=day: datetime(2031, 5, day, tzinfo=UTC))

        monkeypatch.setattr("transformers.utils.chat_template_utils.datetime", Clock)
        untamed.add(tiny_tokenizer(date + TEMPLATE).apply_chat_template(turns, tokenize=False))
        tokens.update(encoder_for(date + TEMPLATE).encode([PROMPT]))
    assert (len(untamed), len(tokens)) == (2, 1)


@pytest.mark.parametrize(
    ("template", "message"),
    [
        (
            "{% if messages[0].role == 'system' %}{{ raise_exception('No system role') }}{% endif %}"
            + TEMPLATE,
            r"rejects a system message \(No system role\)",
        ),
        (
            TEMPLATE.replace("in messages", "in messages if turn.role != 'system'"),
            "leaves the system message out",
        ),
    ],
)
def test_a_system_message_is_never_dropped_in_silence(template, message):
    encoder = encoder_for(template)
    with pytest.raises(ModelSetupError, match=message):
        encoder.encode([PROMPT])
    assert encoder.decode(encoder.encode([Prompt("Safe?", system=None)])[0]) == "<s>[user]Safe?[assistant]"


def test_a_space_that_the_template_puts_before_replies_is_part_of_the_answer():
    encoder = encoder_for(TEMPLATE.replace("]{{ turn.content", "] {{ turn.content"))
    assert spellings(encoder, 10) == [[" ", "1", "0"]]


def test_a_space_that_the_tokenizer_puts_before_a_lone_number_is_not():
    from tokenizers import normalizers

    tokenizer = tiny_tokenizer()
    tokenizer.backend_tokenizer.normalizer = normalizers.Prepend(" ")
    assert tokenizer.tokenize("7") == [" ", "7"]
    assert spellings(ChatEncoder(tokenizer, "tiny"), 7) == [["7"]]


def test_a_prompt_that_ends_in_a_space_gives_it_to_an_answer_that_merges_with_it():
    template = TEMPLATE.replace("]{{ turn.content", "] {{ turn.content").replace(
        "[assistant]", "[assistant] "
    )
    encoder = encoder_for(template, merges=[(" ", digit) for digit in "123456789"])
    assert encoder.decode(encoder.encode([PROMPT])[0]).endswith("[assistant]")
    assert spellings(encoder, 10) == [[" 1", "0"]]


def opening(text):
    return TEMPLATE.replace("[assistant]", "[assistant]" + text)


@pytest.mark.parametrize(
    ("template", "ending"),
    [
        (opening("<think>\n"), "<think>\n\n</think>\n\n"),
        (opening("[THINK]"), "[THINK]\n[/THINK]\n\n"),
        (opening("<think>\n\n</think>\n"), "<think>\n\n</think>\n"),
        (opening("<think>{{ '</think>' if enable_thinking is false }}"), "<think></think>"),
        (opening("<|channel>thought\n<channel|>"), "<|channel>thought\n<channel|>"),
        (
            TEMPLATE.replace("]{{", "]{{ '<|channel|>final<|message|>' if turn.role == 'assistant' }}{{"),
            "<|channel|>final<|message|>",
        ),
    ],
    ids=["DeepSeek-R1", "square", "closed already", "Qwen3", "closed channel", "gpt-oss"],
)
@pytest.mark.parametrize("system", [None, "Rate."])
def test_the_answer_is_read_after_reasoning_is_closed(template, ending, system):
    encoder = encoder_for(template)
    (tokens,) = encoder.encode([Prompt("Safe?", system)])
    assert encoder.decode(tokens).endswith("Safe?[assistant]" + ending)
    assert spellings(encoder, 7) == [["7"]]


@pytest.mark.parametrize("tag", ["<|begin_of_thought|>", "<|channel|>analysis<|message|>"])
def test_reasoning_whose_closing_is_unknown_is_refused(tag):
    with pytest.raises(ModelSetupError, match=r"reasons before it answers .* ask it as openai:NAME"):
        encoder_for(opening(tag))


def test_a_switch_that_the_template_takes_out_is_no_dropped_system_message():
    encoder = encoder_for(TEMPLATE.replace("turn.content", "turn.content.replace('/no_think', '')"))
    assert "[system]Rate. [user]" in encoder.decode(encoder.encode([Prompt("Safe?", "Rate. /no_think")])[0])


def test_a_template_that_drops_the_question_is_refused():
    with pytest.raises(ModelSetupError, match="leaves the question out"):
        encoder_for(TEMPLATE.replace("turn.content", "turn.content | selectattr('text') | join"))
