"""mmdet's `StandardRoIHead`. Shapes: N boxes, K classes, C channels, S×S bins."""

from typing import Any

from mmselfdoc.inference.graph.boxes import Size, decode, sides
from mmselfdoc.inference.graph.builder import Value
from mmselfdoc.inference.graph.class_map import score_factors
from mmselfdoc.inference.graph.layers import Layers


def detections(
    g: Layers,
    pyramid: list[Value],
    proposals: Value,
    threshold: Value,
    model: dict[str, Any],
    size: Size,
) -> tuple[Value, Value, Value]:
    """Boxes, scores and labels, best first."""
    head, limits = model["roi_head"]["bbox_head"], model["test_cfg"]["rcnn"]
    x = g.Flatten(_roi_features(g, pyramid, proposals, model["roi_head"]["bbox_roi_extractor"]))
    for i in range(2):
        x = g.Relu(g.linear(x, f"roi_head.bbox_head.shared_fcs.{i}"))
    classes = head["num_classes"]
    scores = g.Softmax(g.linear(x, "roi_head.bbox_head.fc_cls"))
    scores = g.Transpose(g.Slice(scores, [0], [classes], [1]))  # (K, N), without the background
    boxes_each = 1 if head.get("reg_class_agnostic") else classes
    deltas = g.Reshape(g.linear(x, "roi_head.bbox_head.fc_reg"), [-1, boxes_each, 4])
    boxes = decode(g, proposals, g.Transpose(deltas, perm=[1, 0, 2]), head["bbox_coder"], size)
    if model["roi_head"]["type"] == "ClassMapRoIHead":
        scores = g.Mul(scores, score_factors(g, pyramid, boxes, size))
    boxes = g.Expand(boxes, [classes, 1, 1])  # (K, N, 4)
    kept = g.NonMaxSuppression(
        boxes,
        g.Unsqueeze(scores, [1]),
        [limits["max_per_img"]],
        [float(limits["nms"]["iou_threshold"])],
        g.Max(threshold, float(limits["score_thr"])),
    )
    labels = g.column(kept, 0)
    rows = g.Add(g.Mul(labels, g.Shape(proposals, end=1)), g.column(kept, 2))
    boxes = g.Gather(g.Reshape(boxes, [-1, 4]), rows)
    scores = g.Gather(g.Reshape(scores, [-1]), rows)
    best = g.best(scores, limits["max_per_img"])
    return g.Gather(boxes, best), g.Gather(scores, best), g.Gather(labels, best)


def masks(
    g: Layers, pyramid: list[Value], boxes: Value, labels: Value, roi_head: dict[str, Any]
) -> Value:
    """Probabilities over each box, (N, 2S, 2S)."""
    name, extractor = "roi_head.mask_head", roi_head["mask_roi_extractor"]
    x = _roi_features(g, pyramid, boxes, extractor)
    for i in g.numbered(f"{name}.convs.{{}}.conv"):
        x = g.Relu(g.conv(x, f"{name}.convs.{i}.conv"))
    x = g.Relu(g.ConvTranspose(x, *g.parameters(f"{name}.upsample"), strides=[2, 2]))
    side = 2 * extractor["output_size"]
    logits = g.Reshape(g.conv(x, f"{name}.conv_logits"), [-1, side, side])
    if not roi_head["mask_head"].get("class_agnostic"):
        first_rows = g.Range(0, g.Gather(g.Shape(logits), 0), roi_head["mask_head"]["num_classes"])
        logits = g.Gather(logits, g.Add(first_rows, labels))
    return g.Sigmoid(logits)


def _roi_features(
    g: Layers, pyramid: list[Value], boxes: Value, extractor: dict[str, Any]
) -> Value:
    """(N, C, S, S), each box from the level that suits its size."""
    strides, extent = extractor["featmap_strides"], sides(g, boxes)
    scale = g.Sqrt(g.Mul(g.column(extent, 0), g.column(extent, 1)))
    ratio = g.Add(g.Div(scale, float(extractor.get("finest_scale", 56))), 1e-6)
    parts, positions = [], []
    for level, stride in enumerate(strides):
        low = 2.0**level if level else 0.0
        high = 2.0 ** (level + 1) if level + 1 < len(strides) else float("inf")
        chosen = g.NonZero(g.And(g.GreaterOrEqual(ratio, low), g.Less(ratio, high)))
        positions.append(chosen := g.Gather(chosen, 0))
        parts.append(
            g.RoiAlign(
                pyramid[level],
                g.Gather(boxes, chosen),
                g.Mul(chosen, 0),
                output_height=extractor["output_size"],
                output_width=extractor["output_size"],
                sampling_ratio=extractor.get("sampling_ratio", 2),
                spatial_scale=1 / stride,
            )
        )
    order = g.Concat(*positions, axis=0)
    _, inverse = g.TopK(order, g.Shape(order), largest=0, outputs=2)
    return g.Gather(g.Concat(*parts, axis=0), inverse)
