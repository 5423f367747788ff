"""COCO's mean average precision, from regions."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mmselfdoc.core.region import PageLayout
from mmselfdoc.scoring.matching import Matches

# Positions among COCO's ten IoU thresholds.
_THRESHOLDS = {"": slice(None), "_50": slice(0, 1), "_75": slice(5, 6)}


def score_layouts(
    truth: Sequence[PageLayout],
    predictions: Sequence[PageLayout],
    classes: Sequence[str],
    kinds: Sequence[str] = ("bbox", "segm"),
) -> dict[str, Any]:
    """`bbox_mAP`, `bbox_mAP_50`, `bbox_mAP_75`, the same for `segm`, and `per_class`.

    A class without a true box has no score, and is left out of the means.
    """
    matches = {kind: Matches.of(truth, predictions, classes, kind) for kind in {"bbox", *kinds}}
    counts = matches["bbox"].true_boxes.sum(0).tolist()
    per_class = {name: {"boxes": count} for name, count in zip(classes, counts, strict=True)}
    metrics: dict[str, Any] = {}
    for kind in kinds:
        averages = matches[kind].average_precisions(np.ones(len(truth)))
        for suffix, thresholds in _THRESHOLDS.items():
            metrics[f"{kind}_mAP{suffix}"] = _mean(averages[:, thresholds])
            for name, own in zip(classes, averages, strict=True):
                per_class[name][f"{kind}_AP{suffix}"] = _mean(own[thresholds])
    metrics["best_threshold"] = matches["bbox"].best_threshold()
    return {**metrics, "pages": len(truth), "per_class": per_class}


def _mean(averages: np.ndarray) -> float | None:
    known = averages[~np.isnan(averages)]
    return round(float(known.mean()), 4) if known.size else None
