"""Matrix products on a CPU: in float32 with weights that may be stored in 16 bits, or in bfloat16."""

import functools
import math
from collections.abc import Callable

import torch
from torch import Tensor

from elicitation.local import hardware

# Weights are widened a piece at a time. With few rows to multiply, a piece should stay in the CPU's cache.
_FEW_ROWS = 256
_PIECE_FOR_FEW_ROWS = 1 << 19
_PIECE = 1 << 23
_HANDFUL_OF_ROWS = 64
_PIECE_ALIGNMENT = 64
# oneDNN allocates its output. A larger one would be handed back to the system, and faulted in again each time.
_LARGEST_OUTPUT = 4 << 20
# Rows that lie a power of two apart would evict each other from the cache.
_ROW_PADDING = 16
# How many rows oneDNN lays out a packed weight for. It multiplies any number.
_USUAL_ROWS = 64
_CANDIDATES = 4

Multiply = Callable[[Tensor, Tensor, Tensor, bool], None]


def with_blas(inputs: Tensor, weight: Tensor, out: Tensor, add: bool) -> None:
    if len(inputs) > _HANDFUL_OF_ROWS:
        out.addmm_(inputs, weight.T, beta=int(add))
    else:  # This way round, MKL does not first copy the weights into a layout of its own.
        (out.add_ if add else out.copy_)((weight @ inputs.T.contiguous()).T)


def with_onednn(inputs: Tensor, weight: Tensor, out: Tensor, add: bool) -> None:
    (out.add_ if add else out.copy_)(_onednn_product(inputs, weight))


def _onednn_product(inputs: Tensor, weight: Tensor) -> Tensor:
    if len(inputs) > weight.shape[1]:  # With so many rows, packing the weights first pays.
        weight = torch.ops.mkldnn._reorder_linear_weight(weight, len(inputs))
    product: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, weight, None, "none", [], "")
    return product


@functools.cache
def fastest_library() -> Multiply:
    """MKL leaves the widest vectors of AMD's CPUs unused. oneDNN does not, but its operator is private to torch."""
    cpu = torch.cpu.get_capabilities()
    if not (cpu.get("avx512_f") and "AMD" in cpu["cpu_name"]):
        return with_blas
    return with_onednn if _onednn_works() else with_blas


def multiplies_bfloat16() -> bool:
    return hardware.has_bfloat16("cpu") and _onednn_works()


def _onednn_works() -> bool:
    inputs, weight = torch.linspace(-1, 1, 256).view(2, 16, 8)
    product = torch.zeros(16, 16)
    try:
        with_onednn(inputs, weight, product, False)
    except (AttributeError, RuntimeError, TypeError):
        return False
    return torch.allclose(product, inputs @ weight.T, atol=1e-4)


class Buffers:
    """Memory that all layers share. The allocator hands large blocks back, and faulting them in again is slow."""

    def __init__(self) -> None:
        self._tensors: dict[str, Tensor] = {}
        self._padding = _ROW_PADDING if fastest_library() is with_blas else 0

    def get(self, name: str, rows: int, columns: int) -> Tensor:
        stride = columns + self._padding
        if name not in self._tensors or len(self._tensors[name]) < rows * stride:
            self._tensors[name] = torch.empty(rows * stride)
        return self._tensors[name].as_strided((rows, columns), (stride, 1))


class Projection:
    """A linear layer. Its weight stays where it was loaded, which is usually the checkpoint's mapped file."""

    def __init__(self, weight: Tensor, bias: Tensor | None, buffers: Buffers) -> None:
        self._weight, self._bias, self._buffers = weight, bias, buffers
        self._multiply = fastest_library()

    def __call__(self, inputs: Tensor, buffer: str) -> Tensor:
        if self._multiply is with_onednn and self._bias is None and self._step(inputs) >= len(self._weight):
            return _onednn_product(inputs, self._widen(self._weight))
        return self._write(inputs, self._buffers.get(buffer, len(inputs), len(self._weight)))

    def add_to(self, out: Tensor, inputs: Tensor) -> None:
        self._write(inputs, out, add=True)

    def _write(self, inputs: Tensor, out: Tensor, *, add: bool = False) -> Tensor:
        step = self._step(inputs)
        for piece, columns in zip(self._weight.split(step), out.split(step, dim=1), strict=True):
            self._multiply(inputs, self._widen(piece), columns, add)
        return out if self._bias is None else out.add_(self._bias)

    def _step(self, inputs: Tensor) -> int:
        """How many of the weight's rows make a piece."""
        rows, columns = inputs.shape
        step = (_PIECE_FOR_FEW_ROWS if rows < _FEW_ROWS else _PIECE) / columns
        if self._multiply is with_onednn:
            step = min(step, _LARGEST_OUTPUT / rows)
        return math.ceil(step / _PIECE_ALIGNMENT) * _PIECE_ALIGNMENT

    def _widen(self, piece: Tensor) -> Tensor:
        is_wide = piece.dtype == torch.float32
        return piece if is_wide else self._buffers.get("weight", *piece.shape).copy_(piece)


class Bfloat16Projection:
    """A linear layer for a CPU with bfloat16 instructions. Sums are taken in float32, and then rounded."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        self._weight, self._bias = weight, bias

    def __call__(self, inputs: Tensor, _buffer: str) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs.bfloat16(), self._weight, self._bias, "none", [], "")

    def add_to(self, out: Tensor, inputs: Tensor) -> None:
        out.add_(self(inputs, ""))


class GreedyHead(Bfloat16Projection):
    """bfloat16 rounds a logit of 20 to the nearest 0.125, so the largest of each row are done again in float32."""

    def __call__(self, inputs: Tensor, buffer: str) -> Tensor:
        logits = super().__call__(inputs, buffer).float()
        likeliest = logits.topk(_CANDIDATES).indices
        exact = (self._weight[likeliest].float() @ inputs[:, :, None])[:, :, 0]
        return logits.scatter_(1, likeliest, exact if self._bias is None else exact + self._bias[likeliest])


def packed(weight: Tensor) -> Tensor:
    """A copy in oneDNN's own layout, into which it would otherwise copy the weight at every step."""
    return torch.ops.mkldnn._reorder_linear_weight(weight, _USUAL_ROWS)
