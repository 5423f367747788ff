"""`ClassMapRoIHead`'s factors on the scores. Shapes: K classes, N boxes, H×W cells."""

import numpy as np

from mmselfdoc.core.class_map import CONTEXT_LEVEL, SURROUND
from mmselfdoc.inference.graph.boxes import Size, sides
from mmselfdoc.inference.graph.builder import Value
from mmselfdoc.inference.graph.layers import Layers

_STRIDE = 4


def score_factors(g: Layers, pyramid: list[Value], boxes: Value, size: Size) -> Value:
    """(K, N), for `boxes` of (K or 1, N, 4)."""
    usual = g.weights["roi_head.usual_agreement"]
    features = g.Add(pyramid[0], g.enlarge(pyramid[CONTEXT_LEVEL], 2**CONTEXT_LEVEL))
    shares = g.Softmax(g.Gather(g.conv(features, "roi_head.class_map"), 0), axis=0)
    shares = g.Slice(shares, [0], [len(usual)], [0])

    boxes = g.Div(boxes, float(_STRIDE))
    extent = sides(g, boxes)
    grown = g.Add(boxes, g.Mul(g.Concat(g.Neg(extent), extent, axis=-1), SURROUND))
    inside, around = (_sums(g, shares, part, size) for part in (boxes, grown))
    area = g.Mul(*(g.Gather(extent, axis, axis=2) for axis in range(2)))
    agreement = g.Div(inside, g.Max(g.Sub(g.Add(area, around), inside), 1e-6))
    return g.Sqrt(g.Min(g.Div(agreement, usual.clip(1e-9)[:, None]), 1.0))


def _sums(g: Layers, shares: Value, boxes: Value, size: Size) -> Value:
    def reached(side: int) -> Value:
        cells = np.arange(size[1 - side % 2] // _STRIDE, dtype=float)
        return g.Clip(g.Sub(g.Gather(boxes, [side], axis=2), cells), 0.0, 1.0)

    columns, rows = (g.Sub(reached(axis + 2), reached(axis)) for axis in range(2))
    return g.ReduceSum(g.Mul(g.MatMul(rows, shares), columns), [2], keepdims=0)
