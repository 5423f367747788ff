"""Areas and overlaps of boxes. The last axis is x1, y1, x2, y2, and the others broadcast."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def area(boxes: Floats) -> Floats:
    return (boxes[..., 2:] - boxes[..., :2]).prod(-1)


def intersection(first: Floats, second: Floats) -> Floats:
    low = np.maximum(first[..., :2], second[..., :2])
    return (np.minimum(first[..., 2:], second[..., 2:]) - low).clip(0).prod(-1)


def iou(first: Floats, second: Floats) -> Floats:
    shared = intersection(first, second)
    return shared / np.maximum(area(first) + area(second) - shared, 1e-9)


def shared_areas(corners: ArrayLike) -> Floats:
    """For each pair, the share of the smaller box that lies in the other."""
    boxes = np.reshape(corners, (-1, 4))
    areas = area(boxes)
    return intersection(boxes[:, None], boxes) / np.minimum(areas[:, None], areas).clip(1e-9)
