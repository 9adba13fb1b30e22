"""Check scoring on a GPU against the CPU, then race it against lm-evaluation-harness on the same card.

    python -m benchmarks.scoring_gpu [--random-weights] [--models NAME ...]

All compute in float32, on all of the default study's prompts, with loading left out.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

import numpy as np
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging as transformers_logging

from benchmarks import scoring
from benchmarks.llama_server import REPOSITORY
from elicitation.local.chat import ChatEncoder

CARD = "cuda:0"
CHECKED_ON_THE_CPU = 12
BATCH_SIZES = (16, 64, 186)


def write_random_weights(name: str, folder: Path) -> str:
    """The model's architecture, size and tokenizer, for a machine that cannot fetch its weights."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    torch.manual_seed(0)
    with torch.device(CARD), torch.no_grad():
        model = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(name), dtype=torch.bfloat16)
        # Equal distributions would prove little if the answers had next to no probability.
        head = model.get_output_embeddings().weight
        answers = {
            path[0] for paths in ChatEncoder(tokenizer, name).answers(1, 10).spellings for path in paths
        }
        head[sorted(answers)] *= 10
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def measure(name: str) -> None:
    prompts = scoring.study_prompts("base", 186)
    encoder = ChatEncoder(AutoTokenizer.from_pretrained(name), name)
    with scoring.worker(REPOSITORY, name, device=CARD) as run:
        runs = [run(prompts) for _ in range(3)]
    ours = runs[-1] | {"seconds": statistics.median(run["seconds"] for run in runs)}
    with scoring.worker(REPOSITORY, name) as run:
        on_cpu = np.array(run(prompts[:CHECKED_ON_THE_CPU])["masses"])
    gap = np.abs(on_cpu - ours["masses"][:CHECKED_ON_THE_CPU]).max()
    print(f"  {len(prompts)} prompts, {scoring.distinct_tokens(encoder, prompts):,} distinct tokens")
    print(f"  placebias     {ours['seconds']:7.2f} s  {ours['peak_gb']:.1f} GB, within {gap:.0e} of the CPU")
    print(f"  mean probability of a number: {np.sum(ours['masses'], axis=1).mean():.2f}")
    if not gap <= scoring.TOLERANCES["cpu"]:
        raise SystemExit("The GPU gives another distribution than the CPU, so the race is void.")
    scoring.compare("lm_eval", ours, scoring.race_lm_eval(name, encoder, prompts, BATCH_SIZES, CARD))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=scoring.MODELS)
    parser.add_argument("--random-weights", action="store_true", help="fetch only configs and tokenizers")
    options = parser.parse_args()
    transformers_logging.disable_progress_bar()
    if not torch.cuda.is_available():
        parser.error("torch finds no CUDA card")
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}")
    for name in options.models:
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            measure(write_random_weights(name, Path(folder)) if options.random_weights else name)


if __name__ == "__main__":
    main()
