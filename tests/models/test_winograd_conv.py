from copy import deepcopy

import pytest
import torch
from torch import nn

from mmselfdoc.models.winograd_conv import WinogradConv2d, use_winograd


@pytest.mark.parametrize(
    ("layout", "keep"), [(torch.channels_last, True), (torch.contiguous_format, False)]
)
@pytest.mark.parametrize("size", [(16, 20), (17, 22), (8, 10), (9, 11), (1, 300), (3, 3)])
def test_values_and_gradients_equal_the_direct_convolution_s(size, layout, keep):
    torch.manual_seed(0)
    direct = nn.Sequential(nn.Conv2d(64, 72, 3, padding=1), nn.ReLU(inplace=True)).double()
    use_winograd(fast := deepcopy(direct), keep)
    x = torch.randn(2, 64, *size).double().contiguous(memory_format=layout).requires_grad_()
    direction = torch.randn(2, 72, *size).double().contiguous(memory_format=layout)
    results = [
        (y := model(x), torch.autograd.grad(y, [x, *model.parameters()], direction))
        for model in (fast, direct)
    ]
    torch.testing.assert_close(*results, atol=1e-9, rtol=0)
    assert torch.equal(results[0][0], results[1][0]) == (size == (3, 3))


def test_float32_keeps_five_digits_and_a_frozen_layer_still_passes_gradients_on():
    direct = nn.Conv2d(128, 128, 3, padding=1, bias=False).requires_grad_(False)
    use_winograd(fast := deepcopy(direct))
    x = torch.randn(1, 128, 32, 24, requires_grad=True)
    results = [(y := model(x), torch.autograd.grad(y, x, x)) for model in (fast, direct)]
    torch.testing.assert_close(*results, atol=1e-4, rtol=0)


@pytest.mark.parametrize(
    "setting", [dict(stride=2), dict(groups=2), dict(dilation=2), dict(padding_mode="reflect")]
)
def test_other_convolutions_are_left(setting):
    use_winograd(layer := nn.Conv2d(64, 64, 3, padding=1, **setting))
    assert not isinstance(layer, WinogradConv2d)
