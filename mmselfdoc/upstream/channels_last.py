"""On AVX-512, training a narrow, strided 1×1 convolution in channels-last crashes the process.

Seen in torch 2.9 and 2.14. Can go with a torch that passes this file's test without it.
"""

import torch
from torch import Tensor, nn

_VECTOR_CHANNELS = 16  # What one AVX-512 register holds.


def _channels_first(_: nn.Module, inputs: tuple[Tensor]) -> Tensor:
    return inputs[0].contiguous()


def to_channels_last(model: nn.Module) -> nn.Module:
    """Change the model in place to the faster layout, but for the convolutions that crash in it."""
    model.to(memory_format=torch.channels_last)
    for conv in model.modules():
        if (
            isinstance(conv, nn.Conv2d)
            and conv.kernel_size == (1, 1)
            and conv.stride != (1, 1)
            and conv.in_channels < _VECTOR_CHANNELS
        ):
            conv.to(memory_format=torch.contiguous_format)
            conv.register_forward_pre_hook(_channels_first)
    return model
