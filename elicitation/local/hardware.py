"""Choose the device, and tell what it computes in and how much memory it has."""

from pathlib import Path

import psutil
import torch

from elicitation.errors import ModelSetupError

_CGROUP_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def choose_device(asked: str | None) -> str:
    cards = [
        f"cuda:{index}" for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
    ]
    present = [*(["cuda", *cards] if cards else ["mps"] if torch.backends.mps.is_available() else []), "cpu"]
    if asked and asked not in present:
        raise ModelSetupError(
            f"`device` is {asked}, but torch {torch.__version__} finds only {', '.join(present)} here. "
            "Name one of those, or leave `device` out."
        )
    return asked or present[0]


def has_bfloat16(device: str) -> bool:
    """Whether the device has instructions that multiply in bfloat16. torch's stand-in for them is very slow."""
    if device.startswith("cuda"):
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device == "mps":
        return True
    capabilities = torch.cpu.get_capabilities()
    return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))


def quantized_precision(device: str) -> str:
    """What the kernels of a quantized model compute in."""
    return "bfloat16" if device.startswith("cuda") and has_bfloat16(device) else "float32"


def memory_bytes(device: str) -> int:
    """What a model may take: on CUDA what is free on its cards together, else the machine's memory."""
    if device.startswith("cuda"):
        cards = range(torch.cuda.device_count()) if device == "cuda" else [int(device.removeprefix("cuda:"))]
        return sum(torch.cuda.mem_get_info(card)[0] for card in cards)
    if device == "mps":
        return torch.mps.recommended_max_memory()
    limits = (path.read_text().strip() for path in _CGROUP_LIMITS if path.is_file())
    return min([psutil.virtual_memory().total, *(int(limit) for limit in limits if limit.isdigit())])
