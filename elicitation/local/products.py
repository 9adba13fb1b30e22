"""Matrix products in float32 on a CPU, with weights that may be stored in 16 bits."""

import functools
import math
import timeit
from collections.abc import Callable

import torch
from torch import Tensor

# Weights are widened a piece at a time. With few rows to multiply, a piece should stay in the CPU's cache.
_FEW_ROWS = 256
_PIECE_FOR_FEW_ROWS = 1 << 19
_PIECE = 1 << 23
_PIECE_ALIGNMENT = 64
# Rows that lie a power of two apart would evict each other from the cache.
_ROW_PADDING = 16
# oneDNN must be clearly faster, so that timing noise does not pick the library.
_MARGIN = 0.8

Multiply = Callable[[Tensor, Tensor, Tensor, bool], None]


def with_blas(inputs: Tensor, weight: Tensor, out: Tensor, add: bool) -> None:
    out.addmm_(inputs, weight.T, beta=int(add))


def with_onednn(inputs: Tensor, weight: Tensor, out: Tensor, add: bool) -> None:
    product = torch.ops.mkldnn._linear_pointwise(inputs, weight, None, "none", [], "")
    (out.add_ if add else out.copy_)(product)


@functools.cache
def fastest_library() -> Multiply:
    """MKL leaves the widest vectors of AMD's CPUs unused. oneDNN does not, but its operator is private to torch."""
    inputs, weight = torch.linspace(-1, 1, 1 << 20).view(2, 512, 1024)
    usual, private = torch.zeros(2, 512, 512)
    seconds = dict.fromkeys((with_blas, with_onednn), math.inf)
    try:
        for multiply, out in 8 * [(with_blas, usual), (with_onednn, private)]:
            once = timeit.timeit(functools.partial(multiply, inputs, weight, out, False), number=1)
            seconds[multiply] = min(seconds[multiply], once)
    except (AttributeError, RuntimeError, TypeError):
        return with_blas
    is_better = (
        torch.allclose(usual, private, atol=1e-2) and seconds[with_onednn] < _MARGIN * seconds[with_blas]
    )
    return with_onednn if is_better else with_blas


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
        return self.write(inputs, self._buffers.get(buffer, len(inputs), len(self._weight)))

    def write(self, inputs: Tensor, out: Tensor, *, add: bool = False) -> Tensor:
        size = _PIECE_FOR_FEW_ROWS if len(inputs) < _FEW_ROWS else _PIECE
        step = math.ceil(size / inputs.shape[1] / _PIECE_ALIGNMENT) * _PIECE_ALIGNMENT
        for piece, columns in zip(self._weight.split(step), out.split(step, dim=1), strict=True):
            is_wide = piece.dtype == torch.float32
            wide = piece if is_wide else self._buffers.get("weight", *piece.shape).copy_(piece)
            self._multiply(inputs, wide, columns, add)
        return out if self._bias is None else out.add_(self._bias)
