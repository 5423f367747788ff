"""Other proportions for a labelled page, so that a few pages cannot be learned by heart."""

from typing import Any

import cv2
import numpy as np
from mmcv.transforms import BaseTransform
from mmdet.structures.bbox import HorizontalBoxes
from mmdet.structures.mask import PolygonMasks

from mmselfdoc.core.boxes import shared_areas
from mmselfdoc.registry import TRANSFORMS

_BANDS = 4
_MOST_SHARED = 0.1  # Of the smaller box. With more, mirroring one would damage the other.


@TRANSFORMS.register_module()
class WarpPage(BaseTransform):
    """Mirrors regions where they stand, and stretches each band of rows and of columns alone.

    Args:
        stretch: the logarithm of a band's largest stretch.
        mirror: how often a region is mirrored.
    """

    def __init__(self, stretch: float = 0.35, mirror: float = 0.5) -> None:
        self.stretch = stretch
        self.mirror = mirror

    def transform(self, results: dict[str, Any]) -> dict[str, Any]:
        image, boxes = results["img"].copy(), results["gt_bboxes"].numpy()
        outlines = [[part.reshape(-1, 2) for part in parts] for parts in results["gt_masks"]]
        is_alone = (shared_areas(boxes) >= _MOST_SHARED).sum(1) == 1
        for number in np.flatnonzero(is_alone & (np.random.random(len(boxes)) < self.mirror)):
            x1, y1, x2, y2 = boxes[number].round().clip(0).astype(int)
            image[y1:y2, x1:x2] = image[y1:y2, x1:x2][:, ::-1]
            axis = (boxes[number, ::2].sum(), 0)
            outlines[number] = [part * (-1, 1) + axis for part in outlines[number]]

        size = image.shape[1::-1]
        bands = np.exp(np.random.uniform(-self.stretch, self.stretch, (2, _BANDS))).cumsum(1)
        before = np.outer(size, np.linspace(0, 1, _BANDS + 1))
        after = np.pad(bands / bands[:, -1:], ((0, 0), (1, 0))) * before[:, -1:]

        def moved(points: np.ndarray) -> np.ndarray:
            axes = map(np.interp, points.reshape(-1, 2).T, before, after)
            return np.column_stack(list(axes)).astype(np.float32)

        # OpenCV counts from the first pixel's centre, and boxes from its corner.
        sources = map(np.interp, (np.arange(length) + 0.5 for length in size), after, before)
        across, down = np.meshgrid(*(np.asarray(at - 0.5, np.float32) for at in sources))
        results["img"] = cv2.remap(
            image, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
        )
        results["gt_bboxes"] = HorizontalBoxes(moved(boxes).reshape(-1, 4))
        polygons = [[moved(part).ravel() for part in parts] for parts in outlines]
        results["gt_masks"] = PolygonMasks(polygons, *image.shape[:2])
        return results
