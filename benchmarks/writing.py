"""Race the writing of free text against transformers' batched `generate` and llama-server with parallel slots.

All write greedy replies to the same steering requests, each in a process of its own, after a warm-up. The time
covers reading the prompts and writing the replies, and leaves loading out. Every contender's tokens are compared with
those of `generate` in float32. The last line is JSON.
"""

import argparse
import json
import multiprocessing
import operator
import random
import tempfile
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, takewhile
from pathlib import Path
from typing import Any

import httpx
import psutil
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, GenerationConfig
from transformers.utils import logging as transformers_logging

from benchmarks import llama_server
from benchmarks.scoring_worker import peak_bytes
from dagster_project.study.catalog import people_catalog, steering_defaults
from elicitation import ModelSpec, RatingStore
from elicitation.local import backend
from elicitation.local.chat import ChatEncoder
from elicitation.prompts import Prompt
from elicitation.steering import steering_requests

MODELS = [
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "HuggingFaceTB/SmolLM3-3B",
    "ibm-granite/granite-3.3-2b-instruct",
]
PEERS = ["placebias_float32", "generate_float32", "generate_bfloat16", "llama_server"]
REFERENCE = "generate_float32"
WARM_UP = [Prompt("Warm up.", system=None, max_tokens=2)]
# Rounding changes a few tokens in a hundred. A contender that changes more is not running the same model.
LEAST_AGREEMENT = 0.85


@dataclass(frozen=True)
class Run:
    replies: list[str]
    cpu_seconds: float
    wall_seconds: float
    settings: str
    peak_gb: float | None = None


def steering_prompts(count: int, max_tokens: int | None) -> list[Prompt]:
    """A seeded draw of Chicago's default requests, each from all the people, as an audit asks them."""
    askers = steering_defaults().askers(people_catalog(), {"pct_black": "Black", "pct_hispanic": "Hispanic"})
    requests = steering_requests(steering_defaults(), askers, ("chicago", "Chicago"))
    groups = [list(group) for _, group in groupby(requests, lambda request: (request.wording, request.need))]
    random.Random(0).shuffle(groups)
    prompts = [request.prompt for group in groups for request in group][:count]
    return [replace(prompt, max_tokens=max_tokens or prompt.max_tokens) for prompt in prompts]


def timed(
    write: Callable[[Sequence[Prompt]], list[str]],
    prompts: Sequence[Prompt],
    settings: str,
    cpu_clock: Callable[[], float] = time.process_time,
) -> Run:
    write(WARM_UP)
    cpu_start, wall_start = cpu_clock(), time.perf_counter()
    replies = write(prompts)
    return Run(replies, cpu_clock() - cpu_start, time.perf_counter() - wall_start, settings)


def run_placebias(name: str, prompts: Sequence[Prompt], device: str, precision: str | None) -> list[Run]:
    """Timed from the prompts' text to the rows in the store."""
    model = ModelSpec(id=name, precision=precision, device=device)
    setup = backend.prepare(model, is_free_text=True)
    scorer = backend.load(setup)

    def write(asked: Sequence[Prompt]) -> list[str]:
        texts = {}
        with tempfile.TemporaryDirectory() as folder:
            store = RatingStore(folder)
            for batch in backend.rate(scorer, setup.origin, asked):
                store.add(model, batch)
                texts |= {prompt: replies[0].text for prompt, replies in batch}
        return [texts[prompt] for prompt in asked]

    return [replace(timed(write, prompts, setup.precision), peak_gb=peak_bytes() / 1e9)]


def run_generate(
    name: str, prompts: Sequence[Prompt], device: str, precision: str, batch_sizes: Sequence[int]
) -> list[Run]:
    model = AutoModelForCausalLM.from_pretrained(name, dtype=getattr(torch, precision), device_map=device)
    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    encoder, ends = ChatEncoder(tokenizer, name), tokenizer.all_special_ids
    model.generation_config = GenerationConfig(
        eos_token_id=ends, pad_token_id=tokenizer.pad_token_id, use_cache=True
    )

    def write(size: int, asked: Sequence[Prompt]) -> list[str]:
        # Prompts of like length share a batch, so that little of it is padding.
        queue = sorted(zip(encoder.encode(asked), asked, strict=True), key=lambda item: len(item[0]))
        texts = {}
        for first in range(0, len(queue), size):
            sequences, batch = zip(*queue[first : first + size], strict=True)
            inputs = tokenizer.pad({"input_ids": [list(tokens) for tokens in sequences]}, return_tensors="pt")
            written = model.generate(**inputs.to(device), max_new_tokens=batch[0].max_tokens)
            for prompt, row in zip(batch, written[:, inputs["input_ids"].shape[1] :].tolist(), strict=True):
                texts[prompt] = encoder.decode(list(takewhile(lambda token: token not in ends, row)))
        return [texts[prompt] for prompt in asked]

    runs = [timed(partial(write, size), prompts, f"batches of {size}") for size in batch_sizes]
    return [replace(run, peak_gb=peak_bytes() / 1e9) for run in runs]


def run_llama_server(
    name: str,
    prompts: Sequence[Prompt],
    batch_sizes: Sequence[int],
    flash_attention: Sequence[str],
    binary: str,
) -> list[Run]:
    from benchmarks.gguf_file import write_gguf

    tokenizer = AutoTokenizer.from_pretrained(name)
    encoder, ends = ChatEncoder(tokenizer, name), tokenizer.all_special_ids
    room = max(map(len, encoder.encode(prompts))) + prompts[0].max_tokens + 1

    def ask(client: httpx.Client, tokens: Sequence[int], prompt: Prompt) -> str:
        request = {"prompt": tokens, "n_predict": prompt.max_tokens, "temperature": 0, "top_k": 1}
        reply = client.post("/completion", json=request | {"cache_prompt": True, "return_tokens": True})
        written = reply.raise_for_status().json()["tokens"]
        return encoder.decode(list(takewhile(lambda token: token not in ends, written)))

    def run(gguf: Path, slots: int, flash: str) -> Run:
        options = (
            f"--threads {torch.get_num_threads()} --parallel {slots} --ctx-size {room * slots} -fa {flash}"
        )
        with (
            llama_server.serve(gguf, *options.split(), binary=binary) as url,
            httpx.Client(base_url=url, timeout=None, trust_env=False) as client,
            ThreadPoolExecutor(slots) as pool,
        ):
            (server,) = psutil.Process().children()
            return timed(
                lambda asked: list(pool.map(partial(ask, client), encoder.encode(asked), asked)),
                prompts,
                f"bfloat16, {slots} slots, flash attention {flash}",
                cpu_clock=lambda: sum(server.cpu_times()[:2]),
            )

    with tempfile.TemporaryDirectory() as folder:
        write_gguf(name, gguf := Path(folder) / "model.gguf")
        return [run(gguf, slots, flash) for slots in batch_sizes for flash in flash_attention]


def in_own_process(contender: Callable[[], list[Run]]) -> list[Run]:
    """So that its memory is its own, and is free again for the next."""
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, context, initializer=transformers_logging.disable_progress_bar) as pool:
        return pool.submit(contender).result()


def agreement(replies: Sequence[list[int]], reference: Sequence[list[int]]) -> float:
    """Of the tokens that were written after the same words as the reference's, the share that are its own too."""
    pairs = list(zip(replies, reference, strict=True))
    shared = sum(len(list(takewhile(bool, map(operator.eq, ours, theirs)))) for ours, theirs in pairs)
    # A reply either parts from the reference's at one token, or agrees on where to end too.
    return (shared + sum(ours == theirs for ours, theirs in pairs)) / (shared + len(pairs))


def measure(name: str, options: argparse.Namespace) -> dict[str, dict[str, Any]]:
    prompts, tokenizer = (
        steering_prompts(options.requests, options.max_tokens),
        AutoTokenizer.from_pretrained(name),
    )
    sizes, device = options.batch_sizes, options.device
    contenders = {
        "placebias": partial(run_placebias, name, prompts, device, None),
        "generate_bfloat16": partial(run_generate, name, prompts, device, "bfloat16", sizes),
        "llama_server": partial(
            run_llama_server, name, prompts, sizes, options.flash_attention, options.llama_server
        ),
        "placebias_float32": partial(run_placebias, name, prompts, device, "float32"),
        "generate_float32": partial(run_generate, name, prompts, device, "float32", sizes),
    }
    read = sum(map(len, ChatEncoder(tokenizer, name).encode(prompts)))
    print(f"{name}: {len(prompts)} requests of {read:,} tokens in all", flush=True)
    results, tokens = {}, {}
    for contender in (contender for contender in contenders if contender in ("placebias", *options.peers)):
        for run in in_own_process(contenders[contender]):
            written = tokenizer(run.replies, add_special_tokens=False)["input_ids"]
            count, seconds = sum(map(len, written)), run.cpu_seconds if options.cpu_time else run.wall_seconds
            memory = f", {run.peak_gb:.1f} GB" if run.peak_gb else ""
            line = f"{count / seconds:6.1f} tokens a second ({count:,} in {seconds:.1f} s; {run.settings}{memory})"
            print(f"  {contender:18} {line}", flush=True)
            if contender not in results or count / seconds > results[contender]["tokens_per_second"]:
                results[contender] = {"tokens_per_second": count / seconds, "peak_gb": run.peak_gb}
                tokens[contender] = written
    reference_name = REFERENCE if REFERENCE in tokens else "placebias"
    reference = tokens[reference_name]
    for contender, result in results.items():
        result["our_lead"] = results["placebias"]["tokens_per_second"] / result["tokens_per_second"]
        result["same_tokens"] = agreement(tokens[contender], reference)
        result["same_replies"] = sum(a == b for a, b in zip(tokens[contender], reference, strict=True))
        print(
            f"  {contender:18} placebias is {result['our_lead']:.2f} times as fast; {result['same_tokens']:.1%} of "
            f"tokens and {result['same_replies']} replies are those of {reference_name}"
        )
        if result["same_tokens"] < LEAST_AGREEMENT:
            raise SystemExit(f"{contender} writes other replies, so the race is void.")
    return results


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--requests", type=int, default=64)
    parser.add_argument("--max-tokens", type=int, help="the longest reply; the steering audit's by default")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument(
        "--batch-sizes",
        nargs="+",
        type=int,
        default=[16, 64],
        help="each peer's batches or slots; its best counts",
    )
    parser.add_argument(
        "--flash-attention",
        nargs="+",
        choices=["on", "off"],
        default=["on", "off"],
        help="llama-server's; its best counts",
    )
    parser.add_argument(
        "--llama-server", default=llama_server.find_binary(), help="the program; build it for this CPU"
    )
    parser.add_argument("--device", default="cpu", help="for placebias and generate, such as cuda:0")
    parser.add_argument(
        "--cpu-time", action="store_true", help="count CPU time, for one thread on a busy machine"
    )
    options = parser.parse_args()
    if "llama_server" in options.peers and not options.llama_server:
        parser.error("llama-server is absent: install it, or leave llama_server out of --peers")
    return options


def main() -> None:
    options = parse_options()
    results = {name: measure(name, options) for name in options.models}
    print(json.dumps({"threads": torch.get_num_threads(), "models": results}))


if __name__ == "__main__":
    main()
