"""Rewrites a graph's 3×3 convolutions by Winograd's method.

onnxruntime's CPU convolutions are direct, and they take most of a page's time.

Shapes: T tiles of side M, S = M + 2, C input and K output channels.
"""

import numpy as np
from onnx import GraphProto, ModelProto, NodeProto, helper, shape_inference

from mmselfdoc.core.winograd import best_tile, transforms
from mmselfdoc.inference.graph.builder import Builder

_PLAIN_3X3 = {"kernel_shape": [3, 3], "pads": [1] * 4, "strides": [1, 1]}


def use_winograd(model: ModelProto) -> None:
    shapes, nodes = _known_shapes(model), list(model.graph.node)
    del model.graph.node[:]
    g = Builder(model.graph, prefix="winograd_")
    for node in nodes:
        shape = shapes.get(node.input[0], []) if _is_plain_3x3(node) else []
        if len(shape) == 4 and shape[0] == 1 and (tile := best_tile(shape[1], shape[2] * shape[3])):
            _rewrite(g, node, tile, *shape[1:])
        else:
            model.graph.node.append(node)


def _known_shapes(model: ModelProto) -> dict[str, list[int]]:
    """0 stands for a length that depends on the page."""
    # Without the weights, which inference would copy several times.
    bare = GraphProto(node=model.graph.node, input=model.graph.input)
    for tensor in model.graph.initializer:
        if len(tensor.dims) > 1:
            bare.input.append(
                helper.make_tensor_value_info(tensor.name, tensor.data_type, tensor.dims)
            )
        else:
            bare.initializer.append(tensor)
    inferred = shape_inference.infer_shapes(
        helper.make_model(bare, opset_imports=model.opset_import)
    )
    return {
        value.name: [axis.dim_value for axis in value.type.tensor_type.shape.dim]
        for value in inferred.graph.value_info
    }


def _is_plain_3x3(node: NodeProto) -> bool:
    attributes = {entry.name: helper.get_attribute_value(entry) for entry in node.attribute}
    return node.op_type == "Conv" and len(node.input) == 3 and attributes == _PLAIN_3X3


def _rewrite(g: Builder, conv: NodeProto, tile: int, channels: int, *size: int) -> None:
    x, weight, bias = conv.input
    of_kernel, of_input, of_output = transforms(tile)
    reads, writes = _indices(tile, *size)
    patch, tiles = reads.shape
    # The runtime computes the kernels once, as they are constant.
    kernels = g.MatMul(of_kernel, g.Reshape(g.Transpose(weight, perm=[2, 3, 1, 0]), [9, -1]))
    kernels = g.Reshape(kernels, [patch, channels, -1])  # (S², C, K)
    pixels = g.Reshape(g.Transpose(x, perm=[0, 2, 3, 1]), [-1, channels])
    x = g.Gather(g.Concat(pixels, np.zeros((1, channels)), axis=0), reads)  # (S², T, C)
    x = g.Reshape(g.MatMul(of_input, g.Reshape(x, [patch, -1])), [patch, tiles, channels])
    x = g.MatMul(of_output, g.Reshape(g.MatMul(x, kernels), [patch, -1]))  # (M², T·K)
    x = g.Gather(g.Reshape(x, [tile**2 * tiles, -1]), writes[None])  # (1, H, W, K)
    g.Transpose(g.Add(x, bias), perm=[0, 3, 1, 2], outputs=conv.output[0])


def _indices(tile: int, height: int, width: int) -> tuple[np.ndarray, np.ndarray]:
    """Which pixel each of (S², T) inputs reads, and which of (M², T) outputs each pixel takes.

    Padding reads the row of zeros that follows the last pixel.
    """
    rows, columns = -(-height // tile), -(-width // tile)
    padded = np.full((rows * tile + 2, columns * tile + 2), height * width)
    padded[1 : height + 1, 1 : width + 1] = np.arange(height * width).reshape(height, width)
    patches = np.lib.stride_tricks.sliding_window_view(padded, (tile + 2,) * 2)[::tile, ::tile]
    outputs = np.arange(tile**2 * rows * columns).reshape(tile, tile, rows, columns)
    writes = outputs.transpose(2, 0, 3, 1).reshape(rows * tile, -1)[:height, :width]
    return patches.reshape(rows * columns, -1).T, writes
