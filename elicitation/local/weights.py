"""Load a checkpoint so that it computes in float32, while matrices that are stored in 16 bits stay so.

Widening loses nothing, so the results are those of a float32 copy, in half the memory.
"""

import ctypes
import functools
import mmap
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn.modules.module import register_module_parameter_registration_hook
from torch.nn.utils import parametrize

from elicitation.local import hardware
from elicitation.local.checkpoint import Checkpoint

_NARROW_TYPES = {"BF16": torch.bfloat16, "F16": torch.float16}
# Room for the cache and the activations, as a share of the weights.
_WORKING_ROOM = 0.1


def read_config(checkpoint: Checkpoint) -> Any:
    return transformers.AutoConfig.from_pretrained(checkpoint.base.folder, trust_remote_code=False)


def needed_bytes(checkpoint: Checkpoint, dtype: torch.dtype) -> float:
    config = read_config(checkpoint)
    with torch.device("meta"), _matrices_in(_storage(checkpoint, config, dtype)):
        outline = _model_class(config).from_config(config, dtype=dtype, trust_remote_code=False)
    weights = list(outline.parameters())
    widened = max((weight.numel() * dtype.itemsize for weight in weights if weight.dtype != dtype), default=0)
    return sum(weight.nbytes for weight in weights) * (1 + _WORKING_ROOM) + widened


def load_network(checkpoint: Checkpoint, dtype: torch.dtype, device: str) -> Any:
    config = read_config(checkpoint)
    storage = _storage(checkpoint, config, dtype)
    with _matrices_in(storage):
        network, report = _model_class(config).from_pretrained(
            checkpoint.base.name,
            revision=checkpoint.base.hub_revision,
            dtype=dtype,
            device_map="auto" if device == "cuda" else device,
            trust_remote_code=False,
            output_loading_info=True,
        )
    if _storage(checkpoint, config, dtype) != storage:
        del network  # Its files, now fetched, are not of the type that its config names.
        return load_network(checkpoint, dtype, device)
    if missing := sorted(report["missing_keys"]):
        raise ValueError(
            f"it lacks {len(missing)} of its weights, such as {missing[0]}, which would be random."
        )
    if checkpoint.adapts:
        network = _adapt(network, checkpoint.folder)
    if storage != dtype:
        _widen_on_use(network, storage)
    if (device, dtype) == ("cpu", torch.bfloat16) and not hardware.has_bfloat16(device):
        _multiply_in_float32(network)
    return network.eval()


def stored_weight(module: Any) -> Tensor:
    return module.parametrizations.weight.original if parametrize.is_parametrized(module) else module.weight


def compute_dtype(network: Any) -> torch.dtype:
    """Matrices may be stored more narrowly than the model computes. The weights of its norms are not."""
    return next(weight.dtype for weight in network.parameters() if weight.ndim == 1)


def is_stored_in_bfloat16(checkpoint: Checkpoint, config: Any) -> bool:
    return _storage(checkpoint, config, torch.float32) == torch.bfloat16


def discard_matrices(layer: nn.Module) -> None:
    """Give up a layer's matrices, on a CPU, and the memory that they take."""
    for module in layer.modules():
        if isinstance(module, nn.Linear):
            weight, module.weight = module.weight, nn.Parameter(module.weight.to("meta"))
            if sys.platform == "linux":
                _drop_pages(weight)


def _drop_pages(weight: Tensor) -> None:
    """A weight is usually a part of a mapped file, whose pages stay with the process while any part is in use."""
    first = (weight.data_ptr() // mmap.PAGESIZE + 1) * mmap.PAGESIZE
    length = (weight.data_ptr() + weight.nbytes - first) // mmap.PAGESIZE * mmap.PAGESIZE
    if length > 0:
        ctypes.CDLL(None).madvise(ctypes.c_void_p(first), ctypes.c_size_t(length), mmap.MADV_DONTNEED)


def _model_class(config: Any) -> Any:
    """A multimodal model is given text alone."""
    is_multimodal = type(config) in transformers.MODEL_FOR_IMAGE_TEXT_TO_TEXT_MAPPING
    if (
        type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        or config.is_encoder_decoder
        or not is_multimodal
    ):
        return transformers.AutoModelForCausalLM
    return transformers.AutoModelForImageTextToText


def _storage(checkpoint: Checkpoint, config: Any, dtype: torch.dtype) -> torch.dtype:
    """The 16-bit type that holds every matrix exactly, or else `dtype`. The config speaks for unfetched files."""
    if dtype != torch.float32 or getattr(config, "quantization_config", None):
        return dtype
    types = set()
    for folder in {checkpoint.folder, checkpoint.base.folder}:
        if not (paths := list(folder.glob("*.safetensors"))):
            types.add(dtype if any(folder.glob("*.bin")) else config.dtype)
        for path in paths:
            with safe_open(path, "pt") as file:
                # An adapter's own small matrices are loaded in float32.
                tensors = [file.get_slice(name) for name in file.offset_keys() if ".lora_" not in name]
                types |= {_NARROW_TYPES.get(t.get_dtype()) for t in tensors if len(t.get_shape()) == 2}
    return next((narrow for narrow in _NARROW_TYPES.values() if types == {narrow}), dtype)


@contextmanager
def _matrices_in(storage: torch.dtype) -> Iterator[None]:
    """transformers builds a model without weights, and loads each in the type that its outline has."""

    def narrow(module: nn.Module, name: str, weight: Tensor) -> nn.Parameter | None:
        is_matrix = isinstance(module, nn.Linear | nn.Embedding) and name == "weight"
        is_wide_outline = weight.is_meta and weight.dtype == torch.float32 != storage
        return nn.Parameter(weight.to(storage)) if is_matrix and is_wide_outline else None

    with register_module_parameter_registration_hook(narrow):  # type: ignore[arg-type]
        yield


class _Widen(nn.Module):
    def forward(self, weight: Tensor) -> Tensor:
        return weight.float()


def _widen_on_use(network: Any, storage: torch.dtype) -> None:
    for module in list(network.modules()):
        if isinstance(module, nn.Linear | nn.Embedding) and module.weight.dtype == storage:
            if module.weight.is_meta:
                raise torch.OutOfMemoryError  # It did not fit, and was left on the disk.
            parametrize.register_parametrization(module, "weight", _Widen(), unsafe=True)


def _multiply_in_float32(network: Any) -> None:
    """For a CPU without bfloat16 instructions. Those take their sums in float32 too, so the results are the same."""

    def forward(module: nn.Linear, inputs: Tensor) -> Tensor:
        bias = None if module.bias is None else module.bias.float()
        return nn.functional.linear(inputs.float(), module.weight.float(), bias).to(inputs.dtype)

    for module in network.modules():
        if type(module) is nn.Linear:
            module.forward = functools.partial(forward, module)  # type: ignore[method-assign]


def _adapt(network: Any, folder: Path) -> Any:
    """The adapter is not merged in: 16 bits would round the sums."""
    from peft import PeftConfig, PeftModel

    tuned = PeftModel(network, PeftConfig.from_pretrained(str(folder)))
    report = tuned.load_adapter(str(folder), "default", torch_device="cpu")
    if report.missing_keys:
        raise ValueError(
            f"the adapter lacks weights that its config names, such as {report.missing_keys[0]}."
        )
    if report.unexpected_keys:
        raise ValueError(f"its base has no place for weights such as {report.unexpected_keys[0]}.")
    return tuned.get_base_model()
