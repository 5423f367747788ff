"""3×3 convolutions that train by Winograd's method. torch's own are direct on a CPU.

Shapes: N pages, T tiles of side M in all, S = M + 2, C input and K output channels.
"""

from functools import cache
from typing import Any, cast

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from mmselfdoc.core.winograd import best_tile, transforms


class WinogradConv2d(nn.Conv2d):
    """Gives what `Conv2d` gives, to five digits."""

    # The transforms are up to four times as large as the input and the weights.
    keeps_transforms = False

    def forward(self, x: Tensor) -> Tensor:
        pages, channels, height, width = x.shape
        tile = best_tile(min(channels, self.out_channels), pages * height * width)
        if not tile or torch.is_autocast_enabled("cpu"):
            return super().forward(x)
        if height % tile or width % tile:
            whole_tiles = F.pad(x, (0, -width % tile, 0, -height % tile))
            y = _Winograd.apply(whole_tiles, self.weight, tile, self.keeps_transforms)[
                ..., :height, :width
            ]
            y = y.clone(memory_format=torch.channels_last)
        else:
            y = _Winograd.apply(x, self.weight, tile, self.keeps_transforms)
        return y if self.bias is None else y.add_(self.bias[:, None, None])


def use_winograd(model: nn.Module, keep_transforms: bool = False) -> None:
    """Changes every plain 3×3 convolution in place. Names and weights stay.

    Without `keep_transforms`, the backward pass computes them again.
    """
    for layer in model.modules():
        if type(layer) is nn.Conv2d and layer.padding_mode == "zeros" and layer.groups == 1:
            shape = layer.kernel_size, layer.stride, layer.padding, layer.dilation
            if shape == ((3, 3), (1, 1), (1, 1), (1, 1)):
                layer.__class__ = WinogradConv2d
                cast(WinogradConv2d, layer).keeps_transforms = keep_transforms


@cache
def _matrices(tile: int, dtype: torch.dtype) -> list[Tensor]:
    with torch.inference_mode(False):
        return [torch.tensor(matrix, dtype=dtype) for matrix in transforms(tile)]


class _Winograd(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, tile: int, keep: bool) -> Tensor:
        inputs, kernels = _inputs(x, tile), _kernels(weight, tile)
        ctx.tile, ctx.keep = tile, keep
        ctx.save_for_backward(*((inputs, kernels) if keep else (x, weight)))
        pages, _, height, width = x.shape
        tiles = _matrices(tile, x.dtype)[2] @ torch.bmm(inputs, kernels.mT).flatten(1)
        y = torch.empty(
            (pages, len(weight), height, width), dtype=x.dtype, memory_format=torch.channels_last
        )
        tiled = _as_tiles(y, tile)
        tiled.copy_(tiles.view(tiled.shape))
        return y

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, Tensor | None, None, None]:
        (inputs, kernels), tile = ctx.saved_tensors, ctx.tile
        if not ctx.keep:
            inputs, kernels = _inputs(inputs, tile), _kernels(kernels, tile)
        of_kernel, of_input, of_output = _matrices(tile, gradient.dtype)
        area, outputs, channels = kernels.shape
        tiled = _as_tiles(gradient, tile)
        products = (of_output.T @ tiled.reshape(tile**2, -1)).view(area, -1, outputs)  # (S², T, K)
        of_x = of_weight = None
        if ctx.needs_input_grad[0]:
            patches = of_input.T @ torch.bmm(products, kernels).flatten(1)
            of_x = _overlaid(patches.view(tile + 2, tile + 2, *tiled.shape[2:5], channels))
        if ctx.needs_input_grad[1]:
            of_weight = of_kernel.T @ torch.bmm(products.mT, inputs).flatten(1)
            of_weight = of_weight.view(3, 3, outputs, channels).permute(2, 3, 0, 1)
            of_weight = of_weight.contiguous(memory_format=torch.channels_last)
        return of_x, of_weight, None, None


def _inputs(x: Tensor, tile: int) -> Tensor:
    """Bᵀ d B for each patch: (S², T, C)."""
    padded, side = F.pad(x.permute(0, 2, 3, 1), (0, 0, 1, 1, 1, 1)), tile + 2
    patches = padded.unfold(1, side, tile).unfold(2, side, tile).permute(4, 5, 0, 1, 2, 3)
    return (_matrices(tile, x.dtype)[1] @ patches.reshape(side**2, -1)).unflatten(
        1, (-1, x.shape[1])
    )


def _kernels(weight: Tensor, tile: int) -> Tensor:
    """G g Gᵀ for each kernel: (S², K, C)."""
    flat = weight.permute(2, 3, 0, 1).reshape(9, -1)
    return (_matrices(tile, weight.dtype)[0] @ flat).unflatten(1, weight.shape[:2])


def _as_tiles(maps: Tensor, tile: int) -> Tensor:
    """A view of (N, K, H, W) as (M, M, N, H / M, W / M, K)."""
    return maps.unflatten(3, (-1, tile)).unflatten(2, (-1, tile)).permute(3, 5, 0, 2, 4, 1)


def _overlaid(patches: Tensor) -> Tensor:
    """Adds up (S, S, N, rows, columns, C), which overlap by two pixels, and drops the padding."""
    side, _, pages, rows, columns, channels = patches.shape
    tile, patches = side - 2, patches.permute(2, 3, 0, 4, 1, 5)
    total = patches.new_zeros(pages, rows + 1, tile, columns + 1, tile, channels)
    total[:, :-1, :, :-1] = patches[:, :, :tile, :, :tile]
    total[:, 1:, :2, :-1].add_(patches[:, :, tile:, :, :tile])
    total[:, :-1, :, 1:, :2].add_(patches[:, :, :tile, :, tile:])
    total[:, 1:, :2, 1:, :2].add_(patches[:, :, tile:, :, tile:])
    total = total.flatten(3, 4).flatten(1, 2)
    return total[:, 1 : rows * tile + 1, 1 : columns * tile + 1].permute(0, 3, 1, 2)
