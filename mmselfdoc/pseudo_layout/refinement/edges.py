"""The places where one side of a box could lie: wherever the ink ends, seen from inside the box.

Sides are numbered as a box's coordinates are: left, top, right, bottom.
"""

import math
from functools import cached_property
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from mmselfdoc.core.boxes import Floats, area, intersection
from mmselfdoc.core.page import Box, Image
from mmselfdoc.pseudo_layout.components import Components
from mmselfdoc.pseudo_layout.ink import ink_mask

OUTWARD = np.array([-1, -1, 1, 1])
_MAX_PIXELS = 3_000_000  # Finer ink moves no edge by more than a two-thousandth of the page.
_REACH = 5  # How far a side may move, in typical errors.
_CONTEXT = 4  # How far beyond a candidate its surroundings are measured, in units.
_THIN_INK = 0.06  # Lines touch through their descenders, so ink below this share also ends one.
_FLAT = 8  # Grey levels. Print too faint to count as ink still varies by more.


class Candidates(NamedTuple):
    positions: Floats  # (N,) in the ink's pixels
    features: Floats  # one row a position


class PageInk:
    """`scale` takes a box from the page's pixels to the ink's. `unit` is 1% of the page."""

    def __init__(self, image: Image) -> None:
        height, width = image.shape[:2]
        if (shrink := math.sqrt(_MAX_PIXELS / (height * width))) < 1:
            size = max(1, round(width * shrink)), max(1, round(height * shrink))
            image = np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA))
        self.size = np.array(image.shape[1::-1])
        self.scale = np.tile(self.size / (width, height), 2)
        self.unit = math.sqrt(self.size.prod()) / 100
        self._mask = ink_mask(image)
        sums = cv2.integral(self._mask.view(np.uint8))
        self._sums = sums.T, sums  # Indexed first by x, and first by y.

    def typical_error(self, box: Floats) -> Floats:
        """How far a detector is usually off, on each side."""
        return np.tile(0.002 * self.size + 0.05 * (box[2:] - box[:2]), 2)

    def is_blank(self, image: Image, box: Box) -> bool:
        """Whether the box, in the pixels of the page's `image`, holds nothing but even paper."""
        if self._ink_in(self.scale * box):
            return False
        left, top, right, bottom = (max(round(side), 0) for side in box)
        paper = image[top:bottom, left:right]
        return paper.size == 0 or bool(np.ptp(paper, axis=(0, 1)).max() < _FLAT)

    def around_marks(self, box: Floats) -> Floats | None:
        """The bounds of the connected marks that lie mostly in the box.

        None unless they are most of its ink, which may be part of something larger, like a frame.
        """
        bounds, areas, inks = self._marks
        inside = 2 * intersection(bounds, box) > areas
        if 2 * inks[inside].sum() <= self._ink_in(box):
            return None
        return np.concatenate([bounds[inside, :2].min(0), bounds[inside, 2:].max(0)])

    def candidates(self, box: Floats, side: int, start: float, error: float) -> Candidates:
        """The ends of the ink between the box's two adjoining sides, near `start`."""
        axis, outward = side % 2, OUTWARD[side]
        reach, context = _REACH * error + self.unit, _CONTEXT * self.unit
        farthest = max(1, int(reach + context))
        steps = np.arange(-farthest, farthest + 1)
        lines = round(start) + outward * steps
        ink, length = self._strips(lines, box, axis)
        share = ink / max(length, 1)

        inked = share > 0
        solid = share > _THIN_INK * share.max()
        ends = 1 + np.flatnonzero((inked[:-1] & ~inked[1:]) | (solid[:-1] & ~solid[1:]))
        moves = outward * (lines[ends] - start)
        inside = outward * (lines[ends] - box[side - 2]) > 1
        ends = ends[(np.abs(moves) <= reach) & inside]
        return Candidates(lines[ends].astype(float), self._describe(share, solid, ends))

    @cached_property
    def _marks(self) -> tuple[Floats, Floats, Floats]:
        """Each connected mark's bounds, their area, and its ink."""
        marks = Components(self._mask)
        bounds = np.array([marks.left, marks.top, marks.right, marks.bottom], float).T
        return bounds, area(bounds), marks.area

    def _ink_in(self, box: Floats) -> int:
        return self._strips(box[::2].round().astype(int), box, axis=0)[0].item()

    def _strips(
        self, lines: NDArray[np.int_], box: Floats, axis: int
    ) -> tuple[NDArray[np.int_], int]:
        """The ink between each two successive grid lines across the box, and their length."""
        first, last = (min(max(round(at), 0), self.size[1 - axis]) for at in box[1 - axis :: 2])
        rows, sums = np.clip(lines, 0, self.size[axis]), self._sums[axis]
        return np.abs(np.diff(sums[rows, last] - sums[rows, first])), last - first

    def _describe(self, share: Floats, solid: NDArray[np.bool_], ends: NDArray[np.intp]) -> Floats:
        count, unit = len(share), self.unit
        near, far = max(1, round(0.3 * unit)), max(1, round(2 * unit))
        total = np.concatenate([[0], share.cumsum()]) / max(share.max(), 1e-6)
        ruled = np.concatenate([[0], (share > 0.8).cumsum()])

        def mean(sums: Floats, length: int) -> Floats:
            return (sums[np.clip(ends + length, 0, count)] - sums[ends]) / length

        def run(marks: NDArray[np.bool_], forward: bool) -> Floats:
            """From each end to the nearest mark, on a log scale."""
            at = np.concatenate([[-1], np.flatnonzero(marks), [count]])
            after = np.searchsorted(at, ends)
            length = at[after] - ends if forward else ends - 1 - at[after - 1]
            return np.log1p(4 * np.minimum(length / unit, _CONTEXT))

        return np.column_stack(
            [
                np.ones(len(ends)),
                run(share > 0, forward=True),
                run(solid, forward=True),
                run(share == 0, forward=False),
                share[ends] == 0,
                *(np.sqrt(mean(total, length)) for length in (near, far, -near, -far)),
                *(mean(ruled, length) > 0 for length in (-near, -3 * near, far)),
            ]
        )
