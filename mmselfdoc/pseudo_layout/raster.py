"""Typed OpenCV steps on one-channel arrays. A window is a width and a height, made odd."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from mmselfdoc.core.page import Image

Plane = NDArray[np.uint8]
Mask = NDArray[np.bool_]
Integers = NDArray[np.intp]


def to_grey(image: Image) -> Plane:
    return cast(Plane, cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))


def resize[Pixel: (np.uint8, np.bool_)](
    array: NDArray[Pixel], shape: tuple[int, ...], interpolation: int = cv2.INTER_NEAREST_EXACT
) -> NDArray[Pixel]:
    """`array` with the numpy shape `shape`."""
    if array.shape == shape:
        return array
    resized = cv2.resize(array.view(np.uint8), shape[::-1], interpolation=interpolation)
    return resized.view(array.dtype)


def transpose(mask: Mask) -> Mask:
    return cv2.transpose(mask.view(np.uint8)).view(np.bool_)


def dilate[Pixel: (np.uint8, np.bool_)](
    array: NDArray[Pixel], width: float, height: float
) -> NDArray[Pixel]:
    return cv2.dilate(array.view(np.uint8), _window(width, height)).view(array.dtype)


def erode[Pixel: (np.uint8, np.bool_)](
    array: NDArray[Pixel], width: float, height: float
) -> NDArray[Pixel]:
    return cv2.erode(array.view(np.uint8), _window(width, height)).view(array.dtype)


def sift(mask: Mask, width: float, height: float) -> Mask:
    """Keep only what the window fits in."""
    return dilate(erode(mask, width, height), width, height)


def bridge(mask: Mask, width: float, height: float) -> Mask:
    """Fill the gaps that the window does not fit in. A narrow margin is not a gap."""
    x, y = int(width) // 2 + 1, int(height) // 2 + 1
    padded = cv2.copyMakeBorder(mask.view(np.uint8), y, y, x, x, cv2.BORDER_CONSTANT)
    closed = cv2.morphologyEx(padded, cv2.MORPH_CLOSE, _window(width, height))
    return closed[y:-y, x:-x].view(np.bool_)


def fill_holes(mask: Mask) -> Mask:
    """The mask's outer contours, filled: all that cannot be reached from outside the page."""
    padded = cv2.copyMakeBorder(mask.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    cv2.floodFill(padded, None, (0, 0), (2,))
    return padded[1:-1, 1:-1] != 2


def runs(mask: Mask) -> tuple[Integers, Integers, Integers]:
    """The row, first column and column past the last of each horizontal run, in reading order."""
    padded = cv2.copyMakeBorder(mask.view(np.uint8), 0, 0, 1, 1, cv2.BORDER_CONSTANT).ravel()
    changes = np.flatnonzero(padded[1:] != padded[:-1])
    stride = mask.shape[1] + 2
    rows = changes[::2] // stride
    return rows, changes[::2] - rows * stride, changes[1::2] - rows * stride


def quantile(plane: Plane, share: float, where: Mask | None = None) -> int:
    """The level that `share` of the pixels do not exceed; 0 if there are none."""
    chosen = None if where is None else where.view(np.uint8)
    below = cv2.calcHist([plane], [0], chosen, [256], [0, 256]).cumsum()
    return int(np.searchsorted(below, share * below[-1]))


def _window(width: float, height: float) -> Plane:
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)
