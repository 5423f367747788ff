"""Geometric augmentation of a labelled page."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmdet.structures.mask import PolygonMasks

from mmselfdoc.registry import TRANSFORMS


@TRANSFORMS.register_module()
class JitterPage(BaseTransform):
    """Scales each axis and shifts the page, as far as keeps every region whole.

    Args:
        scale: the range of the scale.
        shift: the largest shift, as a share of the page's size.
    """

    def __init__(self, scale: Sequence[float] = (0.85, 1.15), shift: float = 0.06) -> None:
        self.scale = scale
        self.shift = shift

    def transform(self, results: dict[str, Any]) -> dict[str, Any]:
        image, boxes, masks = results["img"], results["gt_bboxes"], results["gt_masks"]
        if len(boxes) == 0:
            return results
        size = np.array(image.shape[1::-1])
        corners = boxes.numpy().reshape(-1, 2)
        low, high = corners.min(0), corners.max(0)
        scale = _draw_within(self.scale[0], self.scale[1], 0, size / (high - low))
        centred, shift = size * (1 - scale) / 2, size * self.shift
        offset = _draw_within(centred - shift, centred + shift, -low * scale, size - high * scale)

        # OpenCV counts from the first pixel's centre, and boxes from its corner.
        warp = np.column_stack([np.diag(scale), offset + (scale - 1) / 2])
        paper = np.median(image[::16, ::16], (0, 1)).tolist()
        results["img"] = cv2.warpAffine(image, warp, size.tolist(), borderValue=paper)
        boxes.rescale_(scale.tolist())
        boxes.translate_(offset.tolist())
        moved = [[(p.reshape(-1, 2) * scale + offset).ravel() for p in parts] for parts in masks]
        results["gt_masks"] = PolygonMasks(moved, masks.height, masks.width)
        return results


def _draw_within(low: Any, high: Any, lowest: Any, highest: Any) -> np.ndarray:
    """Clipping the draw instead would often put a region on the edge, and teach that it is one."""
    low, high = np.clip(low, lowest, highest), np.clip(high, lowest, highest)
    return low + (high - low) * np.random.random(2)
