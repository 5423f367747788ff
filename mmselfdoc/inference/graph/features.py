"""From the page's pixels to its feature pyramid: normalisation, ResNet and FPN."""

from typing import Any

import numpy as np
from onnx import TensorProto

from mmselfdoc.inference.graph.builder import Value
from mmselfdoc.inference.graph.layers import Layers


def feature_pyramid(g: Layers, page: Value, preprocessor: dict[str, Any]) -> list[Value]:
    """Five maps of (1, C, H / stride, W / stride), for strides 4 to 64."""
    x = g.Cast(g.Unsqueeze(g.Transpose(page, perm=[2, 0, 1]), [0]), to=TensorProto.FLOAT)
    mean, std = (np.array(preprocessor[key], float).reshape(3, 1, 1) for key in ("mean", "std"))
    return _fpn(g, _resnet(g, g.Div(g.Sub(x, mean), std)))


def _resnet(g: Layers, x: Value) -> list[Value]:
    x = g.Relu(g.conv(x, "backbone.conv1", "backbone.bn1", stride=2))
    x = g.MaxPool(x, kernel_shape=[3, 3], pads=[1] * 4, strides=[2, 2])
    stages = []
    for stage in range(1, 5):
        for block in g.numbered(f"backbone.layer{stage}.{{}}.conv1"):
            stride = 2 if stage > 1 and block == 0 else 1
            x = _block(g, x, f"backbone.layer{stage}.{block}", stride)
        stages.append(x)
    return stages


def _block(g: Layers, x: Value, name: str, stride: int) -> Value:
    y, numbers = x, g.numbered(f"{name}.conv{{}}", start=1)
    for n in numbers:
        # In both kinds of block, the convolution before the last has the stride.
        y = g.conv(y, f"{name}.conv{n}", f"{name}.bn{n}", stride if n == numbers[-2] else 1)
        y = y if n == numbers[-1] else g.Relu(y)
    if g.has(f"{name}.downsample.0"):
        x = g.conv(x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
    return g.Relu(g.Add(y, x))


def _fpn(g: Layers, stages: list[Value]) -> list[Value]:
    maps = [g.conv(x, f"neck.lateral_convs.{i}.conv") for i, x in enumerate(stages)]
    for i in (2, 1, 0):
        maps[i] = g.Add(maps[i], g.enlarge(maps[i + 1], 2))
    maps = [g.conv(x, f"neck.fpn_convs.{i}.conv") for i, x in enumerate(maps)]
    return [*maps, g.MaxPool(maps[-1], kernel_shape=[1, 1], strides=[2, 2])]
