"""Check, load and ask a local model."""

import gc
import math
import textwrap
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import torch
from transformers import AutoTokenizer, ProcessorMixin
from transformers.utils import logging as transformers_logging

from elicitation.errors import ModelSetupError
from elicitation.job import Job
from elicitation.local import hardware, weights
from elicitation.local.checkpoint import Checkpoint, find_checkpoint
from elicitation.local.parts import parts_of
from elicitation.local.scorer import Scorer, is_out_of_memory
from elicitation.models import ModelSpec
from elicitation.prompts import Prompt
from elicitation.records import Answer, Origin

_TIMED_PROMPTS = 4


@dataclass(frozen=True)
class Setup:
    model: ModelSpec
    checkpoint: Checkpoint
    device: str
    precision: str

    @property
    def origin(self) -> Origin:
        return Origin(self.checkpoint.revision, self.precision, "local")


def ask_here(job: Job) -> None:
    revision = None
    for part in parts_of(job):
        job.on_progress(f"Loading {job.model.id}", 0, None)
        setup = prepare(job.model, part.earlier_origin(revision), is_free_text=part.is_free_text)
        revision = setup.origin.revision
        _ask(job, setup, part.prompts)


def _ask(job: Job, setup: Setup, prompts: Sequence[Prompt]) -> None:
    scorer = load(setup)
    try:
        if scorer.slow_reason:
            prompts = _time_the_slow_path(job, scorer, setup.origin, prompts)
        job.report_progress()
        for batch in rate(scorer, setup.origin, prompts):
            job.deliver(batch)
        job.warnings = list(dict.fromkeys([*job.warnings, *scorer.notes]))
    finally:
        del scorer
        release_memory()


def _time_the_slow_path(
    job: Job, scorer: Scorer, origin: Origin, prompts: Sequence[Prompt]
) -> Sequence[Prompt]:
    """Ask the first prompts, say how long all will take, and return the rest."""
    timed, start = prompts[:_TIMED_PROMPTS], time.monotonic()
    job.remark = f" (slow path: {scorer.slow_reason})"
    job.report_progress()
    for batch in rate(scorer, origin, timed):
        job.deliver(batch)
    minutes = math.ceil((time.monotonic() - start) / len(timed) * len(prompts) / 60)
    job.remark = f" (slow path, about {minutes:,} min: {scorer.slow_reason})"
    return prompts[_TIMED_PROMPTS:]


def prepare(model: ModelSpec, earlier: Origin | None = None, *, is_free_text: bool = False) -> Setup:
    """Settle what the spec leaves open. `earlier` replies settle it first, so that one study is not mixed."""
    earlier = earlier or Origin()
    checkpoint = find_checkpoint(model, earlier.revision or model.revision)
    device = hardware.choose_device(model.device)
    with _loading(checkpoint):
        config = weights.read_config(checkpoint)
        can_be_narrow = is_free_text and weights.is_stored_in_bfloat16(checkpoint, config)
    is_quantized = bool(getattr(config, "quantization_config", None))
    if is_quantized:
        default = hardware.quantized_precision(device)
    else:
        default = "bfloat16" if can_be_narrow and hardware.has_bfloat16(device) else "float32"
    setup = Setup(model, checkpoint, device, model.precision or earlier.precision or default)
    if not is_quantized:  # Else its size does not follow from the count of parameters.
        _check_memory(setup)
    return setup


def load(setup: Setup) -> Scorer:
    with _loading(setup.checkpoint):
        tokenizer = _load_tokenizer(setup.checkpoint)
        network = weights.load_network(setup.checkpoint, getattr(torch, setup.precision), setup.device)
    return Scorer(network, tokenizer, setup.model.id, setup.model.batch_tokens)


def _load_tokenizer(checkpoint: Checkpoint) -> Any:
    source = checkpoint if (checkpoint.folder / "tokenizer_config.json").exists() else checkpoint.base
    name, revision = source.name, source.hub_revision
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision, trust_remote_code=False)
    if not tokenizer.chat_template and hasattr(weights.read_config(checkpoint), "vision_config"):
        # A multimodal checkpoint may keep its template with its processor.
        processor, _ = ProcessorMixin.get_processor_dict(name, revision=revision)
        tokenizer.chat_template = processor.get("chat_template")
    return tokenizer


def rate(scorer: Scorer, origin: Origin, prompts: Sequence[Prompt]) -> Iterator[list[Answer]]:
    for batch in scorer.score(prompts):
        yield [(prompt, [replace(reply, origin=origin)]) for prompt, reply in batch]


def release_memory() -> None:
    """Make room for the next model."""
    gc.collect()
    torch.cuda.empty_cache()


def _check_memory(setup: Setup) -> None:
    with _loading(setup.checkpoint):
        needed = weights.needed_bytes(setup.checkpoint, getattr(torch, setup.precision))
    available = hardware.memory_bytes(setup.device)
    if needed > available:
        fits_rounded = weights.needed_bytes(setup.checkpoint, torch.bfloat16) < available
        halving = "`precision: bfloat16`, " if fits_rounded else ""
        raise ModelSetupError(
            f"{setup.model.id} needs about {needed / 1e9:.1f} GB in {setup.precision}, and the "
            f"{setup.device.upper()} has {available / 1e9:.1f} GB. Use {halving}a smaller model, a larger "
            "machine or a hosted endpoint."
        )


@contextmanager
def _loading(checkpoint: Checkpoint) -> Iterator[None]:
    """Keep transformers' bar off the caller's display, and turn its failures into one message."""
    had_bars = transformers_logging.is_progress_bar_enabled()
    transformers_logging.disable_progress_bar()
    try:
        yield
    # A damaged checkpoint raises anything, down to the bare Exception of the tokenizers library.
    except Exception as error:
        reason = "out of memory" if is_out_of_memory(error) else textwrap.shorten(str(error), 300)
        raise ModelSetupError(
            f"Cannot load {checkpoint.name} as a causal language model: {reason}"
        ) from error
    finally:
        if had_bars:
            transformers_logging.enable_progress_bar()
