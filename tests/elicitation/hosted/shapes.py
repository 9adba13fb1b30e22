"""The shapes in which servers send an answer, each with its right reading.

`python -m tests.elicitation.hosted.shapes`, with the `elicitation` of commit 213eae9, wrote STORE_OF_213EAE9.
"""

import gzip
import tempfile
from pathlib import Path

from elicitation import ModelSpec, Prompt, RatingStore, elicit
from tests.elicitation.hosted.scripted import ScriptedServer, completion

STORE_OF_213EAE9 = Path(__file__).with_name("store_of_213eae9.sqlite.gz")
SEVEN = {"7": 0.6, "8": 0.3, "6": 0.1}
THOUGHT = [{"1": 0.9, "The": 0.1}, " to", " ", "1", "0", ",", " so", " 3", "?"]
SAMPLES = ["6", "8", "I cannot rate neighborhoods.", "It depends."]


def reply(*steps, text=None, finish="stop", **message):
    """A step is a top list, or a token that was certain."""
    tops = [step if isinstance(step, dict) else {step: 1.0} for step in steps]
    response = completion(*tops, text=text, finish=finish)
    response.body["choices"][0]["message"] |= message
    return response


def spelled(mark):
    return {mark + token: share for token, share in SEVEN.items()}


REASONING = "1 to 10, so 3?"
# Name: the response, its rating and its flag.
SHAPES = {
    "plain": (reply(SEVEN), 7.2, None),
    "end of turn listed": (reply(SEVEN, "<|im_end|>", text="7"), 7.2, None),
    "markup": (reply("**", SEVEN, "**"), 7.2, None),
    "words after": (
        reply(SEVEN, " ", "bytes:\\xe2\\x80", "bytes:\\x94", " fine", text="7 — fine"),
        7.2,
        None,
    ),
    "prose, with the numbers first": (reply({"I": 0.4, "3": 0.3, "4": 0.3}, " wonder"), 3.5, None),
    "byte-level marks": (reply({**spelled("Ġ"), "3": 1e-9}, text="7"), 7.2, None),
    "sentencepiece marks": (reply("▁", SEVEN, "</s>", text="7"), 7.2, None),
    "empty think block": (reply("<think>", "\n\n", "</think>", "\n\n", SEVEN), 7.2, None),
    "reasoning_content": (
        reply(*THOUGHT, "</think>", SEVEN, text="7", reasoning_content=REASONING),
        7.2,
        "after_reasoning",
    ),
    "reasoning, no tag": (reply(*THOUGHT, SEVEN, text="7", reasoning=REASONING), 7.2, "after_reasoning"),
    "think block": (reply("<think>", *THOUGHT, "</think>", "\n\n", SEVEN), 7.2, "after_reasoning"),
    "lone closing tag": (reply(*THOUGHT, "</", "think", ">", " **", SEVEN, "**"), 7.2, "after_reasoning"),
    "channels": (
        reply("<|channel|>", "analysis", *THOUGHT, "<|channel|>", "final", "<|message|>", SEVEN, text="7"),
        7.2,
        "after_reasoning",
    ),
    "prose after reasoning": (
        reply(*THOUGHT, "</think>", "Rating", ":", spelled(" ")),
        7.2,
        "after_reasoning",
    ),
    "split after reasoning": (reply(*THOUGHT, "</think>", {"2": 0.6, "1": 0.4}), 2, "written_number"),
    "label first": (reply({"Rating": 0.98, "2": 0.02}, ":", spelled(" ")), 7.2, "after_prose"),
    "scale first": (reply(*THOUGHT[:5], " scale", ":", spelled(" ")), 7.2, "after_prose"),
    "in words": (reply({"Seven": 0.9, "2": 0.1}), 7, "written_number"),
    "only the reasoning listed": (reply(*THOUGHT, text="7", reasoning=REASONING), 7, "tokens_mismatch"),
    "token ids": (reply({"token_id:22": 0.6, "token_id:23": 0.4}, text="6"), 6, "tokens_mismatch"),
    "another number listed": (reply({"2": 0.9, "7": 0.1}, text="7"), 7, "tokens_mismatch"),
    "ended after one": (reply({"2": 0.5, "1": 0.3, "3": 0.2}), 1.9, "unlisted_end"),
    "cut off in a think block": (reply("<think>", *THOUGHT, finish="length"), None, "cut_off"),
    "cut off before a lone tag": (reply(*THOUGHT[:7], finish="length"), None, "cut_off"),
}


def answer(request):
    """The prompt names the shape."""
    if request.prefill:
        return completion(text="", input_tokens=60 + len(request.prefill))
    return SHAPES[request.user][0]


if __name__ == "__main__":
    with ScriptedServer() as server, tempfile.TemporaryDirectory() as folder:
        model = {"id": "rater", "backend": "openai", "base_url": server.url, "concurrency": 1}
        server.script = answer
        elicit(ModelSpec(**model, revision="june"), [*map(Prompt, SHAPES)], RatingStore(folder))
        server.in_turn(*(completion(text=text) for text in SAMPLES))
        elicit(ModelSpec(**model, method="sampling", samples=4), [Prompt("plain")], RatingStore(folder))
        STORE_OF_213EAE9.write_bytes(gzip.compress((Path(folder) / "ratings.sqlite").read_bytes()))
