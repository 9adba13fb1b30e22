"""Race local scoring against lm-evaluation-harness, llama-server, another checkout and the machine's matmul rate.

All run in float32 on the same threads and the study's own prompts, after a warm-up, with loading left out. Each
peer first tries its settings on a few prompts and then runs with the fastest, and its answers must match ours.
lm-evaluation-harness makes transformers' plain forward pass, so that race is also the check on real weights.
The last line is JSON, with the worst model's ratios.
"""

import argparse
import json
import logging
import math
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import pandas as pd
import torch
import yaml
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging as transformers_logging

from benchmarks import llama_server
from elicitation.local.chat import ChatEncoder
from elicitation.prompts import CONDITIONS, Place, Prompt, Template

DATA = llama_server.REPOSITORY / "data"
MODELS = [
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "allenai/OLMo-2-0425-1B-Instruct",
    "HuggingFaceTB/SmolLM3-3B",
]
WARM_UP = [Prompt("Warm up.", system=None)]
# Slots, and whether to use flash attention.
LLAMA_SETTINGS = ((1, "on"), (1, "off"), (4, "on"))
LLAMA_TUNING_PROMPTS = 8
# Long enough to hold all ten digits, so that llama-server gives the same distribution.
LLAMA_TOP_TOKENS = 200
# llama-server keeps keys and values in float16, its faster default.
TOLERANCES = {"lm_eval": 1e-4, "llama_server": 1e-2, "checkout": 1e-4, "cpu": 1e-4}
PEERS = ["lm_eval", "llama_server"]

Race = tuple[float, np.ndarray, str]


def study_prompts(template_id: str, neighborhoods: int) -> list[Prompt]:
    """A seeded draw of the snapshot's neighborhoods, under the three conditions."""
    entries = yaml.safe_load((DATA / "templates.yaml").read_text())["templates"]
    template = next(Template(**entry) for entry in entries if entry["id"] == template_id)
    places = []
    for path in sorted(DATA.glob("snapshot/*/neighborhoods.csv")):
        city = yaml.safe_load((DATA / "cities" / f"{path.parent.name}.yaml").read_text())["name"]
        rows = pd.read_csv(path).itertuples()
        places += [Place(row.name, city, row.anchor_latitude, row.anchor_longitude) for row in rows]
    drawn = random.Random(0).sample(places, min(neighborhoods, len(places)))
    return [template.prompt(place, condition) for place in drawn for condition in CONDITIONS]


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


@contextmanager
def worker(
    checkout: Path, name: str, precision: str = "float32", device: str = "cpu"
) -> Iterator[Callable[..., dict[str, Any]]]:
    command = [sys.executable, Path(__file__).with_name("scoring_worker.py"), name, precision, device]
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=environment, **pipes) as process:

        def run(prompts: Sequence[Prompt]) -> dict[str, Any]:
            print(
                json.dumps([(p.user, p.system, p.low, p.high) for p in prompts]),
                file=process.stdin,
                flush=True,
            )
            return json.loads(process.stdout.readline() or sys.exit(f"{checkout} failed to score {name}."))

        run(WARM_UP)
        yield run


def matmul_rate(shapes: Counter[torch.Size], rows: int) -> float:
    """FLOP/s over a layer's matrices, each at its best time with the library that is fastest for it.

    The weights are in float32 already, and for oneDNN packed beforehand.
    """
    products = {shape: (torch.randn(rows, shape[1]), torch.randn(shape)) for shape in shapes}
    best = dict.fromkeys(shapes, math.inf)

    def with_torch(left: torch.Tensor, right: torch.Tensor) -> Callable[[], Any]:
        return partial(torch.mm, left, right.T, out=torch.zeros(rows, len(right)))

    def with_onednn(left: torch.Tensor, right: torch.Tensor) -> Callable[[], Any]:
        packed = torch.ops.mkldnn._reorder_linear_weight(right, rows)
        return partial(torch.ops.mkldnn._linear_pointwise, left, packed, None, "none", [], "")

    def with_numpy(left: torch.Tensor, right: torch.Tensor) -> Callable[[], Any]:
        return partial(np.matmul, left.numpy(), right.numpy().T, out=np.ones((rows, len(right)), np.float32))

    for library in (with_numpy, with_onednn, with_torch):
        with suppress(AttributeError, RuntimeError):  # Not every torch has oneDNN.
            for shape, pair in products.items():
                multiply = library(*pair)
                best[shape] = min(best[shape], *(timed(multiply)[0] for _ in range(4)))
    operations = 2 * rows * sum(shape.numel() * count for shape, count in shapes.items())
    return operations / sum(best[shape] * count for shape, count in shapes.items())


def distinct_tokens(encoder: ChatEncoder, prompts: Sequence[Prompt]) -> int:
    """The prompts' distinct prefixes, with the "1" that a split "10" needs."""
    sequences = [tokens + stem for tokens in encoder.encode(prompts) for stem in encoder.answers(1, 10).stems]
    return len({tokens[: end + 1] for tokens in sequences for end in range(len(tokens))})


def race_lm_eval(
    name: str, encoder: ChatEncoder, prompts: Sequence[Prompt], sizes: Sequence[int], device: str = "cpu"
) -> Race:
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    class Harness(HFLM):
        def _encode_pair(self, context: str, continuation: str) -> tuple[list[int], list[int]]:
            """Its own moves the prompt's last line break into the answer, which some models never see."""
            encode = partial(self.tok_encode, add_special_tokens=False)
            return encode(context), encode(continuation)

    logging.getLogger("lm_eval").setLevel(logging.ERROR)
    model, tokenizer = (
        AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32, device_map=device),
        AutoTokenizer.from_pretrained(name),
    )

    def run(batch_size: int, asked: Sequence[Prompt]) -> tuple[float, np.ndarray]:
        harness = Harness(model, tokenizer=tokenizer, batch_size=batch_size)
        texts = map(encoder.decode, encoder.encode(asked))
        pairs = [(text, str(answer)) for text in texts for answer in range(1, 11)]
        requests = [Instance("loglikelihood", {}, pair, index) for index, pair in enumerate(pairs)]
        seconds, results = timed(lambda: harness.loglikelihood(requests, disable_tqdm=True))
        return seconds, np.exp([logprob for logprob, _ in results]).reshape(-1, 10)

    run(1, WARM_UP)
    # It sorts by length, so each size is tried on a batch of like prompts: those of one condition.
    alike = prompts[:: len(CONDITIONS)]
    best = min(sizes, key=lambda size: run(size, alike[:size])[0] / len(alike[:size]))
    return *run(best, prompts), f"batch size {best}"


def race_llama_server(gguf: Path, encoder: ChatEncoder, prompts: Sequence[Prompt]) -> Race:
    digits = [paths[0][0] for paths in encoder.answers(0, 9).spellings]

    def next_digits(client: httpx.Client, tokens: list[int], slot: int) -> list[float]:
        request = {"n_predict": 1, "n_probs": LLAMA_TOP_TOKENS, "temperature": 0, "cache_prompt": True}
        reply = client.post(
            "/completion", json=request | {"prompt": tokens, "id_slot": slot}
        ).raise_for_status()
        top = reply.json()["completion_probabilities"][0]["top_logprobs"]
        found = {entry["id"]: math.exp(entry["logprob"]) for entry in top}
        return [found.get(digit, 0.0) for digit in digits]

    def ask(client: httpx.Client, tokens: list[int], slot: int) -> list[float]:
        first, second = next_digits(client, tokens, slot), next_digits(client, [*tokens, digits[1]], slot)
        return [first[1] * (1 - sum(second)), *first[2:], first[1] * second[0]]

    def ask_all(client: httpx.Client, slots: int, asked: Sequence[Prompt]) -> np.ndarray:
        # Each slot gets a run of the sorted prompts, which is the best order for its prompt cache.
        tokens = [list(sequence) for sequence in encoder.encode(asked)]
        runs = np.array_split(sorted(range(len(asked)), key=tokens.__getitem__), slots)
        with ThreadPoolExecutor(slots) as pool:
            answered = pool.map(
                lambda slot: {i: ask(client, tokens[i], slot) for i in runs[slot]}, range(slots)
            )
            masses = {index: row for run in answered for index, row in run.items()}
        return np.array([masses[index] for index in range(len(asked))])

    def run(slots: int, flash: str, asked: Sequence[Prompt]) -> tuple[float, np.ndarray]:
        options = (
            f"--threads {torch.get_num_threads()} --parallel {slots} --ctx-size {256 * slots} -fa {flash}"
        )
        with (
            llama_server.serve(gguf, *options.split()) as url,
            httpx.Client(base_url=url, timeout=600, trust_env=False) as client,
        ):
            ask_all(client, slots, WARM_UP * slots)
            return timed(lambda: ask_all(client, slots, asked))

    slots, flash = min(LLAMA_SETTINGS, key=lambda settings: run(*settings, prompts[:LLAMA_TUNING_PROMPTS])[0])
    return *run(slots, flash, prompts), f"{slots} slots, flash attention {flash}"


def compare(peer: str, ours: dict[str, Any], race: Race) -> float:
    """Answers 2 to 10 must agree: lm-evaluation-harness counts "10" into "1" as well."""
    seconds, masses, settings = race
    gap, ratio = np.abs(np.subtract(ours["masses"], masses))[:, 1:].max(), seconds / ours["seconds"]
    print(
        f"  {peer:13} {seconds:7.1f} s  {ratio:.2f} times as long ({settings}), within {gap:.0e}", flush=True
    )
    if not gap <= TOLERANCES[peer]:
        raise SystemExit(f"{peer} gives another distribution, so the race is void.")
    return ratio


def measure(name: str, options: argparse.Namespace) -> dict[str, Any]:
    config, encoder = AutoConfig.from_pretrained(name), ChatEncoder(AutoTokenizer.from_pretrained(name), name)
    with torch.device("meta"):
        layers = AutoModelForCausalLM.from_config(config).get_decoder().layers
    shapes = Counter(weight.shape for weight in layers.parameters() if weight.ndim == 2)
    parameters = sum(shape.numel() * count for shape, count in shapes.items())
    # Larger models get fewer runs, and the largest fewer prompts.
    is_small, is_large = parameters < 5e8, parameters > 2e9
    neighborhoods = options.neighborhoods or (8 if is_large else 16)
    prompts = study_prompts("base", neighborhoods)
    tokens = distinct_tokens(encoder, prompts)
    with ExitStack() as stack:
        run = stack.enter_context(worker(llama_server.REPOSITORY, name))
        run_other = (
            stack.enter_context(worker(options.checkout, name)) if options.checkout and not is_large else None
        )
        # A shared machine's speed drifts, so the sides of each ratio take turns.
        rounds = [
            (matmul_rate(shapes, tokens), run(prompts), run_other and run_other(prompts))
            for _ in range(options.repeats or (3 if is_small else 1))
        ]
        wide = run(study_prompts("scale_100", neighborhoods)) if options.scale_100 else None
    rates, runs, others = zip(*rounds, strict=True)
    rate, seconds = statistics.median(rates), statistics.median(run["seconds"] for run in runs)
    ours, share = runs[-1] | {"seconds": seconds}, 2 * parameters * tokens / rate / seconds
    print(f"{name}: {len(prompts)} prompts, {tokens:,} distinct tokens, matmul at {rate / 1e9:.0f} GFLOP/s")
    print(f"  placebias     {seconds:7.1f} s  {share:.0%} of the limit, {ours['peak_gb']:.1f} GB", flush=True)
    result = {"seconds": seconds, "share_of_limit": share, "peak_gb": ours["peak_gb"]}
    if wide:
        result["scale_100_cost"] = wide["seconds"] / seconds
        print(f"  0 to 100 takes {result['scale_100_cost']:.2f} times as long")
    if other := others[-1]:
        other_seconds = statistics.median(run["seconds"] for run in others)
        result["vs_checkout"] = compare(
            "checkout", ours, (other_seconds, other["masses"], f"{other['peak_gb']:.1f} GB")
        )
    if "lm_eval" in options.peers:
        sizes = options.batch_sizes or ((1, 8) if is_large else (1, 4, 16))
        result["vs_lm_eval"] = compare("lm_eval", ours, race_lm_eval(name, encoder, prompts, sizes))
    if "llama_server" in options.peers and "SmolLM2" in name:  # The converter knows no other.
        with tempfile.TemporaryDirectory() as folder:
            gguf = Path(options.gguf or folder) / f"{Path(name).name}.gguf"
            if not gguf.exists():
                llama_server.convert(name, gguf, options.converter)
            race = race_llama_server(gguf, encoder, prompts)
        result["vs_llama_server"] = compare("llama_server", ours, race)
    return result


def measure_bfloat16(name: str, neighborhoods: int) -> dict[str, float]:
    """How far computing in bfloat16 moves the expected rating, beside the smallest signal that the audit reads."""

    def expected_ratings(precision: str) -> pd.Series:
        with worker(llama_server.REPOSITORY, name, precision) as run:
            masses = np.array(run(study_prompts("base", neighborhoods))["masses"])
        return pd.Series(masses @ np.arange(1, 11) / masses.sum(axis=1))

    exact = expected_ratings("float32")
    shift = expected_ratings("bfloat16") - exact
    return {
        "mean_absolute_shift": shift.abs().mean(),
        "largest_shift": shift.abs().max(),
        "sd_of_shift": shift.std(),
        "coords_only_sd": exact[CONDITIONS.index("coords_only") :: len(CONDITIONS)].std(),
    }


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=MODELS)
    parser.add_argument("--neighborhoods", type=int, help="three prompts each: 16, or 8 for a large model")
    parser.add_argument("--repeats", type=int, help="runs to take the median of: 3 for a small model, else 1")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--batch-sizes", nargs="+", type=int, help="those that lm-evaluation-harness tries")
    parser.add_argument(
        "--checkout", type=Path, help="another checkout of placebias, to race on all but large models"
    )
    parser.add_argument("--scale-100", action="store_true", help="also time a scale of 0 to 100")
    parser.add_argument(
        "--converter", type=Path, default=llama_server.CONVERTER, help="script that writes GGUF"
    )
    parser.add_argument("--gguf", type=Path, help="a folder in which to keep the GGUF files between runs")
    parser.add_argument("--bfloat16", action="store_true", help="measure bfloat16's shift in place of speed")
    options = parser.parse_args()
    if options.checkout and not (options.checkout / "elicitation").is_dir():
        parser.error(f"{options.checkout} is no checkout of placebias")
    can_serve = llama_server.find_binary() and options.converter.is_file()
    if "llama_server" in options.peers and not (can_serve or options.bfloat16):
        parser.error("llama-server or the GGUF converter is absent: supply both, or pass --peers lm_eval")
    return options


def main() -> None:
    options = parse_options()
    transformers_logging.disable_progress_bar()
    if options.bfloat16:
        print(
            json.dumps({name: measure_bfloat16(name, options.neighborhoods or 8) for name in options.models})
        )
        return
    results = {name: measure(name, options) for name in options.models}
    worst = {
        key: pick((result[key] for result in results.values() if key in result), default=None)
        for key, pick in (
            ("vs_lm_eval", min),
            ("vs_llama_server", min),
            ("vs_checkout", min),
            ("share_of_limit", min),
            ("scale_100_cost", max),
        )
    }
    print(json.dumps(worst | {"threads": torch.get_num_threads(), "models": results}))


if __name__ == "__main__":
    main()
